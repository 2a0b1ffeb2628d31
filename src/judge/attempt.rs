//! Everything that describes one run of a program on one test, whatever the kind of task.

use anyhow::Result;

use super::case::Case;
use super::failure::{Failure, has_uncaught_exception};
use crate::build::Program;
use crate::model::{Limits, MIB};
use crate::problem::Problem;
use crate::results::ExitStatus;
use crate::sandbox::{ExitReason, Input, Job, Output, RunOutcome, Runner, Running};

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub case: &'a Case<'a>,
    pub limits: Limits,
    pub status: ExpectedStatus,
    pub detail: Detail,
    /// False from the second pass of a multi-pass task, when the checker's folder must be kept.
    pub is_first_pass: bool,
}

/// The exit status with which the program must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpectedStatus {
    /// 0, and any other is a run-time error.
    Success,
    /// The one that the test names, and any other is a wrong answer.
    Stated(u8),
    /// The reference is running to show which it is.
    Any,
}

/// How much of a run is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Short excerpts, and only for a failure.
    Brief,
    /// Excerpts whatever the verdict, all of standard error, and a transcript of an interaction.
    Full,
}

impl<'a> Attempt<'a> {
    /// An attempt under the test's limits, adjusted for the program's language.
    pub fn new(problem: &'a Problem, program: &'a Program, case: &'a Case<'a>) -> Result<Self> {
        let effects = &case.test.effects;
        let mut limits = case.test.limits(problem.rules.limits);
        limits.time = program.toolchain.language.time_allowed(limits.time);
        // A right output must fit, even with more white space than the answer has.
        for expected in case.answer.iter().chain(effects.contents()) {
            limits.output = limits.output.max(2 * expected.size()?);
        }
        let status = effects.exit_status()?;
        Ok(Self {
            problem,
            program,
            case,
            limits,
            status: status.map_or(ExpectedStatus::Success, ExpectedStatus::Stated),
            detail: Detail::Brief,
            is_first_pass: true,
        })
    }

    /// The sandbox job that runs the program with the test's arguments.
    pub fn job(&self, runner: &Runner, input: Input<'a>, output: Output<'a>) -> Job<'a> {
        let args = &self.case.test.args;
        self.program
            .job(runner.folder(), args, self.limits, input, output)
    }

    /// Starts the job, and keeps all of standard error if the test compares that.
    pub fn start<'r>(
        &self,
        runner: &'r mut Runner,
        input: Input<'a>,
        output: Output<'a>,
    ) -> Result<Running<'r>> {
        let mut running = runner.start(self.job(runner, input, output))?;
        if self.case.test.effects.stderr.is_some() {
            running.keep_stderr(self.limits.output);
        }
        Ok(running)
    }

    /// Whether the run ended as the test expects.
    pub fn ended_well(&self, outcome: &RunOutcome) -> bool {
        match self.status {
            ExpectedStatus::Success => outcome.succeeded(),
            ExpectedStatus::Stated(status) => outcome.shell_status() == Some(status.into()),
            ExpectedStatus::Any => matches!(outcome.exit_reason, ExitReason::Exited(_)),
        }
    }

    /// How the run failed, unless it ended well. An error is a fault of the grader or the machine.
    pub fn failure(&self, outcome: &RunOutcome) -> Result<Option<Failure>> {
        if self.ended_well(outcome) {
            return Ok(None);
        }
        let failure = Failure::of(outcome, self.program, &self.limits)?;
        let wrong_status = |expected: u8, actual, exception| {
            let expected = expected.into();
            Failure::WrongStatus(ExitStatus { expected, actual }, exception)
        };
        Ok(match (self.status, failure) {
            (ExpectedStatus::Stated(expected), None) => Some(wrong_status(expected, 0, None)),
            (ExpectedStatus::Stated(expected), Some(Failure::ExitStatus(actual, exception))) => {
                // Otherwise standard error holds only the program's own message.
                let has_crashed = has_uncaught_exception(outcome, self.program);
                Some(wrong_status(
                    expected,
                    actual,
                    exception.filter(|_| has_crashed),
                ))
            }
            (_, failure) => failure,
        })
    }

    /// How many bytes at the start of the output are kept.
    pub fn kept_output_bytes(&self) -> usize {
        match self.detail {
            Detail::Brief => 64 << 10,
            Detail::Full => 64 * MIB as usize,
        }
    }
}
