//! Holds each problem's own solutions to the verdicts that they are filed under.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::Audit;
use crate::judge::{Entry, Graded, Prepared};
use crate::problem::{BrokenProblem, Expectation, Problem, Solution};
use crate::results::{SubmissionResult, Verdict};

/// The reference must be accepted too, which shows that it reproduces the stored answers.
pub fn with_reference(problem: &Problem) -> Vec<Solution> {
    let is_listed = |label: &str| {
        problem
            .authoring
            .solutions
            .iter()
            .any(|solution| solution.source.label == label)
    };
    let reference = problem
        .reference
        .as_ref()
        .filter(|source| !is_listed(&source.label))
        .map(|source| {
            let path = Path::new(&source.label);
            Solution {
                name: path
                    .strip_prefix(&problem.package.folder)
                    .unwrap_or(path)
                    .display()
                    .to_string(),
                source: source.clone(),
                expectation: Expectation::accepted("the reference to reproduce the stored answers"),
            }
        });
    reference
        .into_iter()
        .chain(problem.authoring.solutions.iter().cloned())
        .collect()
}

pub fn of_broken(broken: &BrokenProblem) -> SubmissionResult {
    SubmissionResult {
        as_expected: Some(false),
        ..SubmissionResult::untested(
            ".",
            &broken.name,
            0.0,
            Verdict::Je,
            Some(broken.reason.clone()),
        )
    }
}

impl Audit<'_> {
    /// `solutions` has a list for each problem.
    pub(super) fn judge_solutions(
        &mut self,
        solutions: &[Vec<Solution>],
    ) -> Result<Vec<SubmissionResult>> {
        let (mut entries, mut expectations) = (Vec::new(), Vec::new());
        for (prepared, solutions) in self.problems.iter().zip(solutions) {
            if solutions.is_empty() {
                let name = &prepared.problem.name;
                self.warnings.push(format!(
                    "{name} has no reference and no solutions, so its answers are unchecked"
                ));
            }
            for solution in solutions {
                entries.push(Entry {
                    student: &solution.name,
                    prepared,
                    source: &solution.source,
                    first_test: None,
                });
                expectations.push(&solution.expectation);
            }
        }
        self.progress.begin("verifying", entries.len());
        let mut results = Vec::new();
        for (at, mut result, is_undecided) in self.hold(&entries, &expectations)? {
            // Legacy Kattis lets a slow solution be wrong first, and its groups then stop short of the slow test.
            if is_undecided {
                let mut whole = entries[at].prepared.problem.clone();
                whole.scoring.never_stop();
                let entry = Entry {
                    prepared: &Prepared::new(&whole),
                    ..entries[at]
                };
                self.progress.begin("running the skipped tests", 1);
                if let Some((_, fuller, _)) = self.hold(&[entry], &[expectations[at]])?.pop() {
                    result = SubmissionResult {
                        score: fuller.score.and(result.score),
                        ..fuller
                    };
                }
            }
            results.push(result);
        }
        Ok(results)
    }

    /// Each result comes with its index, and whether skipped tests might yet make it as expected.
    fn hold(
        &self,
        entries: &[Entry],
        expectations: &[&Expectation],
    ) -> Result<Vec<(usize, SubmissionResult, bool)>> {
        let results = Mutex::new(Vec::new());
        self.judge.grade(
            entries,
            |at,
             Graded {
                 mut result,
                 scorecard,
             }| {
                let (problem, expectation) = (entries[at].prepared.problem, expectations[at]);
                let messages: Vec<_> = result
                    .tests
                    .iter()
                    .map(|test| test.message.as_deref())
                    .collect();
                let checked = scorecard
                    .as_ref()
                    .map(|scorecard| expectation.check(problem, scorecard, &messages));
                let is_met = checked == Some(Ok(()));
                let is_undecided = !is_met
                    && scorecard.is_some_and(|scorecard| {
                        expectation.awaits_skipped_tests(problem, &scorecard)
                    });
                result.as_expected = Some(is_met);
                result.message = result.message.take().or(checked.and_then(Result::err));
                self.progress.finished(&result);
                results
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((at, result, is_undecided));
            },
        )?;
        Ok(results.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
