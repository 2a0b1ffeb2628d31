//! Picks one program for each problem from a student's files, and accounts for every other file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::delivery::{Purpose, Stamp};
use super::handed::{Handed, Role};
use super::mention::{mentioned, sole_mentions};
use super::naming::{LITTER, Rules, split_extension};
use super::program::{Finder, Program, preference};
use super::{Class, Submission};
use crate::language::EXECUTABLE;
use crate::model::{Data, MIB, Source, SourceFile};
use crate::results::MissingReason;
use crate::text::abbreviated_list;

const MAX_FILES: usize = 2_000;
const MAX_BYTES: u64 = 64 * MIB;
const MAX_LISTED: usize = 200;
const MAX_TROUBLES: usize = 3;

/// What one student handed in.
#[derive(Default)]
pub struct Work {
    /// By the problem's name, with the stamp of its latest file.
    pub submissions: BTreeMap<String, (Submission, Stamp)>,
    /// Also those that are not selected.
    pub problems: HashSet<usize>,
    pub troubles: Vec<MissingReason>,
    pub has_grader_fault: bool,
}

pub fn assign(student: &str, files: &[Handed], rules: &Rules, class: &mut Class) -> Work {
    let mut work = Work::default();
    let mut set_aside = older_copies(student, files, rules, class);
    let mut pools: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    for at in (0..files.len()).filter(|at| !set_aside.contains_key(at)) {
        pools.entry(files[at].filed_under).or_default().push(at);
    }
    let mut by_problem: BTreeMap<usize, Vec<Program>> = BTreeMap::new();
    for (filed_under, pool) in &pools {
        for program in
            (Finder { files, pool, rules }).programs(filed_under.or(rules.sole_problem()))
        {
            by_problem.entry(program.problem).or_default().push(program);
        }
    }
    let taken: HashSet<usize> = by_problem
        .values()
        .flatten()
        .flat_map(|program| program.files.clone())
        .collect();
    let free: Vec<usize> = pools
        .values()
        .flatten()
        .copied()
        .filter(|at| !taken.contains(at))
        .collect();
    for (problem, at) in sole_mentions(&free, files, rules) {
        by_problem.entry(problem).or_insert_with(|| {
            let guess = |name| {
                format!(
                    "{student} has no file named {name}, so {} is graded for it",
                    files[at].label
                )
            };
            class
                .warnings
                .extend(rules.selected_name(problem).map(guess));
            let finder = Finder {
                files,
                pool: &pools[&files[at].filed_under],
                rules,
            };
            let may_drive =
                |other: &usize| files[*other].is_program() && finder.pool.contains(other);
            vec![finder.of_file(
                at,
                problem,
                &free.iter().copied().filter(may_drive).collect::<Vec<_>>(),
            )]
        });
    }
    let mut accounted_for = HashSet::new();
    for (problem, mut programs) in by_problem {
        work.problems.insert(problem);
        let Some(name) = rules.selected_name(problem) else {
            accounted_for.extend(programs.into_iter().flat_map(|program| program.files));
            continue;
        };
        programs
            .sort_by_key(|program| preference(&files[program.entry.unwrap_or(program.files[0])]));
        let Some(mut chosen) = programs.pop() else {
            continue;
        };
        let label = label_of(&chosen, files);
        let mut others: Vec<usize> = programs
            .into_iter()
            .flat_map(|program| program.files)
            .collect();
        others.extend(rivals(&chosen, files));
        others.retain(|at| !chosen.files.contains(at));
        if let Some(&other) = others.first() {
            class
                .warnings
                .push(several(student, name, &label, &files[other].label));
        }
        set_aside.extend(
            others
                .into_iter()
                .map(|at| (at, format!("{label} is graded for {name} instead"))),
        );
        if let Err(reason) = fit_limits(&mut chosen, files) {
            work.troubles.push(MissingReason::UnusableFile {
                path: label.to_string(),
                reason: reason.to_string(),
            });
            set_aside.extend(chosen.files.iter().map(|&at| (at, reason.clone())));
            continue;
        }
        let stamp = chosen
            .files
            .iter()
            .map(|&at| files[at].stamp)
            .max()
            .unwrap_or_default();
        let submission = Submission {
            source: source_of(&chosen, label, files),
            late: None,
        };
        work.submissions.insert(name.into(), (submission, stamp));
        accounted_for.extend(chosen.files);
    }
    let rest = (0..files.len()).filter(|at| !accounted_for.contains(at));
    let unexplained = rest
        .clone()
        .filter(|at| !set_aside.contains_key(at))
        .map(|at| &files[at]);
    class
        .warnings
        .extend(near_misses(student, unexplained, &work, rules));
    list_rest(
        rest.map(|at| (&files[at], set_aside.remove(&at))),
        &mut work,
        rules,
        class,
    );
    work
}

fn several(student: &str, what: &str, graded: &str, other: &str) -> String {
    format!("{student} has several files for {what}: {graded} is graded, not {other}")
}

/// A warning for each problem whose name is in that of a source that is not graded.
fn near_misses<'f>(
    student: &str,
    left: impl Iterator<Item = &'f Handed<'f>>,
    work: &Work,
    rules: &Rules,
) -> Vec<String> {
    let mut labels: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in left {
        for name in mentioned(file, rules)
            .into_iter()
            .filter_map(|problem| rules.selected_name(problem))
        {
            labels.entry(name).or_default().push(&file.label);
        }
    }
    let warning = |(name, labels): (&str, Vec<&str>)| match (
        work.submissions.get(name),
        abbreviated_list(&labels, 3),
    ) {
        (Some((graded, _)), others) => several(student, name, &graded.source.label, &others),
        (None, others) => {
            format!("{student} has nothing graded for {name}, but handed in {others}")
        }
    };
    labels.into_iter().map(warning).collect()
}

/// Files that a later copy of the same name replaces, each with the reason.
fn older_copies(
    student: &str,
    files: &[Handed],
    rules: &Rules,
    class: &mut Class,
) -> HashMap<usize, String> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(|&at| {
        (
            files[at].purpose == Purpose::Neighbour,
            std::cmp::Reverse(preference(&files[at])),
        )
    });
    let (mut latest, mut older) = (HashMap::new(), HashMap::new());
    for at in order {
        let file = &files[at];
        let kept = &files[*latest
            .entry((&file.folders, &file.name, file.filed_under))
            .or_insert(at)];
        if !std::ptr::eq(kept, file) {
            if file.is_program() && file.path != kept.path && is_of_interest(file, rules) {
                class
                    .warnings
                    .push(several(student, &file.name, &kept.label, &file.label));
            }
            older.insert(at, format!("{} counts instead", kept.label));
        }
    }
    older
}

fn is_of_interest(file: &Handed, rules: &Rules) -> bool {
    let in_folder = || file.problem_folder(rules).map(|(_, problem)| problem);
    let problem = in_folder()
        .or_else(|| file.named_problem(rules))
        .or(file.filed_under);
    file.purpose != Purpose::Neighbour
        && problem.is_none_or(|problem| rules.selected_name(problem).is_some())
}

/// The sources in a program's folder that were left out of it.
fn rivals(program: &Program, files: &[Handed]) -> Vec<usize> {
    let Some(depth) = program.folder_depth else {
        return Vec::new();
    };
    let first = &files[program.files[0]];
    let is_rival = |file: &Handed| {
        file.folders.starts_with(&first.folders[..depth])
            && program.entry.is_some_and(|entry| {
                file.stem() == files[entry].stem() && file.name != files[entry].name
            })
    };
    (0..files.len())
        .filter(|&at| files[at].language().is_some() && is_rival(&files[at]))
        .collect()
}

/// Data files are given up before the program is.
fn fit_limits(program: &mut Program, files: &[Handed]) -> Result<(), String> {
    let fits = |some: &[usize]| {
        some.len() <= MAX_FILES && some.iter().map(|&at| files[at].size).sum::<u64>() <= MAX_BYTES
    };
    if !fits(&program.files) {
        program
            .files
            .retain(|&at| !matches!(files[at].role, Role::Other));
    }
    let too_large = || {
        format!(
            "the program is past the limit of {} MiB or {MAX_FILES} files",
            MAX_BYTES / MIB
        )
    };
    fits(&program.files).then_some(()).ok_or_else(too_large)
}

fn label_of(program: &Program, files: &[Handed]) -> String {
    let first = &files[program.files[0]];
    let below = program
        .folder_depth
        .map_or(0, |depth| first.folders.len() + 1 - depth);
    first
        .label
        .rsplitn(below + 1, '/')
        .last()
        .unwrap_or_default()
        .into()
}

fn source_of(program: &Program, label: String, files: &[Handed]) -> Source {
    let first = &files[program.files[0]].folders;
    let shared = |at: &usize| {
        first
            .iter()
            .zip(&files[*at].folders)
            .take_while(|(a, b)| a == b)
            .count()
    };
    let depth = program.files.iter().map(shared).min().unwrap_or(0);
    let name = |at: usize| {
        files[at].folders[depth..]
            .iter()
            .chain([&files[at].name])
            .collect::<PathBuf>()
    };
    let listed = program.files.iter().map(|&at| SourceFile {
        name: name(at),
        data: Data::File(files[at].path.clone()),
    });
    let is_executable = program
        .entry
        .is_some_and(|entry| matches!(files[entry].role, Role::Executable));
    let language = is_executable.then(|| EXECUTABLE.into());
    Source {
        language,
        entry: program.entry.map(name),
        ..Source::new(label, listed.collect())
    }
}

/// Each file comes with the reason, if it was set aside for another.
fn list_rest<'f>(
    rest: impl Iterator<Item = (&'f Handed<'f>, Option<String>)>,
    work: &mut Work,
    rules: &Rules,
    class: &mut Class,
) {
    let mut rest: Vec<_> = rest
        .filter(|(file, _)| is_of_interest(file, rules))
        .collect();
    // What best explains a missing result comes first.
    rest.sort_by_key(|(file, _)| {
        (
            !file.is_our_fault(),
            !matches!(file.role, Role::Refused(_)),
            !file.is_program(),
        )
    });
    let unnamed = rest
        .iter()
        .filter(|(file, set_aside)| set_aside.is_none() && names_no_problem(file, rules))
        .count();
    let undecided = rules
        .sole_problem()
        .filter(|_| unnamed > 1 && work.problems.is_empty())
        .map(|problem| {
            let count = if unnamed == 2 {
                "two".into()
            } else {
                unnamed.to_string()
            };
            format!(
                "names no problem, and is one of {count} programs that could be for {}",
                rules.name(problem)
            )
        });
    let unlisted = rest.len().saturating_sub(MAX_LISTED);
    for (at, (file, set_aside)) in rest.into_iter().enumerate() {
        if at == MAX_LISTED {
            return class.leave_out(
                &file.label,
                format!("the first of {unlisted} more files that are not graded"),
            );
        }
        work.has_grader_fault |= file.is_our_fault();
        let is_trouble = set_aside.is_none();
        let reason =
            set_aside.or_else(|| undecided.clone().filter(|_| names_no_problem(file, rules)));
        let reason = reason.unwrap_or_else(|| reason_for(file, rules));
        if is_trouble && work.troubles.len() < MAX_TROUBLES {
            work.troubles.push(MissingReason::UnusableFile {
                path: file.label.clone(),
                reason: reason.to_string(),
            });
        }
        class.leave_out(&file.label, reason);
    }
}

fn names_no_problem(file: &Handed, rules: &Rules) -> bool {
    file.is_program() && file.named_problem(rules).is_none() && file.problem_folder(rules).is_none()
}

fn reason_for(file: &Handed, rules: &Rules) -> String {
    let extension = split_extension(&file.name).1.to_lowercase();
    match &file.role {
        Role::Refused(fault) => fault.reason.clone(),
        Role::Litter => LITTER.into(),
        Role::Companion => "no graded source includes it".into(),
        _ if file.is_program() && file.named_problem(rules).is_some() => {
            "another file is graded instead".into()
        }
        _ if file.is_program() && file.problem_folder(rules).is_some() => {
            "not part of the program in its folder".into()
        }
        Role::Source(_) | Role::Executable => "names no problem".into(),
        Role::Other => match extension.as_str() {
            "" => "not a source, a Linux executable or a script with #!".into(),
            ".exe" => "a Windows program; hand in its source".into(),
            ".rar" | ".7z" | ".gz" | ".xz" | ".bz2" => {
                format!("{extension} archives are not read; use zip or tar.gz")
            }
            _ => format!("not a program: no language has the extension {extension}"),
        },
    }
}
