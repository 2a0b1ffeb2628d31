//! The verdicts and scores of one program on a problem's tests and groups.

use std::collections::HashMap;
use std::sync::Arc;

use super::credit::Credit;
use crate::results::Verdict;

/// Scores that differ by no more than this fraction are the same score.
const RELATIVE_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct Scorecard {
    pub score: f64,
    /// The outcome of each test, or `None` if it was skipped.
    pub outcomes: Vec<Option<TestOutcome>>,
    /// The name and verdict of each check.
    pub checks: Vec<(Arc<str>, Verdict)>,
    /// The verdict by the package's own rules, which may accept in spite of failed tests.
    pub package_verdict: Verdict,
    /// The results of the groups that were reached, by name.
    pub groups: HashMap<String, MemberResult>,
    /// Why the result is `JE`, if a custom grader or a checker's score is at fault.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestOutcome {
    pub verdict: Verdict,
    /// It counts only if the verdict is `AC` or `PARTIAL`. Scoring decides between those two.
    pub credit: Credit,
}

/// The result of a test or a group, as the group around it counts it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberResult {
    pub verdict: Verdict,
    pub score: f64,
    /// Every test in the member ran and is `AC`.
    pub all_accepted: bool,
}

impl Scorecard {
    /// The submission's verdict.
    pub fn verdict(&self) -> Verdict {
        if self.fault.is_some() {
            return Verdict::Je;
        }
        let outcomes = self.outcomes.iter().flatten();
        let checks = self.checks.iter().map(|&(_, verdict)| verdict);
        Verdict::overall(outcomes.map(|outcome| outcome.verdict).chain(checks))
    }
}

impl From<Verdict> for TestOutcome {
    /// Gives full credit for `AC`, and none for any other verdict.
    fn from(verdict: Verdict) -> Self {
        let credit = Credit::Share(if verdict == Verdict::Ac { 1.0 } else { 0.0 });
        Self { verdict, credit }
    }
}

pub fn same_score(a: f64, b: f64) -> bool {
    (a - b).abs() <= RELATIVE_TOLERANCE * a.abs().min(b.abs())
}
