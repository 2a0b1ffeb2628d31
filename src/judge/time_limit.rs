//! Derives the time limit of a package that has none, by timing its accepted solutions.

use std::time::Duration;

use anyhow::Result;

use super::context::Judge;
use super::progress::Progress;
use super::queue::grade_all;
use super::request::GradingRequest;
use super::test_data::TestData;
use crate::problem::{Group, Problem, Solution};
use crate::results::Verdict;

/// The solutions are timed under this limit.
const TIMING_LIMIT: Duration = Duration::from_secs(30);
const MAX_DERIVED_SECONDS: f64 = 3600.0;

/// Sets the problem's time limit. If no solution could be timed, the problem keeps the limit that
/// it had, and a warning is returned.
pub fn derive_time_limit(
    judge: &Judge,
    problem: &mut Problem,
    progress: &dyn Progress,
) -> Result<Option<String>> {
    let Some(rule) = problem.derived_time else {
        return Ok(None);
    };
    let fallback = std::mem::replace(&mut problem.rules.limits.time, TIMING_LIMIT);
    let derived = slowest_seconds(judge, problem, progress)?.and_then(|slowest| {
        let steps = (slowest * rule.multiplier / rule.resolution)
            .ceil()
            .max(1.0);
        Duration::try_from_secs_f64((steps * rule.resolution).min(MAX_DERIVED_SECONDS)).ok()
    });
    problem.rules.limits.time = derived.unwrap_or(fallback);
    let name = &problem.name;
    Ok(derived.is_none().then(|| {
        format!(
            "{name}: no accepted solution ran, so the time limit is {fallback:?}; \
             set one in the package"
        )
    }))
}

/// The longest CPU time of any solution on a test that the limit must leave room for.
fn slowest_seconds(
    judge: &Judge,
    problem: &Problem,
    progress: &dyn Progress,
) -> Result<Option<f64>> {
    let mut solutions = Vec::from_iter(&problem.authoring.solutions);
    solutions.retain(|solution| !solution.expectation.timed.is_empty());
    let subsets: Vec<_> = solutions
        .iter()
        .map(|solution| timed_subset(problem, solution))
        .collect();
    let whole = TestData::new(judge, problem);
    let data_of = |subset| TestData::new(judge, subset);
    let subsets: Vec<_> = subsets
        .iter()
        .map(|subset| subset.as_ref().map(data_of))
        .collect();
    let mut requests = Vec::new();
    for (solution, subset) in solutions.iter().zip(&subsets) {
        let data = subset.as_ref().unwrap_or(&whole);
        requests.push(GradingRequest::new(data, &solution.source));
    }
    progress.begin(
        &format!("timing the solutions of {}", problem.name),
        requests.len(),
    );
    let slowest = grade_all(judge, &requests, |_, graded| {
        progress.step();
        let untimed = [Verdict::Tle, Verdict::Je, Verdict::Skipped];
        let timed = graded
            .tests
            .iter()
            .filter(|test| !untimed.contains(&test.verdict));
        timed.map(|test| test.cpu_ms / 1000.0).reduce(f64::max)
    })?;
    Ok(slowest.into_iter().flatten().reduce(f64::max))
}

/// The problem with only the tests on which this solution is timed, or `None` if those are all of
/// them. On the others, the solution may be meant to run for ever.
fn timed_subset(problem: &Problem, solution: &Solution) -> Option<Problem> {
    let mut tests = Vec::from_iter(0..problem.tests.len());
    tests.retain(|&test| solution.expectation.bounds_time_on(test));
    (tests.len() < problem.tests.len()).then(|| Problem {
        scoring: Group::unscored("", tests),
        ..problem.clone()
    })
}
