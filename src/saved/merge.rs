//! Joins saved results: the shards of one run, or runs that graded different work.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::{Saved, shard_set};
use crate::results::{Document, Machine, ProblemSummary};
use crate::text::{abbreviated_list, natural_order};

pub fn merge(mut all: Vec<Saved>) -> Result<Document> {
    all.sort_by_key(|saved| {
        saved
            .document
            .shard
            .as_ref()
            .map(|record| record.shard.index)
    });
    if let Some(sharded) = all.iter().find(|saved| saved.document.shard.is_some()) {
        shard_set::check(&all, sharded)?;
    }
    check_compatible(&all)?;
    let (problems, mut doubts) = problems(&all)?;
    let is_joined = all.len() > 1;
    let mut whole = Document {
        problems,
        ..Document::default()
    };
    for Saved { document, .. } in all {
        // Every field is named, so that a new one cannot be lost here unnoticed.
        let Document {
            schema: _,
            problems: _,
            shard: _,
            results,
            unmatched,
            warnings,
            incomplete,
            machines,
            students,
            gradebook,
            verifications,
            mutations,
        } = document;
        whole.results.extend(results);
        whole.unmatched.extend(unmatched);
        whole.warnings.extend(warnings);
        whole.verifications.extend(verifications);
        whole.mutations.extend(mutations);
        whole.incomplete |= incomplete;
        for (name, identity) in students {
            let known = whole.students.entry(name).or_default();
            if known.gradebook_row.is_none() {
                *known = identity;
            }
        }
        whole.gradebook = whole.gradebook.or(gradebook);
        machines
            .into_iter()
            .for_each(|machine| add_machine(&mut whole.machines, machine));
    }
    whole.sort();
    if is_joined {
        whole
            .problems
            .sort_by(|a, b| natural_order(&a.name, &b.name));
        whole.unmatched.sort();
        whole.unmatched.dedup();
        doubts.extend(machine_warnings(&whole.machines));
        whole.warnings.extend(doubts);
        let mut seen = HashSet::new();
        whole
            .warnings
            .retain(|warning| seen.insert(warning.clone()));
    }
    Ok(whole)
}

fn check_compatible(all: &[Saved]) -> Result<()> {
    let mut homes = HashMap::new();
    for Saved { label, document } in all {
        for result in &document.results {
            if let Some(earlier) = homes.insert((&result.student, &result.problem), label) {
                let (student, problem) = (&result.student, &result.problem);
                bail!(
                    "the result of {student} on {problem} is repeated, in {earlier} and {label}; \
                     give each once, or compare two runs with --since"
                );
            }
        }
    }
    let mut with_roster = all
        .iter()
        .filter(|saved| saved.document.gradebook.is_some());
    if let Some(first) = with_roster.next()
        && let Some(other) =
            with_roster.find(|saved| saved.document.gradebook != first.document.gradebook)
    {
        bail!(
            "{} and {} were graded with different rosters; choose one with --roster",
            first.label,
            other.label
        );
    }
    let kind = |is_verification| {
        let with_results = all
            .iter()
            .filter(|saved| !saved.document.results.is_empty());
        with_results
            .into_iter()
            .find(|saved| saved.document.is_verification() == is_verification)
    };
    kind(true)
        .zip(kind(false))
        .map_or(Ok(()), |(verified, graded)| {
            bail!(
                "{} is from `verify` and {} from `run`; report them apart",
                verified.label,
                graded.label
            )
        })
}

/// With warnings for time limits that differ. A run derives a limit only where it has something to grade.
fn problems(all: &[Saved]) -> Result<(Vec<ProblemSummary>, Vec<String>)> {
    let mut order = Vec::new();
    let mut versions: HashMap<&str, Vec<(&str, &ProblemSummary, bool)>> = HashMap::new();
    for Saved { label, document } in all {
        let graded: HashSet<_> = document
            .results
            .iter()
            .filter(|it| it.path.is_some())
            .map(|it| &it.problem)
            .collect();
        for problem in &document.problems {
            let known = versions.entry(&problem.name).or_default();
            order.extend(known.is_empty().then_some(problem.name.as_str()));
            known.push((label, problem, graded.contains(&problem.name)));
        }
    }
    let (mut problems, mut warnings) = (Vec::new(), Vec::new());
    for name in order {
        let known = &versions[name];
        let (label, chosen, _) = known
            .iter()
            .find(|(.., is_used)| *is_used)
            .or(known.first())
            .context("no problem")?;
        for (other, problem, is_used) in known {
            ensure!(
                ProblemSummary {
                    time_limit_ms: chosen.time_limit_ms,
                    ..ProblemSummary::clone(problem)
                } == **chosen,
                "{label} and {other} were made from different problems ({name}); grade them again alike"
            );
            if *is_used && problem.time_limit_ms != chosen.time_limit_ms {
                let (ours, theirs) = (chosen.time_limit_ms, problem.time_limit_ms);
                warnings.push(format!(
                    "{name}: the time limit was {ours} ms for some and {theirs} ms for others"
                ));
            }
        }
        problems.push(ProblemSummary::clone(chosen));
    }
    Ok((problems, warnings))
}

/// Two shards on one machine may have used different languages.
fn add_machine(machines: &mut Vec<Machine>, new: Machine) {
    let bare = |machine: &Machine| Machine {
        toolchains: BTreeMap::new(),
        ..machine.clone()
    };
    let agrees = |old: &Machine| {
        old.toolchains
            .iter()
            .all(|(id, it)| new.toolchains.get(id).is_none_or(|v| v == it))
    };
    match machines
        .iter_mut()
        .find(|old| old.host == new.host && bare(old) == bare(&new) && agrees(old))
    {
        Some(old) => old.toolchains.extend(new.toolchains),
        None => machines.push(new),
    }
}

fn machine_warnings(machines: &[Machine]) -> Vec<String> {
    let mut found: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for machine in machines {
        let toolchains = machine
            .toolchains
            .iter()
            .map(|(id, version)| (format!("{id} toolchains"), version));
        let own = [
            ("processors".into(), &machine.processor),
            ("sandboxes".into(), &machine.sandbox),
        ];
        for (what, value) in toolchains.chain(own) {
            found.entry(what).or_default().insert(value);
        }
    }
    let warning = |(what, values): (String, BTreeSet<&str>)| {
        let values = abbreviated_list(&Vec::from_iter(values), 5);
        format!("the results come from different {what}, so not all were judged alike: {values}")
    };
    found
        .into_iter()
        .filter(|(_, values)| values.len() > 1)
        .map(warning)
        .collect()
}
