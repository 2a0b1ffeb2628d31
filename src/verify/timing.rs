//! Times the slowest accepted solution and the fastest too-slow one, and suggests a limit between.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::solutions::CheckedSolution;
use super::verifier::Verifier;
use crate::judge::{TestData, Worker, measure_time};
use crate::model::milliseconds;
use crate::problem::Requirement::{Any, Every, Overall, Package};
use crate::problem::{Expectation, Problem, Scope};
use crate::results::SolutionTime;
use crate::results::Verdict::{self, Ac, Partial, Tle, Wa};

/// At most this many of a solution's time-outs run again under a longer limit.
const MAX_RETIMED_TESTS: usize = 3;
/// The longer limit is at most this much longer than the problem's.
const MAX_EXTRA_TIME: Duration = Duration::from_secs(10);

pub fn suggest_limits(verifier: &mut Verifier<'_>, solutions: &[CheckedSolution]) -> Result<()> {
    let Verifier {
        judge,
        problems,
        progress,
        ..
    } = *verifier;
    let mut solutions = Vec::from_iter(solutions);
    solutions.retain(
        |CheckedSolution {
             solution, graded, ..
         }| {
            let has_a_time =
                graded.verdict == Ac || graded.tests.iter().any(|test| test.verdict == Tle);
            let expectation = &solution.expectation;
            has_a_time && (must_be_too_slow(expectation) || must_be_accepted(expectation))
        },
    );
    progress.begin("timing", solutions.len());
    let times = judge.scheduler.map(&solutions, |worker, checked| {
        let time = slowest_test(problems[checked.problem], worker, checked);
        progress.step();
        time
    })?;
    for (checked, time) in solutions.iter().zip(times) {
        let Some(time) = time else { continue };
        let verification = &mut verifier.verifications[checked.problem];
        if must_be_too_slow(&checked.solution.expectation) {
            let fastest = &mut verification.fastest_too_slow;
            if fastest.as_ref().is_none_or(|old| time.cpu_ms <= old.cpu_ms) {
                *fastest = Some(time);
            }
        } else {
            let slowest = &mut verification.slowest_accepted;
            if slowest.as_ref().is_none_or(|old| time.cpu_ms >= old.cpu_ms) {
                *slowest = Some(time);
            }
        }
    }
    for verification in &mut verifier.verifications {
        if let Some(slowest) = &verification.slowest_accepted
            && !slowest.at_least
        {
            let too_slow = verification.fastest_too_slow.as_ref();
            let too_slow_ms = too_slow.map(|time| time.cpu_ms);
            verification.suggested_time_limit_ms = suggestion(slowest.cpu_ms, too_slow_ms);
        }
    }
    Ok(())
}

/// The solution's time on its slowest test. Tests on which it timed out run again for longer.
fn slowest_test(
    data: &TestData<'_>,
    worker: &mut Worker,
    checked: &CheckedSolution,
) -> Option<SolutionTime> {
    let CheckedSolution {
        solution, graded, ..
    } = checked;
    let (tests, limit) = (&graded.tests, data.problem.rules.limits.time);
    let report = |index: usize, time, at_least| {
        Some(SolutionTime {
            solution: solution.name.clone(),
            test: tests[index].name.clone(),
            cpu_ms: milliseconds(time),
            at_least,
        })
    };
    let languages = data.judge.languages_of(data.problem);
    let language = graded.language.as_ref().and_then(|id| languages.by_id(id));
    let multiplier = language.and_then(|language| language.time_multiplier);
    let time_on = |index: usize| {
        Duration::from_secs_f64(tests[index].cpu_ms / 1000.0 / multiplier.unwrap_or(1.0))
    };
    // A test with a limit of its own says nothing about the problem's.
    let timed = (0..data.problem.tests.len().min(tests.len()))
        .filter(|&index| data.problem.tests[index].time_limit.is_none());
    let mut timeouts = Vec::from_iter(timed.clone().filter(|&i| tests[i].verdict == Tle));
    if timeouts.is_empty() {
        let index = timed.max_by_key(|&index| time_on(index))?;
        return report(index, time_on(index), false);
    }
    // A run that mostly slept would only sleep for longer.
    if let Some(&asleep) = timeouts.iter().find(|&&index| time_on(index) < limit / 4) {
        return report(asleep, limit, true);
    }
    let mut input_size = |index| data.input(worker, index).ok()?.size().ok();
    timeouts.sort_by_cached_key(|&index| Reverse(input_size(index)));
    let is_too_slow = must_be_too_slow(&solution.expectation);
    let extra = if is_too_slow { limit } else { limit * 4 };
    let longer = limit + extra.min(MAX_EXTRA_TIME);
    let (mut longest, mut slowest) = (limit, timeouts[0]);
    let Ok(program) = data
        .judge
        .build_solution(worker, data.problem, &solution.source)
    else {
        return report(slowest, longest, true);
    };
    for &index in timeouts.iter().take(MAX_RETIMED_TESTS) {
        match measure_time(data, worker, &program, index, longer) {
            Ok(Some(time)) => (longest, slowest) = (longest, slowest).max((time, index)),
            Ok(None) => return report(index, longer, true),
            Err(_) => return report(slowest, longest, true),
        }
    }
    report(
        slowest,
        longest,
        is_too_slow && timeouts.len() > MAX_RETIMED_TESTS,
    )
}

/// A warning if a solution that must be too slow says little about the time limit.
pub fn doubt(checked: &CheckedSolution, problem: &Problem) -> Option<String> {
    let CheckedSolution {
        solution, graded, ..
    } = checked;
    if !must_be_too_slow(&solution.expectation) {
        return None;
    }
    let subject = format!("{}: {} is filed as too slow", problem.name, solution.name);
    if let Some(wrong) = graded
        .tests
        .iter()
        .find(|test| matches!(test.verdict, Wa | Verdict::Re))
    {
        let (test, verdict) = (&wrong.name, wrong.verdict);
        return Some(format!(
            "{subject}, but is also {verdict} on test {test}; correct it, so that only its time keeps it from passing"
        ));
    }
    let is_on_time = graded.tests.iter().all(|test| test.verdict != Tle);
    (is_on_time && graded.verdict == Ac && graded.language.as_deref() == Some("pypy")).then(|| {
        format!(
            "{subject}, but passes on PyPy; to run it on CPython, put language = \"python\" under \
             [solutions.\"{}\"] in problem.toml",
            solution.name
        )
    })
}

fn must_be_accepted(expectation: &Expectation) -> bool {
    expectation.rules.iter().any(|rule| match rule {
        (Scope::All, Every(allowed) | Overall(allowed)) => {
            matches!(allowed[..], [Ac] | [Ac, Partial])
        }
        _ => false,
    })
}

fn must_be_too_slow(expectation: &Expectation) -> bool {
    expectation.rules.iter().any(|rule| match rule {
        (_, Any(wanted) | Overall(wanted) | Package(wanted)) => {
            wanted.contains(&Tle) && !wanted.contains(&Ac) && !wanted.contains(&Wa)
        }
        _ => false,
    })
}

/// Three times the slowest accepted time, rounded up to half a second. If a too-slow solution takes
/// less than twice that, half of its time; if that is tighter still, the geometric mean of the two.
fn suggestion(slowest_ms: f64, too_slow_ms: Option<f64>) -> Option<f64> {
    let generous = (3.0 * slowest_ms / 500.0).ceil().max(1.0) * 500.0;
    let Some(too_slow_ms) = too_slow_ms else {
        return Some(generous);
    };
    let between = (too_slow_ms / 2.0)
        .max((slowest_ms * too_slow_ms).sqrt())
        .max(1.0);
    // Rounded to two significant digits.
    let step = 10f64.powf(between.log10().floor() - 1.0).max(1.0);
    Some(generous.min((between / step).round() * step))
        .filter(|&limit| slowest_ms < limit && limit < too_slow_ms)
}

#[cfg(test)]
mod tests {
    use super::suggestion;

    #[test]
    fn the_suggested_limit_lies_between_the_two_kinds_of_solution() {
        assert_eq!(suggestion(1.0, None), Some(500.0));
        assert_eq!(suggestion(400.0, Some(9000.0)), Some(1500.0));
        assert_eq!(suggestion(1.0, Some(200.0)), Some(100.0));
        assert_eq!(suggestion(1000.0, Some(2400.0)), Some(1500.0));
        assert_eq!(suggestion(1000.0, Some(900.0)), None);
    }
}
