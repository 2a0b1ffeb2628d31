//! Warns where much of the class fails only because of how outputs are compared.

use std::collections::BTreeMap;

use super::submission::SubmissionResult;
use super::verdict::Verdict;

/// The fewest students, and the least percentage of those who were tested, that make a warning.
const MIN_STUDENTS: usize = 2;
const MIN_PERCENT: usize = 25;

/// One warning for each problem, which names the setting that would help the most students.
pub fn strictness_warnings(results: &[SubmissionResult]) -> Vec<String> {
    let mut by_problem: BTreeMap<&str, Vec<&SubmissionResult>> = BTreeMap::new();
    for result in results {
        if !result.is_solution() && !result.tests.is_empty() {
            by_problem.entry(&result.problem).or_default().push(result);
        }
    }
    let warning = |(problem, results): (&str, Vec<&SubmissionResult>)| {
        // For each setting, how many it helps and, to prefer the strictest, how early they list it.
        let mut helped: BTreeMap<&str, (usize, isize)> = BTreeMap::new();
        for result in &results {
            for (place, setting) in accepting_settings(result).into_iter().enumerate() {
                let (count, earliness) = helped.entry(setting).or_default();
                (*count, *earliness) = (*count + 1, *earliness - place as isize);
            }
        }
        let (setting, (count, _)) = helped.into_iter().max_by_key(|&(_, merit)| merit)?;
        let total = results.len();
        (count >= MIN_STUDENTS && count * 100 >= total * MIN_PERCENT).then(|| {
            format!(
                "{problem}: the wrong answers of {count} of {total} students differ only in form; \
                 to accept them, try `{setting}` in problem.toml"
            )
        })
    };
    by_problem.into_iter().filter_map(warning).collect()
}

/// The settings that would accept every wrong answer of a submission.
fn accepting_settings(result: &SubmissionResult) -> Vec<&str> {
    let tests = result.tests.iter();
    let wrong = tests.filter(|test| test.verdict == Verdict::Wa && !test.check);
    let first = wrong.clone().take(1).flat_map(|test| &test.accepted_by);
    let shared = first.filter(|own| wrong.clone().all(|test| test.accepted_by.contains(own)));
    shared.map(|setting| &**setting).collect()
}
