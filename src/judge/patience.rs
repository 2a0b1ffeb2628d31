//! Keeps verdicts from depending on load: a run that may have been slowed by others is run again alone.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::Judge;
use crate::model::Limits;
use crate::sandbox::{ExitReason, Limit, Outcome};

/// A program that has run out of time alone this often is slow, and its further time-outs stand at once.
/// Otherwise one endless loop would have the whole machine to itself for every test.
const CONFIRMATIONS: u32 = 2;

/// A program that is known to be near its limit gets further tries alone for about this long, and at least two.
/// Load from outside the grader comes in bursts.
const TIME_FOR_TRIES: Duration = Duration::from_secs(3);
const MAX_TRIES: u32 = 20;

/// What is known of one program's speed.
#[derive(Default)]
pub struct Patience {
    /// Time-outs confirmed since it last passed close to the limit.
    confirmed: AtomicU32,
    is_borderline: AtomicBool,
    is_spent: bool,
}

impl Patience {
    /// For runs whose time-outs grade nobody.
    pub fn spent() -> Self {
        Self {
            is_spent: true,
            ..Self::default()
        }
    }

    fn tries_alone(&self, limits: &Limits, load_has_mattered: bool) -> u32 {
        match (
            self.confirmed.load(Ordering::Relaxed) < CONFIRMATIONS,
            self.is_borderline.load(Ordering::Relaxed),
        ) {
            _ if self.is_spent => 0,
            (true, true) => {
                (TIME_FOR_TRIES.div_duration_f64(limits.time) as u32).clamp(2, MAX_TRIES)
            }
            (true, false) => 1,
            (false, _) => u32::from(load_has_mattered),
        }
    }

    fn note_close_pass(&self) {
        self.is_borderline.store(true, Ordering::Relaxed);
        self.confirmed.store(0, Ordering::Relaxed);
    }
}

impl Judge {
    pub(super) fn patiently<T>(
        &self,
        patience: &Patience,
        limits: &Limits,
        mut run: impl FnMut() -> Result<(Outcome, T)>,
    ) -> Result<(Outcome, T)> {
        let mut last = self.sandbox.take_turn(false, &mut run)?;
        if !is_doubtful(&last.0, limits) {
            if last.0.succeeded() && last.0.cpu > limits.time / 2 {
                patience.note_close_pass();
            }
            return Ok(last);
        }
        for _ in 0..patience.tries_alone(limits, self.load_has_mattered.load(Ordering::Relaxed)) {
            last = self.sandbox.take_turn(true, &mut run)?;
            if !is_doubtful(&last.0, limits) {
                self.load_has_mattered.store(true, Ordering::Relaxed);
                patience.note_close_pass();
                return Ok(last);
            }
        }
        patience.confirmed.fetch_add(1, Ordering::Relaxed);
        Ok(last)
    }
}

fn is_doubtful(outcome: &Outcome, limits: &Limits) -> bool {
    match outcome.exit_reason {
        // The kernel kills when the machine as a whole is short of memory.
        ExitReason::Exceeded(Limit::Cpu) | ExitReason::Signalled(libc::SIGKILL) => true,
        ExitReason::Exceeded(Limit::Wall) => {
            outcome.waited_for_cpu || outcome.cpu > limits.time / 4
        }
        _ => false,
    }
}

/// Whether another run might well end otherwise, so that this one's result must not be reused.
pub fn is_timing_sensitive(outcome: &Outcome, limits: &Limits) -> bool {
    is_doubtful(outcome, limits)
        || (outcome.memory > limits.memory / 10 * 9 && outcome.memory < limits.memory / 100 * 102)
        || outcome.cpu > limits.time.mul_f64(NEAR_LIMIT)
        || outcome.wall > limits.wall_time() / 2
}

pub const NEAR_LIMIT: f64 = 0.8;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_close_pass_earns_more_tries_and_confirmed_time_outs_end_them() {
        let (patience, limits) = (
            Patience::default(),
            Limits {
                time: Duration::from_millis(500),
                ..Limits::default()
            },
        );
        assert_eq!(patience.tries_alone(&limits, false), 1);
        patience.confirmed.store(CONFIRMATIONS, Ordering::Relaxed);
        assert_eq!(
            [false, true].map(|load| patience.tries_alone(&limits, load)),
            [0, 1]
        );
        patience.note_close_pass();
        assert_eq!(patience.tries_alone(&limits, false), 6);
    }
}
