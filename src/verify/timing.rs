//! The room between the slowest accepted solution and the fastest too-slow one, and a limit that lies in it.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::Audit;
use crate::judge::{Judge, Prepared, Worker};
use crate::language::Languages;
use crate::model::milliseconds;
use crate::problem::{Expectation, Requirement, Scope, Solution};
use crate::results::Verdict::{Ac, Partial, Tle, Wa};
use crate::results::{SolutionTime, SubmissionResult};

/// Of the tests on which a solution ran out of time, at most this many run again under a longer limit.
const MAX_RETIMED: usize = 3;
const MAX_EXTRA_TIME: Duration = Duration::from_secs(10);

struct Timed<'a> {
    at: usize,
    solution: &'a Solution,
    result: &'a SubmissionResult,
    multiplier: f64,
    is_too_slow: bool,
}

impl Audit<'_> {
    pub(super) fn weigh_time_limits(
        &mut self,
        solutions: &[Vec<Solution>],
        results: &[SubmissionResult],
        languages: &Languages,
    ) -> Result<()> {
        let mut timed = Vec::new();
        for (at, solutions) in solutions.iter().enumerate() {
            let own: Vec<_> = results
                .iter()
                .filter(|result| result.problem == self.verifications[at].problem)
                .collect();
            for solution in solutions {
                let Some(result) = own.iter().find(|result| result.student == solution.name) else {
                    continue;
                };
                let language = result.language.as_ref().and_then(|id| languages.by_id(id));
                let multiplier = language
                    .and_then(|language| language.time_multiplier)
                    .unwrap_or(1.0);
                let is_too_slow = must_be_too_slow(&solution.expectation);
                let has_a_time =
                    result.verdict == Ac || result.tests.iter().any(|test| test.verdict == Tle);
                if has_a_time && (is_too_slow || must_be_accepted(&solution.expectation)) {
                    timed.push(Timed {
                        at,
                        solution,
                        result,
                        multiplier,
                        is_too_slow,
                    });
                }
            }
        }
        self.progress.begin("timing", timed.len());
        let paces = self.judge.map(&timed, |worker, timed| {
            let pace = timed.pace(self.judge, worker, self.problems[timed.at]);
            self.progress.step();
            pace
        })?;
        for (timed, pace) in timed.iter().zip(paces) {
            let verification = &mut self.verifications[timed.at];
            let (slot, sign) = match timed.is_too_slow {
                true => (&mut verification.fastest_too_slow, -1.0),
                false => (&mut verification.slowest_accepted, 1.0),
            };
            *slot = slot
                .take()
                .into_iter()
                .chain(pace)
                .max_by(|a, b| (sign * a.cpu_ms).total_cmp(&(sign * b.cpu_ms)));
        }
        for verification in &mut self.verifications {
            let slowest = verification
                .slowest_accepted
                .as_ref()
                .filter(|pace| !pace.at_least);
            let too_slow = verification
                .fastest_too_slow
                .as_ref()
                .map(|pace| pace.cpu_ms);
            verification.suggested_time_limit_ms =
                slowest.and_then(|slowest| suggestion(slowest.cpu_ms, too_slow));
        }
        Ok(())
    }
}

impl Timed<'_> {
    fn pace(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
    ) -> Option<SolutionTime> {
        let (tests, limit) = (&self.result.tests, prepared.problem.rules.limits.time);
        let pace = |index: usize, time: Duration, at_least| SolutionTime {
            solution: self.solution.name.clone(),
            test: tests[index].name.clone(),
            cpu_ms: milliseconds(time),
            at_least,
        };
        let time_on =
            |index: usize| Duration::from_secs_f64(tests[index].cpu_ms / 1000.0 / self.multiplier);
        let mut over: Vec<_> = (0..tests.len())
            .filter(|&index| tests[index].verdict == Tle)
            .collect();
        if over.is_empty() {
            return (0..tests.len())
                .max_by_key(|&index| time_on(index))
                .map(|index| pace(index, time_on(index), false));
        }
        // One that mostly slept would only sleep for longer.
        if let Some(&asleep) = over.iter().find(|&&index| time_on(index) < limit / 4) {
            return Some(pace(asleep, limit, true));
        }
        over.sort_by_cached_key(|&index| {
            Reverse(
                judge
                    .input(worker, prepared, index)
                    .ok()
                    .and_then(|it| it.size().ok()),
            )
        });
        let longer = limit + (if self.is_too_slow { limit } else { limit * 4 }).min(MAX_EXTRA_TIME);
        let mut slowest = (limit, over[0]);
        for &index in over.iter().take(MAX_RETIMED) {
            match judge.time_solution(worker, prepared, &self.solution.source, index, longer) {
                Ok(Some(time)) => slowest = slowest.max((time, index)),
                Ok(None) => return Some(pace(index, longer, true)),
                Err(_) => return Some(pace(slowest.1, slowest.0, true)),
            }
        }
        Some(pace(
            slowest.1,
            slowest.0,
            self.is_too_slow && over.len() > MAX_RETIMED,
        ))
    }
}

fn must_be_accepted(expectation: &Expectation) -> bool {
    expectation.rules.iter().any(|(scope, demand)| {
        *scope == Scope::All
            && matches!(demand, Requirement::Every(only) | Requirement::Overall(only) if matches!(only[..], [Ac] | [Ac, Partial]))
    })
}

fn must_be_too_slow(expectation: &Expectation) -> bool {
    expectation.rules.iter().any(|(_, demand)| {
        matches!(demand, Requirement::Any(wanted) | Requirement::Overall(wanted) | Requirement::Package(wanted)
            if wanted.contains(&Tle) && !wanted.contains(&Ac) && !wanted.contains(&Wa))
    })
}

/// Three times the slowest accepted, rounded up to half a second. Where a too-slow solution is nearer than twice
/// that, half of its time; and where that is tighter still, the geometric mean of the two.
fn suggestion(slowest_ms: f64, too_slow_ms: Option<f64>) -> Option<f64> {
    let roomy = (3.0 * slowest_ms / 500.0).ceil().max(1.0) * 500.0;
    let Some(too_slow_ms) = too_slow_ms else {
        return Some(roomy);
    };
    let between = (too_slow_ms / 2.0)
        .max((slowest_ms * too_slow_ms).sqrt())
        .max(1.0);
    let step = 10f64.powf(between.log10().floor() - 1.0).max(1.0);
    Some(roomy.min((between / step).round() * step))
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
