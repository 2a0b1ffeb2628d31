//! Single runs outside grading: for `show`, `stress`, mutation testing, sanitizers and timing.
//! They never use the result cache.

use std::time::Duration;

use anyhow::Result;

use super::attempt::{Attempt, Detail};
use super::case::Case;
use super::case_result::{CaseRun, evaluate_or_start_plainly, run_attempt};
use super::evaluator;
use super::retry::RetryPolicy;
use super::scheduler::Worker;
use super::test_data::TestData;
use super::unit::program_for;
use crate::build::Program;
use crate::sandbox::{ExitReason, Limit};

/// A sanitizer's bookkeeping takes several times the program's own memory.
const SANITIZER_MEMORY_FACTOR: u64 = 4;
/// A sanitizer needs this long to start and to read the debug information.
const SANITIZER_EXTRA_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunMode {
    /// The limits and retries of grading.
    Normal,
    /// As `Normal`, and records everything that can be shown of the run.
    Detailed,
    /// This multiple of the time limit, and no retries.
    ScaledTime(f64),
    /// At most this time limit, and no retries.
    ShortTime(Duration),
    /// More time and memory for a program that was built with sanitizers, and no retries.
    Sanitized,
}

/// An error is a fault of the problem, the machine or the grader.
pub fn run_case(
    data: &TestData<'_>,
    worker: &mut Worker,
    program: &Program,
    case: &Case<'_>,
    mode: RunMode,
) -> Result<CaseRun> {
    let mut attempt = Attempt::new(data.problem, program, case)?;
    let limits = &mut attempt.limits;
    let mut retries = RetryPolicy::never();
    match mode {
        RunMode::Normal | RunMode::Detailed => retries = RetryPolicy::default(),
        RunMode::ScaledTime(factor) => limits.time = limits.time.mul_f64(factor),
        RunMode::ShortTime(time) => {
            let allowed = program.toolchain.language.time_allowed(time);
            limits.time = limits.time.min(allowed);
        }
        RunMode::Sanitized => {
            limits.time += SANITIZER_EXTRA_TIME;
            limits.memory = limits.memory.saturating_mul(SANITIZER_MEMORY_FACTOR);
        }
    }
    // The transcript is all that there is to show of an interactive program's output.
    let needs_transcript = data.problem.rules.task.is_interactive();
    if needs_transcript || matches!(mode, RunMode::Detailed | RunMode::Sanitized) {
        attempt.detail = Detail::Full;
    }
    run_attempt(data.judge, worker, attempt, &retries)
}

/// The program's CPU time on one test, or `None` if that is over `limit`, which replaces the
/// problem's. Both times are before the language's `time_multiplier` is applied.
pub fn measure_time(
    data: &TestData<'_>,
    worker: &mut Worker,
    program: &Program,
    test: usize,
    limit: Duration,
) -> Result<Option<Duration>> {
    let case = data.case(worker, test)?;
    let evaluator = evaluator::for_test(data.judge, worker, data.problem, case.test)?;
    let program = &program_for(data.judge, worker, data.problem, program, case.test)?;
    let multiplier = program.toolchain.language.time_multiplier.unwrap_or(1.0);
    let mut attempt = Attempt::new(data.problem, program, &case)?;
    attempt.limits.time = limit.mul_f64(multiplier);
    let sandbox = &data.judge.scheduler.sandbox;
    let (outcome, _) =
        sandbox.run_shared(|| evaluate_or_start_plainly(&*evaluator, worker, attempt))?;
    Ok(match outcome.exit_reason {
        ExitReason::Exceeded(Limit::Cpu | Limit::Wall) => None,
        _ => Some(outcome.cpu.div_f64(multiplier)),
    })
}
