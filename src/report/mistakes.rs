//! What went wrong in the class: who failed in the same way, and where the class agrees against the expected output.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::wording::reason;
use crate::results::{Document, SubmissionResult, TestResult, Verdict};
use crate::text::{abbreviated_list, natural_order, one_line, shorten};

/// Two who agree may have worked together; it takes more to doubt a test.
const MIN_CONSENSUS: usize = 3;
const CONSENSUS: &str = "most of the class agrees on an answer that is rejected";

/// Two or more submissions for one problem, with the same verdicts on the same tests and the same wrong output.
pub struct Mistake<'a> {
    pub example: &'a SubmissionResult,
    pub students: Vec<&'a str>,
}

impl Mistake<'_> {
    /// `WA on tests 2, 5`.
    pub fn failures(&self) -> String {
        let tests: Vec<&str> = failed(self.example).map(|test| &*test.name).collect();
        let mut verdicts: Vec<Verdict> = failed(self.example).map(|test| test.verdict).collect();
        verdicts.sort();
        verdicts.dedup();
        let verdicts = verdicts
            .iter()
            .map(|verdict| verdict.code())
            .collect::<Vec<_>>()
            .join(" and ");
        match tests.as_slice() {
            [only] => format!("{verdicts} on test {only}"),
            all if all.len() == self.example.tests.len() => format!("{verdicts} on every test"),
            some => format!("{verdicts} on tests {}", abbreviated_list(some, 5)),
        }
    }

    pub fn first_failure(&self) -> String {
        reason(self.example)
    }
}

fn failed(result: &SubmissionResult) -> impl Iterator<Item = &TestResult> {
    result.tests.iter().filter(|test| test.verdict.is_failure())
}

/// The largest group first.
pub fn shared_mistakes(document: &Document) -> Vec<Mistake<'_>> {
    let mut groups = BTreeMap::new();
    for result in students_work(document).filter(|result| result.verdict != Verdict::Je) {
        let signature: Vec<_> = failed(result)
            .map(|test| (&test.name, test.verdict, wrong_output(test)))
            .collect();
        if !signature.is_empty() {
            let group = groups.entry((&result.problem, signature));
            group
                .or_insert(Mistake {
                    example: result,
                    students: Vec::new(),
                })
                .students
                .push(&result.student);
        }
    }
    let mut mistakes: Vec<Mistake> = groups
        .into_values()
        .filter(|group| group.students.len() > 1)
        .collect();
    mistakes
        .iter_mut()
        .for_each(|group| group.students.sort_by(|a, b| natural_order(a, b)));
    mistakes.sort_by_key(|group| Reverse(group.students.len()));
    mistakes
}

fn students_work(document: &Document) -> impl Iterator<Item = &SubmissionResult> {
    document
        .results
        .iter()
        .filter(|result| result.as_expected.is_none())
}

/// The digest covers only the start of an output, so the first difference must be the same too, on whichever line.
fn wrong_output(test: &TestResult) -> Option<[Option<&str>; 2]> {
    let difference = test.message.as_deref().map(|message| {
        message
            .split_once(": ")
            .filter(|(place, _)| place.starts_with("line "))
            .map_or(message, |(_, rest)| rest)
    });
    (test.verdict == Verdict::Wa).then_some([test.output_digest.as_deref(), difference])
}

/// One for each problem with a test on which over half of those who ran it print the same wrong answer.
pub fn consensus_warnings(document: &Document) -> Vec<String> {
    let mut runs: BTreeMap<&str, BTreeMap<&str, Vec<&TestResult>>> = BTreeMap::new();
    for result in students_work(document) {
        let of_problem = runs.entry(&result.problem).or_default();
        for test in result
            .tests
            .iter()
            .filter(|test| !matches!(test.verdict, Verdict::Skipped | Verdict::Je))
        {
            of_problem.entry(&test.name).or_default().push(test);
        }
    }
    let warning = |(problem, tests): (&&str, &BTreeMap<&str, Vec<&TestResult>>)| {
        let mut doubts: Vec<String> = tests.values().filter_map(|runs| doubt(runs)).collect();
        doubts.sort_by(|a, b| natural_order(a, b));
        let doubts = abbreviated_list(&doubts.iter().map(String::as_str).collect::<Vec<_>>(), 5);
        (!doubts.is_empty())
            .then(|| format!("{problem}: {CONSENSUS}, so check the expected output of {doubts}"))
    };
    runs.iter().filter_map(warning).collect()
}

/// Such a warning is about one set of results, so it must be worked out again when sets are merged.
pub fn is_consensus_warning(warning: &str) -> bool {
    warning.contains(CONSENSUS)
}

fn doubt(runs: &[&TestResult]) -> Option<String> {
    let mut answers: BTreeMap<_, Vec<&TestResult>> = BTreeMap::new();
    for &test in runs {
        if let Some(answer @ [Some(_), _]) = wrong_output(test) {
            answers.entry(answer).or_default().push(test);
        }
    }
    let agreed = answers
        .into_values()
        .find(|same| same.len() >= MIN_CONSENSUS && same.len() * 2 > runs.len())?;
    let mut outputs = agreed
        .iter()
        .filter_map(|test| test.evidence.as_deref())
        .map(|evidence| &evidence.actual);
    if outputs.any(|output| output.lines_before == 0 && output.text.trim().is_empty()) {
        return None;
    }
    let test = agreed[0];
    let message = test.message.as_deref().filter(|_| !test.hidden);
    let message = message
        .map(|message| format!("; {}", shorten(&one_line(message), 80)))
        .unwrap_or_default();
    Some(format!(
        "test {} ({} of {} agree{message})",
        test.name,
        agreed.len(),
        runs.len()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{document, graded};
    use crate::results::Verdict::{Ac, Tle, Wa};

    fn class(second_tests: &[Verdict]) -> Document {
        document(
            second_tests
                .iter()
                .zip(1..)
                .map(|(&verdict, n)| graded(&format!("s{n}"), "sum", &[Ac, verdict])),
        )
    }

    #[test]
    fn groups_need_the_same_output_and_the_largest_comes_first() {
        let mut class = class(&[Wa, Wa, Wa, Tle, Tle, Tle, Ac, Ac]);
        class.results[1].tests[1].output_digest = Some("other".into());
        let groups: Vec<_> = shared_mistakes(&class)
            .into_iter()
            .map(|group| (group.failures(), group.students))
            .collect();
        assert_eq!(
            groups,
            [
                ("TLE on test 2".into(), vec!["s4", "s5", "s6"]),
                ("WA on test 2".into(), vec!["s1", "s3"])
            ]
        );
    }

    #[test]
    fn it_takes_a_majority_to_doubt_a_test() {
        let warnings = consensus_warnings(&class(&[Wa, Wa, Wa, Ac, Ac]));
        assert!(
            warnings[0].ends_with("test 2 (3 of 5 agree; line 1: expected 7, got 8)"),
            "{warnings:?}"
        );
        assert!(is_consensus_warning(&warnings[0]));
        assert!(consensus_warnings(&class(&[Wa, Wa, Wa, Ac, Ac, Tle])).is_empty());
        assert!(consensus_warnings(&class(&[Wa, Wa])).is_empty());
    }
}
