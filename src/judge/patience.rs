//! Keeps verdicts from depending on load: a run that may have been slowed by others is run again alone.

use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;

use super::Judge;
use crate::model::Limits;
use crate::sandbox::{Ending, Limit, Outcome};

/// A program that has run out of time alone this often is slow, and its further time-outs stand at once.
/// Otherwise one endless loop would have the whole machine to itself for every test.
const CONFIRMATIONS: u32 = 2;

/// How often one program's time-outs were confirmed.
#[derive(Default)]
pub struct Patience(AtomicU32);

impl Patience {
    /// For runs whose time-outs grade nobody.
    pub fn spent() -> Self {
        Self(AtomicU32::new(CONFIRMATIONS))
    }
}

impl Judge {
    pub(super) fn patiently<T>(
        &self,
        patience: &Patience,
        limits: &Limits,
        mut run: impl FnMut() -> Result<(Outcome, T)>,
    ) -> Result<(Outcome, T)> {
        let first = self.sandbox.take_turn(false, &mut run)?;
        let is_known_slow =
            patience.0.load(Ordering::Relaxed) >= CONFIRMATIONS && !self.load_has_mattered.load(Ordering::Relaxed);
        if !is_doubtful(&first.0, limits) || is_known_slow {
            return Ok(first);
        }
        let second = self.sandbox.take_turn(true, run)?;
        if is_doubtful(&second.0, limits) {
            patience.0.fetch_add(1, Ordering::Relaxed);
        } else {
            self.load_has_mattered.store(true, Ordering::Relaxed);
        }
        Ok(second)
    }
}

fn is_doubtful(outcome: &Outcome, limits: &Limits) -> bool {
    match outcome.ending {
        // The kernel kills when the machine as a whole is short of memory.
        Ending::Exceeded(Limit::Cpu) | Ending::Signalled(libc::SIGKILL) => true,
        Ending::Exceeded(Limit::Wall) => outcome.starved || outcome.cpu > limits.time / 4,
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
