//! Joins saved results: the shards of one run, or runs that graded different work.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::people::{KnownPeople, joined_identity};
use super::read::SavedResults;
use super::shard_set;
use crate::results::{Document, Machine, ProblemSummary, refresh_consensus_warnings};
use crate::text::{abbreviated_list, natural_order};

/// The document that a single run over all the work would have given.
pub fn merge(mut parts: Vec<SavedResults>) -> Result<Document> {
    parts.sort_by_key(|part| Some(part.document.shard.as_ref()?.shard.index));
    shard_set::check(&parts)?;
    check_same_roster(&parts)?;
    let mut people = KnownPeople::default();
    // The shards of one run name their students alike already.
    for part in parts
        .iter_mut()
        .filter(|part| part.document.shard.is_none())
    {
        people.adopt(&mut part.document);
    }
    check_no_repeats(&parts)?;
    check_same_command(&parts)?;
    let has_several_parts = parts.len() > 1;
    let has_shards = parts.iter().any(|part| part.document.shard.is_some());

    let mut merged = Document::default();
    let mut limit_warnings = Vec::new();
    merged.problems = merge_problems(&parts, &mut limit_warnings)?;
    for part in parts {
        append(&mut merged, part.document);
    }
    merged.sort();
    if has_several_parts {
        let problems = &mut merged.problems;
        problems.sort_by(|a, b| natural_order(&a.name, &b.name));
        merged.unmatched.sort();
        merged.unmatched.dedup();
        merged.warnings.extend(limit_warnings);
        merged.warnings.extend(machine_warnings(&merged.machines));
        let mut seen = HashSet::new();
        merged.warnings.retain(|text| seen.insert(text.clone()));
    }
    if has_several_parts || has_shards {
        refresh_consensus_warnings(&mut merged);
    }
    Ok(merged)
}

/// Adds everything in `part` to `merged`, except its problems.
fn append(merged: &mut Document, part: Document) {
    // Every field is named, so that a new one cannot be lost here unnoticed.
    let Document {
        schema: _,
        problems: _,
        shard: _,
        results,
        unmatched,
        warnings,
        consensus_warnings,
        student_warnings,
        incomplete,
        machines,
        students,
        gradebook,
        partial_class,
        unscaled_grades,
        verifications,
        mutations,
    } = part;
    merged.results.extend(results);
    merged.unmatched.extend(unmatched);
    merged.warnings.extend(warnings);
    merged.consensus_warnings.extend(consensus_warnings);
    merged.student_warnings.extend(student_warnings);
    merged.verifications.extend(verifications);
    merged.mutations.extend(mutations);
    merged.incomplete |= incomplete;
    merged.partial_class |= partial_class;
    merged.unscaled_grades |= unscaled_grades;
    merged.gradebook = merged.gradebook.take().or(gradebook);
    for (name, identity) in students {
        let known = merged.students.entry(name).or_default();
        *known = joined_identity(std::mem::take(known), identity);
    }
    for machine in machines {
        add_machine(&mut merged.machines, machine);
    }
}

fn check_no_repeats(parts: &[SavedResults]) -> Result<()> {
    let mut labels = HashMap::new();
    for SavedResults { label, document } in parts {
        for result in &document.results {
            let key @ (student, problem) = (&result.student, &result.problem);
            if let Some(earlier) = labels.insert(key, label) {
                bail!(
                    "the result of {student} on {problem} is repeated, in {earlier} and {label}; \
                     give each once, or compare two runs with --since"
                );
            }
        }
    }
    Ok(())
}

fn check_same_roster(parts: &[SavedResults]) -> Result<()> {
    let mut rosters = parts
        .iter()
        .filter_map(|part| Some((&part.label, part.document.gradebook.as_ref()?)));
    if let Some((first, first_roster)) = rosters.next()
        && let Some((other, _)) = rosters.find(|(_, roster)| *roster != first_roster)
    {
        bail!("{first} and {other} were graded with different rosters; choose one with --roster");
    }
    Ok(())
}

fn check_same_command(parts: &[SavedResults]) -> Result<()> {
    let (verified, graded): (Vec<_>, Vec<_>) = parts
        .iter()
        .filter(|part| !part.document.results.is_empty())
        .partition(|part| part.document.is_verification());
    if let (Some(verified), Some(graded)) = (verified.first(), graded.first()) {
        bail!(
            "{} is from `verify` and {} from `run`; report them apart",
            verified.label,
            graded.label
        );
    }
    Ok(())
}

/// One part's record of a problem.
struct ProblemRecord<'a> {
    label: &'a str,
    summary: &'a ProblemSummary,
    /// Whether the part graded a submission for the problem. Only then is a time limit derived.
    is_graded: bool,
}

/// Each problem once, in order of first appearance.
fn merge_problems(
    parts: &[SavedResults],
    warnings: &mut Vec<String>,
) -> Result<Vec<ProblemSummary>> {
    let mut names = Vec::new();
    let mut records: HashMap<&str, Vec<ProblemRecord>> = HashMap::new();
    for SavedResults { label, document } in parts {
        let results = document.results.iter();
        let submitted = results.filter(|result| result.path.is_some());
        let graded: HashSet<&String> = submitted.map(|result| &result.problem).collect();
        for summary in &document.problems {
            let known = records.entry(&summary.name).or_default();
            if known.is_empty() {
                names.push(summary.name.as_str());
            }
            let is_graded = graded.contains(&summary.name);
            known.push(ProblemRecord {
                label,
                summary,
                is_graded,
            });
        }
    }
    let merge = |name| merge_problem(&records[name], warnings);
    names.into_iter().map(merge).collect()
}

/// The records of one problem must agree, except that different time limits only get a warning.
fn merge_problem(records: &[ProblemRecord], warnings: &mut Vec<String>) -> Result<ProblemSummary> {
    let graded = records.iter().find(|record| record.is_graded);
    let chosen = graded.unwrap_or(&records[0]);
    let name = &chosen.summary.name;
    let limit = chosen.summary.time_limit_ms;
    for other in records {
        let mut summary = other.summary.clone();
        let other_limit = std::mem::replace(&mut summary.time_limit_ms, limit);
        ensure!(
            summary == *chosen.summary,
            "{} and {} were made from different problems ({name}); grade them again alike",
            chosen.label,
            other.label
        );
        if other.is_graded && other_limit != limit {
            warnings.push(format!(
                "{name}: the time limit was {limit} ms for some and {other_limit} ms for others"
            ));
        }
    }
    Ok(chosen.summary.clone())
}

/// Adds a machine, or only its toolchains if it is listed: two shards on one machine may have used
/// different languages.
fn add_machine(machines: &mut Vec<Machine>, new: Machine) {
    match machines.iter_mut().find(|old| is_same_machine(old, &new)) {
        Some(old) => old.toolchains.extend(new.toolchains),
        None => machines.push(new),
    }
}

fn is_same_machine(a: &Machine, b: &Machine) -> bool {
    let without_toolchains = |machine: &Machine| Machine {
        toolchains: BTreeMap::new(),
        ..machine.clone()
    };
    let agrees = |(id, version)| b.toolchains.get(id).is_none_or(|other| other == version);
    // The hosts are compared first only to save the copies, since a cluster has many.
    a.host == b.host
        && without_toolchains(a) == without_toolchains(b)
        && a.toolchains.iter().all(agrees)
}

/// One warning for each property that can affect a verdict and differs between the machines.
fn machine_warnings(machines: &[Machine]) -> Vec<String> {
    let mut values_by_property: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    let mut record = |property: &str, value| {
        let values = values_by_property.entry(property.into()).or_default();
        values.insert(value);
    };
    for machine in machines {
        record("processors", &machine.processor);
        record("sandboxes", &machine.sandbox);
        for (language, version) in &machine.toolchains {
            record(&format!("{language} toolchains"), version);
        }
    }
    let mut warnings = Vec::new();
    for (property, values) in values_by_property {
        if values.len() > 1 {
            let values = abbreviated_list(&Vec::from_iter(values), 5);
            warnings.push(format!(
                "the results come from different {property}, so not all were judged alike: {values}"
            ));
        }
    }
    warnings
}
