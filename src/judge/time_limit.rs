//! Works out the time limit of a package that leaves it to its accepted solutions.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::{Entry, Judge, Prepared, Progress};
use crate::problem::Problem;
use crate::results::Verdict;

/// The solutions are timed under this limit.
const GENEROUS: Duration = Duration::from_secs(30);

impl Judge {
    /// Returns a warning if no solution could be timed, and the problem keeps the limit that it had.
    pub fn derive_time_limit(
        &self,
        problem: &mut Problem,
        progress: &dyn Progress,
    ) -> Result<Option<String>> {
        let Some(rule) = problem.derived_time else {
            return Ok(None);
        };
        let fallback = std::mem::replace(&mut problem.rules.limits.time, GENEROUS);
        let prepared = &Prepared::new(problem);
        let timed: Vec<_> = problem
            .authoring
            .solutions
            .iter()
            .filter(|solution| !solution.expectation.timed.is_empty())
            .collect();
        let parts: Vec<_> = timed
            .iter()
            .map(|solution| timed_part(problem, &solution.expectation))
            .collect();
        let parts: Vec<_> = parts
            .iter()
            .map(|part| part.as_ref().map(Prepared::new))
            .collect();
        let entries: Vec<_> = timed
            .iter()
            .zip(parts.iter().map(|part| part.as_ref().unwrap_or(prepared)))
            .map(|(solution, prepared)| Entry {
                student: &solution.name,
                prepared,
                source: &solution.source,
                first_test: None,
            })
            .collect();
        let slowest = Mutex::new(None::<f64>);
        progress.begin(
            &format!("timing the solutions of {}", problem.name),
            entries.len(),
        );
        self.grade(&entries, |_, graded| {
            let tests = graded.result.tests.iter();
            let tests = tests.filter(|test| {
                !matches!(test.verdict, Verdict::Tle | Verdict::Je | Verdict::Skipped)
            });
            let mut slowest = slowest.lock().unwrap_or_else(PoisonError::into_inner);
            *slowest = tests
                .map(|test| test.cpu_ms / 1000.0)
                .chain(*slowest)
                .reduce(f64::max);
            progress.step();
        })?;
        let slowest = slowest.into_inner().unwrap_or_else(PoisonError::into_inner);
        let seconds = slowest.map(|slowest| {
            (slowest * rule.multiplier / rule.resolution)
                .ceil()
                .max(1.0)
                * rule.resolution
        });
        let derived =
            seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.min(3600.0)).ok());
        problem.rules.limits.time = derived.unwrap_or(fallback);
        let warning = || {
            format!(
                "{}: no accepted solution ran, so the time limit is {fallback:?}; set one in the package",
                problem.name
            )
        };
        Ok(derived.is_none().then(warning))
    }
}

fn timed_part(problem: &Problem, expectation: &crate::problem::Expectation) -> Option<Problem> {
    let tests: Vec<_> = (0..problem.tests.len())
        .filter(|&test| expectation.bounds_time_on(test))
        .collect();
    (tests.len() < problem.tests.len()).then(|| Problem {
        scoring: crate::problem::Group::unscored("", tests),
        ..problem.clone()
    })
}
