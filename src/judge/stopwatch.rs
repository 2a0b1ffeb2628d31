//! Times a solution past the problem's time limit.

use std::io;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::attempt::Attempt;
use super::{Detail, Judge, Prepared, Worker};
use crate::model::Source;
use crate::sandbox::{ExitReason, Limit};

impl Judge {
    /// Its CPU time on one test, or `None` if that is over `longer`. Both are before any `time_multiplier`.
    pub fn time_solution(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        source: &Source,
        test: usize,
        longer: Duration,
    ) -> Result<Option<Duration>> {
        let blueprint = self.plan_solution(prepared.problem, source);
        let built =
            blueprint.and_then(|blueprint| self.builder.build(&blueprint, &mut worker.runner));
        let program = built.map_err(|error| anyhow!("{}", error.message()))?;
        let (case, jury) = (
            self.case(worker, prepared, test)?,
            self.jury(worker, prepared.problem)?,
        );
        let multiplier = program.toolchain.language.time_multiplier.unwrap_or(1.0);
        let mut attempt = Attempt::new(prepared, &program, &case, Detail::Brief)?;
        attempt.limits.time = longer.mul_f64(multiplier);
        let outcome = self.sandbox.take_turn(false, || match &jury {
            Some(jury) => self
                .run_before_jury(worker, attempt, jury)
                .map(|(outcome, _)| outcome),
            None => attempt
                .run(&mut worker.runner, |output| {
                    io::copy(output, &mut io::sink())
                })
                .map(|(outcome, _)| outcome),
        })?;
        let is_over = matches!(
            outcome.exit_reason,
            ExitReason::Exceeded(Limit::Cpu | Limit::Wall)
        );
        Ok((!is_over).then(|| outcome.cpu.div_f64(multiplier)))
    }
}
