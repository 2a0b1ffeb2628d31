//! Holds each problem's own solutions to the verdicts that they are filed under.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::Audit;
use crate::judge::{Entry, Graded};
use crate::model::Verdict;
use crate::model::results::SubmissionResult;
use crate::problem::{Broken, Expectation, Problem, Solution};

/// The reference must be accepted too, which shows that it reproduces the stored answers.
pub fn with_reference(problem: &Problem) -> Vec<Solution> {
    let is_listed = |label: &str| problem.solutions.iter().any(|solution| solution.source.label == label);
    let reference = problem.reference.as_ref().filter(|source| !is_listed(&source.label)).map(|source| {
        let path = Path::new(&source.label);
        Solution {
            name: path.strip_prefix(&problem.folder).unwrap_or(path).display().to_string(),
            source: source.clone(),
            expectation: Expectation::accepted("the reference to reproduce the stored answers"),
        }
    });
    reference.into_iter().chain(problem.solutions.iter().cloned()).collect()
}

pub fn of_broken(broken: &Broken) -> SubmissionResult {
    SubmissionResult {
        as_expected: Some(false),
        ..SubmissionResult::untested(".", &broken.name, 0.0, Verdict::Je, Some(broken.reason.clone()))
    }
}

impl Audit<'_> {
    /// `solutions` has a list for each problem.
    pub(super) fn judge_solutions(&mut self, solutions: &[Vec<Solution>]) -> Result<Vec<SubmissionResult>> {
        let (mut entries, mut expectations) = (Vec::new(), Vec::new());
        for (prepared, solutions) in self.problems.iter().zip(solutions) {
            if solutions.is_empty() {
                let name = &prepared.problem.name;
                self.warnings.push(format!("{name} has no reference and no solutions, so its answers are unchecked"));
            }
            for solution in solutions {
                entries.push(Entry { student: &solution.name, prepared, source: &solution.source, first_test: None });
                expectations.push(&solution.expectation);
            }
        }
        let results = Mutex::new(Vec::new());
        self.progress.begin("verifying", entries.len());
        self.judge.grade(&entries, |at, Graded { mut result, tally }| {
            let messages: Vec<_> = result.tests.iter().map(|test| test.message.as_deref()).collect();
            let checked = tally.map(|tally| expectations[at].check(entries[at].prepared.problem, &tally, &messages));
            result.as_expected = Some(checked == Some(Ok(())));
            result.message = result.message.take().or(checked.and_then(Result::err));
            self.progress.finished(&result);
            results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
        })?;
        Ok(results.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
