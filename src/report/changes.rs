//! Compares two runs for `grader report --since`: whose score changed, and on which tests.

use std::collections::BTreeMap;

use serde::Serialize;

use super::roster_names::roster_names;
use super::wording::points;
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::natural_order;

/// Scores that differ by less than this many points count as equal.
const SCORE_TOLERANCE: f64 = 1e-9;

/// A result whose score changed. The verdict is `None` for the run that has no such result.
#[derive(Serialize)]
pub struct ScoreChange<'a> {
    pub student: &'a str,
    /// The name for people to read, which is the roster's if there is one.
    #[serde(skip)]
    pub shown_name: &'a str,
    pub problem: &'a str,
    pub old_score: Option<f64>,
    pub new_score: Option<f64>,
    pub old_verdict: Option<Verdict>,
    pub new_verdict: Option<Verdict>,
    tests: Vec<TestChange<'a>>,
}

/// A test whose verdict changed. The verdict is `None` for the run that has no such test.
#[derive(Serialize)]
struct TestChange<'a> {
    name: &'a str,
    old_verdict: Option<Verdict>,
    new_verdict: Option<Verdict>,
}

impl ScoreChange<'_> {
    pub fn describe_old(&self) -> String {
        describe(self.old_verdict, self.old_score)
    }

    pub fn describe_new(&self) -> String {
        describe(self.new_verdict, self.new_score)
    }

    /// Lists the tests whose verdicts changed, as in `2: WA → AC, 3: AC → TLE`.
    pub fn describe_tests(&self) -> String {
        let mut tests = Vec::new();
        for test in &self.tests {
            let old = describe(test.old_verdict, None);
            let new = describe(test.new_verdict, None);
            tests.push(format!("{}: {old} → {new}", test.name));
        }
        tests.join(", ")
    }

    fn is_unchanged(&self) -> bool {
        match (self.old_score, self.new_score) {
            (Some(old), Some(new)) => (old - new).abs() < SCORE_TOLERANCE,
            (None, None) => self.old_verdict == self.new_verdict,
            _ => false,
        }
    }
}

fn describe(verdict: Option<Verdict>, score: Option<f64>) -> String {
    match (verdict, score) {
        (None, _) => "absent".into(),
        (Some(verdict), None) => verdict.to_string(),
        (Some(verdict), Some(score)) => format!("{verdict} {}", points(score)),
    }
}

/// The results whose scores differ, sorted by student and then by problem.
pub fn score_changes<'a>(old: &'a Document, new: &'a Document) -> Vec<ScoreChange<'a>> {
    let key = |result: &'a SubmissionResult| (result.student.as_str(), result.problem.as_str());
    let students = old
        .results
        .iter()
        .chain(&new.results)
        .map(|own| &own.student);
    let names = roster_names(students, &new.students);
    let mut changes = Vec::new();
    for ((student, problem), (old, new)) in join_by_key(&old.results, &new.results, key) {
        let mut change = ScoreChange {
            student,
            shown_name: names.get(student).unwrap_or(&student),
            problem,
            old_score: old.and_then(SubmissionResult::score_unless_judge_error),
            new_score: new.and_then(SubmissionResult::score_unless_judge_error),
            old_verdict: old.map(|result| result.verdict),
            new_verdict: new.map(|result| result.verdict),
            tests: Vec::new(),
        };
        if change.is_unchanged() {
            continue;
        }
        if let Some((old, new)) = old.zip(new) {
            change.tests = test_changes(old, new);
        }
        changes.push(change);
    }
    changes
}

fn test_changes<'a>(old: &'a SubmissionResult, new: &'a SubmissionResult) -> Vec<TestChange<'a>> {
    let mut changes = Vec::new();
    for (name, (old, new)) in join_by_key(&old.tests, &new.tests, |test| &*test.name) {
        changes.push(TestChange {
            name,
            old_verdict: old.map(|test| test.verdict),
            new_verdict: new.map(|test| test.verdict),
        });
    }
    changes.retain(|change| change.old_verdict != change.new_verdict);
    changes.sort_by(|a, b| natural_order(a.name, b.name));
    changes
}

/// For each key in either list, the old item and the new item that have it.
fn join_by_key<'a, T, K: Ord>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> BTreeMap<K, (Option<&'a T>, Option<&'a T>)> {
    let mut pairs = BTreeMap::new();
    for item in old {
        pairs.insert(key(item), (Some(item), None));
    }
    for item in new {
        pairs.entry(key(item)).or_default().1 = Some(item);
    }
    pairs
}
