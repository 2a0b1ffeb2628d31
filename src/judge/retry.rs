//! Keeps verdicts independent of load: a run that others may have slowed is repeated alone.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::scheduler::Scheduler;
use crate::model::Limits;
use crate::sandbox::{ExitReason, Limit, RunOutcome};

/// After this many time-outs alone, a program's further time-outs are not retried. Otherwise one
/// endless loop would have the whole machine to itself on every test.
const MAX_CONFIRMED_TIMEOUTS: u32 = 2;
/// A program that is known to be near its limit is retried for about this long, and at least
/// twice, because load from outside the grader comes in bursts.
const BORDERLINE_RETRY_TIME: Duration = Duration::from_secs(3);
const MAX_RETRIES: u32 = 20;
/// A result that used more than this fraction of the time limit is not cached.
pub const NEAR_TIME_LIMIT: f64 = 0.8;

/// How often one program's time-outs are retried. It adapts to how the program has done so far.
#[derive(Default)]
pub struct RetryPolicy {
    /// Time-outs that a retry has confirmed since the program last passed near the limit.
    confirmed_timeouts: AtomicU32,
    /// The program has passed a test near the limit.
    is_borderline: AtomicBool,
    is_disabled: bool,
}

impl RetryPolicy {
    /// No retries: used where a time-out does not affect a grade, as in mutation testing.
    pub fn never() -> Self {
        Self {
            is_disabled: true,
            ..Self::default()
        }
    }

    /// Calls `run` beside other runs and then, while load may explain a time-out, again alone.
    pub fn run_with_retries<T>(
        &self,
        scheduler: &Scheduler,
        limits: &Limits,
        mut run: impl FnMut() -> Result<(RunOutcome, T)>,
    ) -> Result<(RunOutcome, T)> {
        let (mut outcome, mut value) = scheduler.sandbox.run_shared(&mut run)?;
        if !may_be_due_to_load(&outcome, limits) {
            if outcome.succeeded() && outcome.cpu > limits.time / 2 {
                self.mark_borderline();
            }
            return Ok((outcome, value));
        }
        let load_affects_results = &scheduler.load_affects_results;
        for _ in 0..self.retries(limits, load_affects_results.load(Ordering::Relaxed)) {
            (outcome, value) = scheduler.sandbox.run_exclusive(&mut run)?;
            if !may_be_due_to_load(&outcome, limits) {
                load_affects_results.store(true, Ordering::Relaxed);
                self.mark_borderline();
                return Ok((outcome, value));
            }
        }
        self.confirmed_timeouts.fetch_add(1, Ordering::Relaxed);
        Ok((outcome, value))
    }

    fn retries(&self, limits: &Limits, load_affects_results: bool) -> u32 {
        if self.is_disabled {
            0
        } else if self.confirmed_timeouts.load(Ordering::Relaxed) >= MAX_CONFIRMED_TIMEOUTS {
            u32::from(load_affects_results)
        } else if self.is_borderline.load(Ordering::Relaxed) {
            (BORDERLINE_RETRY_TIME.div_duration_f64(limits.time) as u32).clamp(2, MAX_RETRIES)
        } else {
            1
        }
    }

    fn mark_borderline(&self) {
        self.is_borderline.store(true, Ordering::Relaxed);
        self.confirmed_timeouts.store(0, Ordering::Relaxed);
    }
}

fn may_be_due_to_load(outcome: &RunOutcome, limits: &Limits) -> bool {
    match outcome.exit_reason {
        // The kernel sends SIGKILL when the machine as a whole is short of memory.
        ExitReason::Exceeded(Limit::Cpu) | ExitReason::Signalled(libc::SIGKILL) => true,
        ExitReason::Exceeded(Limit::Wall) => {
            outcome.waited_for_cpu || outcome.cpu > limits.time / 4
        }
        _ => false,
    }
}

/// Whether the run came so near a limit that another might end differently.
pub fn is_near_a_limit(outcome: &RunOutcome, limits: &Limits) -> bool {
    // Memory is sampled, so a peak from 90% to 102% of the limit may fall on either side of it.
    let (low, high) = (limits.memory / 10 * 9, limits.memory / 100 * 102);
    may_be_due_to_load(outcome, limits)
        || (low < outcome.memory && outcome.memory < high)
        || outcome.cpu > limits.time.mul_f64(NEAR_TIME_LIMIT)
        || outcome.wall > limits.wall_time() / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_near_the_limit_earns_more_retries_and_confirmed_timeouts_end_them() {
        let policy = RetryPolicy::default();
        let limits = Limits {
            time: Duration::from_millis(500),
            ..Limits::default()
        };
        assert_eq!(policy.retries(&limits, false), 1);
        policy
            .confirmed_timeouts
            .store(MAX_CONFIRMED_TIMEOUTS, Ordering::Relaxed);
        assert_eq!(policy.retries(&limits, false), 0);
        assert_eq!(policy.retries(&limits, true), 1);
        policy.mark_borderline();
        assert_eq!(policy.retries(&limits, false), 6);
    }
}
