//! Runs that grade nobody: a search's, a mutant's or a sanitizer's.

use std::time::Duration;

use anyhow::Result;

use super::attempt::Attempt;
use super::patience::Patience;
use super::{Case, Detail, Judge, Judged, Prepared, Worker};
use crate::build::Program;

/// A sanitizer's bookkeeping takes several times the program's own memory.
const SANITIZER_COST: u32 = 4;
/// For the sanitizer's own start, and its reading of the debug information.
const SANITIZER_START: Duration = Duration::from_secs(2);

/// Under which limits. Only `Graded` confirms a time-out by a second run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terms {
    Graded,
    /// This multiple of the time limit.
    Timed(f64),
    Sanitized,
}

impl Judge {
    /// Also gives the start of the output. Our own failure is an error.
    pub fn try_case(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        program: &Program,
        case: &Case<'_>,
        terms: Terms,
    ) -> Result<(Judged, Vec<u8>)> {
        let wants_all =
            terms == Terms::Sanitized || prepared.problem.rules.task.interactor().is_some();
        let mut attempt = Attempt::new(
            prepared,
            program,
            case,
            if wants_all {
                Detail::Full
            } else {
                Detail::Brief
            },
        )?;
        let limits = &mut attempt.limits;
        match terms {
            Terms::Graded => {}
            Terms::Timed(multiple) => limits.time = limits.time.mul_f64(multiple),
            Terms::Sanitized => {
                limits.time += SANITIZER_START;
                limits.memory = limits.memory.saturating_mul(SANITIZER_COST.into());
            }
        }
        let patience = if terms == Terms::Graded {
            Patience::default()
        } else {
            Patience::spent()
        };
        self.judge_keeping_output(worker, attempt, &patience)
    }
}
