//! Warns where the set-up may be the cause of build errors, failed imports or failed checks: most of
//! the class has the same one, or an older compiler was used.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::Toolchains;
use crate::results::{SubmissionResult, Verdict};
use crate::text::{one_line, shorten};

/// The fewest submissions that must share the error. Two may simply be copies.
const MIN_SUBMISSIONS: usize = 3;
/// The least percentage of a problem's submissions that must share it.
const MIN_PERCENT: usize = 75;
/// The most characters of the error that a warning quotes.
const MAX_ERROR_CHARS: usize = 120;
/// What comes just before the cause in the messages of compilers and linkers.
const ERROR_MARKERS: [&str; 4] = [
    "undefined reference",
    "multiple definition",
    "error",
    "Error",
];

/// One warning for each problem whose submissions nearly all fail with the same build error.
pub fn shared_build_errors(results: &[SubmissionResult]) -> Vec<String> {
    // Teammates share a path, and count once.
    let mut by_problem: BTreeMap<&str, BTreeMap<&str, &SubmissionResult>> = BTreeMap::new();
    for result in results {
        if let Some(path) = &result.path {
            by_problem
                .entry(&result.problem)
                .or_default()
                .insert(path, result);
        }
    }
    let mut warnings = Vec::new();
    for (problem, submissions) in by_problem {
        let mut by_error: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (path, result) in &submissions {
            if let (Verdict::Ce, Some(message)) = (result.verdict, &result.message) {
                by_error
                    .entry(first_error(message))
                    .or_default()
                    .insert(path);
            }
        }
        let Some((error, paths)) = by_error.into_iter().max_by_key(|(_, paths)| paths.len()) else {
            continue;
        };
        let (count, total) = (paths.len(), submissions.len());
        if count >= MIN_SUBMISSIONS && count * 100 >= total * MIN_PERCENT {
            let error = shorten(&one_line(error), MAX_ERROR_CHARS);
            warnings.push(format!(
                "{problem}: {count} of {total} submissions fail with the same build error, so the \
                 set-up is the likely cause; check the problem's include/ folder and the \
                 language's settings: {error}"
            ));
        }
    }
    warnings
}

/// One warning for each Python module that over half of a problem's submissions fail to import.
pub fn shared_missing_modules(results: &[SubmissionResult]) -> Vec<String> {
    let mut submitted: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut failing: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for result in results {
        let Some(path) = &result.path else { continue };
        submitted.entry(&result.problem).or_default().insert(path);
        let messages = result.tests.iter().flat_map(|test| test.message.as_deref());
        for module in messages.filter_map(missing_module) {
            failing
                .entry((&result.problem, module))
                .or_default()
                .insert(path);
        }
    }
    let warnings = failing
        .into_iter()
        .filter_map(|((problem, module), paths)| {
            let (count, total) = (paths.len(), submitted[problem].len());
            (count >= MIN_SUBMISSIONS && count * 2 > total).then(|| {
                let module = shorten(&one_line(module), MAX_ERROR_CHARS);
                format!(
                    "{problem}: {count} of {total} submissions cannot import the Python module \
                 `{module}`, so the set-up is the likely cause; if students may use it, install \
                 it for the `python3` in PATH or put it in the problem's include/ folder, and \
                 grade again with --no-cache"
                )
            })
        });
    warnings.collect()
}

/// The top-level module that Python's `ModuleNotFoundError` names.
fn missing_module(message: &str) -> Option<&str> {
    let (_, name) = message.split_once("No module named '")?;
    name.split(['\'', '.']).next()
}

/// One warning for each check whose command fails all submissions with the same output.
pub fn shared_check_failures(results: &[SubmissionResult]) -> Vec<String> {
    let mut by_check: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for result in results {
        for test in result.tests.iter().filter(|test| test.check) {
            let evidence = test.evidence.as_ref().filter(|own| own.command.is_some());
            let log = evidence.and_then(|own| own.log.as_deref());
            by_check
                .entry((&result.problem, &test.name))
                .or_default()
                .insert(&result.path, log);
        }
    }
    let warnings = by_check.into_iter().filter_map(|((problem, check), logs)| {
        let log = (*logs.values().next()?)?;
        (logs.len() >= MIN_SUBMISSIONS && logs.values().all(|own| *own == Some(log))).then(|| {
            let log = shorten(&one_line(log), MAX_ERROR_CHARS);
            format!("{problem}: every submission fails {check} with the same output, so its command is the likely cause: {log}")
        })
    });
    warnings.collect()
}

/// One warning for each language that has build errors and whose preferred tools are not installed.
pub fn errors_of_older_tools(results: &[SubmissionResult], toolchains: &Toolchains) -> Vec<String> {
    let rejected = results
        .iter()
        .filter(|result| result.verdict == Verdict::Ce);
    let ids = BTreeSet::from_iter(rejected.filter_map(|result| result.language.as_ref()));
    let warning = |id: &String| {
        let toolchain = toolchains.get(id).ok()?;
        let software = &toolchain.language.preferred.as_ref()?.software;
        Some(format!(
            "{} was built with {}, which rejects newer syntax; if that caused a CE, install {software}",
            toolchain.language.name, toolchain.version
        ))
    };
    ids.into_iter().filter_map(warning).collect()
}

/// The first error of a build, without the file and line, which differ between students.
fn first_error(message: &str) -> &str {
    let marked = message.lines().find_map(|line| {
        let start = ERROR_MARKERS.iter().find_map(|marker| line.find(marker))?;
        let word_start = line[..start].rfind(' ').map_or(0, |space| space + 1);
        Some(&line[word_start..])
    });
    let mut lines = message.lines().filter(|line| !line.starts_with('#'));
    let first = lines.next().unwrap_or_default();
    marked.unwrap_or(first.split_once(": ").map_or(first, |(_, cause)| cause))
}
