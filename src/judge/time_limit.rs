//! Derives the time limit of a package that has none, by timing its accepted solutions.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::context::Judge;
use super::progress::Progress;
use super::queue::grade_all;
use super::request::GradingRequest;
use super::run_mode::measure_time;
use super::scheduler::Worker;
use super::test_data::TestData;
use crate::cache::{EntryKind, Key};
use crate::problem::{DerivedTime, Group, Problem, Solution};
use crate::results::Verdict;

/// The solutions are timed under this limit.
const TIMING_LIMIT: Duration = Duration::from_secs(30);
const MAX_DERIVED_SECONDS: f64 = 3600.0;
/// How often a run that raises the limit is repeated alone. Its fastest time counts.
const REPEATS: usize = 2;

/// The CPU time of one solution on one test, divided by its language's `time_multiplier`.
struct Timing {
    request: usize,
    test: usize,
    time: Duration,
}

/// Sets the problem's time limit. If no solution could be timed, the problem keeps the limit that
/// it had, and a warning is returned.
///
/// The limit is cached, so that later runs on this machine grade under the same one.
pub fn derive_time_limit(
    judge: &Judge,
    problem: &mut Problem,
    progress: &dyn Progress,
) -> Result<Option<String>> {
    let Some(rule) = problem.derived_time else {
        return Ok(None);
    };
    let fallback = std::mem::replace(&mut problem.rules.limits.time, TIMING_LIMIT);
    let key = cache_key(judge, problem).ok();
    let stored = key.and_then(|key| judge.cache.text(EntryKind::Output, key));
    let mut derived = stored.and_then(|json| serde_json::from_str(&json).ok());
    if derived.is_none() || !judge.options.reuse_results {
        let is_complete;
        (derived, is_complete) = measure_limit(judge, problem, rule, progress)?;
        if let Some(key) = key.filter(|_| is_complete) {
            let json = serde_json::to_string(&derived)?;
            judge.cache.store_text(EntryKind::Output, key, &json);
        }
    }
    problem.rules.limits.time = derived.unwrap_or(fallback);
    let name = &problem.name;
    Ok(derived.is_none().then(|| {
        format!(
            "{name}: no accepted solution ran, so the time limit is {fallback:?}; \
             set one in the package"
        )
    }))
}

fn timed_solutions(problem: &Problem) -> Vec<&Solution> {
    let mut solutions = Vec::from_iter(&problem.authoring.solutions);
    solutions.retain(|solution| !solution.expectation.timed.is_empty());
    solutions
}

fn cache_key(judge: &Judge, problem: &Problem) -> Result<Key> {
    let rules = TestData::new(judge, problem).rules_key()?;
    let mut key = Key::builder().key(rules).value(problem.fingerprint()?);
    for solution in timed_solutions(problem) {
        // A solution whose language is not installed has no plan.
        let plan = judge.plan_solution(problem, &solution.source).ok();
        key = key.value((plan.map(|plan| plan.key), &solution.expectation.timed));
    }
    Ok(key.bytes("time limit").finish())
}

/// Also returns whether the measurement is complete: no fault kept a solution from its tests.
fn measure_limit(
    judge: &Judge,
    problem: &Problem,
    rule: DerivedTime,
    progress: &dyn Progress,
) -> Result<(Option<Duration>, bool)> {
    let solutions = timed_solutions(problem);
    let subset_of = |solution: &&Solution| timed_subset(problem, solution);
    let subsets = Vec::from_iter(solutions.iter().map(subset_of));
    let whole = TestData::new(judge, problem);
    let data_of = |subset| TestData::new(judge, subset);
    let subsets = Vec::from_iter(subsets.iter().map(|subset| subset.as_ref().map(data_of)));
    let mut requests = Vec::new();
    for (solution, subset) in solutions.iter().zip(&subsets) {
        let data = subset.as_ref().unwrap_or(&whole);
        requests.push(GradingRequest::new(data, &solution.source));
    }
    let task = format!("timing the solutions of {}", problem.name);
    progress.begin(&task, requests.len());
    let graded = grade_all(judge, &requests, |request, graded| {
        progress.step();
        (request, graded)
    })?;

    let mut timings = Vec::new();
    let mut is_complete = true;
    for (request, graded) in graded {
        let Ok(plan) = judge.plan_solution(problem, requests[request].source) else {
            continue;
        };
        is_complete &= ![Verdict::Je, Verdict::Ce].contains(&graded.verdict);
        let multiplier = plan.toolchain.language.time_multiplier.unwrap_or(1.0);
        for (test, result) in graded.tests.iter().enumerate() {
            if ![Verdict::Tle, Verdict::Je, Verdict::Skipped].contains(&result.verdict) {
                let time = Duration::from_secs_f64(result.cpu_ms / 1000.0 / multiplier);
                timings.push(Timing {
                    request,
                    test,
                    time,
                });
            }
        }
    }
    let confirm = |worker: &mut Worker| confirmed_limit(worker, &requests, timings, rule);
    let limit = judge.scheduler.with_worker(confirm)?;
    Ok((limit, is_complete && !judge.scheduler.is_interrupted()))
}

/// Load makes a run take more CPU time, so each timing that would raise the limit is taken again.
fn confirmed_limit(
    worker: &mut Worker,
    requests: &[GradingRequest<'_>],
    mut timings: Vec<Timing>,
    rule: DerivedTime,
) -> Option<Duration> {
    timings.sort_by_key(|timing| Reverse(timing.time));
    let mut limit = (!timings.is_empty()).then(|| limit_for(Duration::ZERO, rule))?;
    for Timing {
        request,
        test,
        mut time,
    } in timings
    {
        let GradingRequest { data, source, .. } = requests[request];
        for _ in 0..REPEATS {
            if limit_for(time, rule) > limit
                && let Ok(program) = data.judge.build_solution(worker, data.problem, source)
                && let Ok(Some(again)) = measure_time(data, worker, &program, test, TIMING_LIMIT)
            {
                time = time.min(again);
            }
        }
        limit = limit.max(limit_for(time, rule));
    }
    Some(limit)
}

fn limit_for(time: Duration, rule: DerivedTime) -> Duration {
    let steps = (time.as_secs_f64() * rule.multiplier / rule.resolution).ceil();
    Duration::from_secs_f64((steps.max(1.0) * rule.resolution).min(MAX_DERIVED_SECONDS))
}

/// The problem with only the tests on which this solution is timed, or `None` if those are all of
/// them. On the others, the solution may be meant to run for ever.
fn timed_subset(problem: &Problem, solution: &Solution) -> Option<Problem> {
    let mut tests = Vec::from_iter(0..problem.tests.len());
    tests.retain(|&test| solution.expectation.bounds_time_on(test));
    (tests.len() < problem.tests.len() || !problem.checks.is_empty()).then(|| Problem {
        checks: Vec::new(),
        scoring: Group::unscored("", tests),
        ..problem.clone()
    })
}
