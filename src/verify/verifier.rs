//! The state that the checks of `verify` share: the problems, and what has been found so far.

use crate::judge::{Judge, Progress, TestData};
use crate::results::{Finding, Verification};

pub struct Verifier<'a> {
    pub judge: &'a Judge,
    pub progress: &'a dyn Progress,
    /// The checks refer to a problem by its index here.
    pub problems: &'a [&'a TestData<'a>],
    /// One for each of `problems`.
    pub verifications: Vec<Verification>,
    pub warnings: Vec<String>,
}

impl<'a> Verifier<'a> {
    pub fn new(
        judge: &'a Judge,
        problems: &'a [&'a TestData<'a>],
        progress: &'a dyn Progress,
    ) -> Self {
        let empty = |data: &&TestData<'_>| Verification {
            problem: data.problem.name.clone(),
            only_unit_tests: data
                .problem
                .unit_tests
                .as_ref()
                .is_some_and(|own| own.are_only_tests),
            ..Verification::default()
        };
        Self {
            judge,
            progress,
            problems,
            verifications: problems.iter().map(empty).collect(),
            warnings: Vec::new(),
        }
    }

    /// Records a failed check.
    pub fn fail(&mut self, problem: usize, finding: Finding) {
        let findings = &mut self.verifications[problem].findings;
        // A broken generator, say, stops several checks, but is reported once.
        let is_repeat = findings
            .iter()
            .any(|known| known.message == finding.message);
        if !(finding.judge_error && is_repeat) {
            findings.push(finding);
        }
    }

    /// Records a failed check, or only a warning in another tool's package.
    pub fn fail_unless_foreign(&mut self, problem: usize, finding: Finding) {
        if self.problems[problem].problem.is_foreign() {
            self.warnings.push(finding.to_string());
        } else {
            self.fail(problem, finding);
        }
    }
}
