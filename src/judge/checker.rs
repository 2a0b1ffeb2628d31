//! Runs the setter's checker or interactor, and reads its verdict.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::case::Case;
use super::context::Judge;
use super::failure::{Failure, has_uncaught_exception};
use super::scheduler::Worker;
use crate::build::Program;
use crate::check::protocol::{self, CheckerResult, FEEDBACK, OUTPUT, Reply, Role};
use crate::model::{Limits, MIB};
use crate::problem::{Problem, Protocol, SetterProgram};
use crate::sandbox::{ExitReason, Input, Job, Output, RunOutcome, Runner, Running, open_untrusted};
use crate::text::escape_invalid;

/// A checker gets these limits, or twice the problem's time limit if that is longer, unless its
/// package sets others.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 2048 * MIB,
    output: 256 * MIB,
};
/// How much is read of a checker's standard output, and of each of its feedback files.
const MAX_STDOUT_BYTES: u64 = 4096;
const MAX_FEEDBACK_BYTES: u64 = 1 << 16;

/// A checker or interactor that has been built.
pub struct Checker {
    pub protocol: Protocol,
    program: Program,
    role: Role,
    limits: Limits,
}

impl Checker {
    pub fn build(
        judge: &Judge,
        worker: &mut Worker,
        problem: &Problem,
        role: Role,
        spec: &SetterProgram,
    ) -> Result<Self> {
        let mut limits = LIMITS;
        if let Some(stated) = problem.rules.checker_limits {
            (limits.time, limits.memory) = (stated.time, stated.memory);
        } else if problem.derived_time.is_none() {
            limits.time = limits.time.max(problem.rules.limits.time * 2);
        }
        let program = judge.setter_program(worker, role.name_in(spec.protocol), &spec.source)?;
        Ok(Self {
            protocol: spec.protocol,
            program,
            role,
            limits,
        })
    }

    /// Builds the checkers of the problem's task.
    pub fn build_all(judge: &Judge, worker: &mut Worker, problem: &Problem) -> Result<Vec<Self>> {
        let build = |spec| Self::build(judge, worker, problem, Role::Checker, spec);
        problem.rules.task.checkers().iter().map(build).collect()
    }

    pub fn job<'a>(
        &'a self,
        folder: &Path,
        case: &Case<'_>,
        input: Input<'a>,
        output: Output<'a>,
    ) -> Job<'a> {
        let files = self.role.arguments(self.protocol, case.answer.is_some());
        // The paths are absolute, since a `run` script may change its working folder.
        let path_of = |name| folder.join(name).to_string_lossy().into_owned();
        let mut args: Vec<_> = files.iter().map(path_of).collect();
        // A testlib interactor would take the name of a group for that of a report file.
        if (self.role, self.protocol) != (Role::Interactor, Protocol::Testlib) {
            args.extend_from_slice(&case.test.checker_args);
        }
        let mut job = self.program.job(folder, &args, self.limits, input, output);
        job.wall_time = self.limits.time + Duration::from_secs(2);
        job
    }

    /// As [`Self::result`], but there is none if the grader stopped it, even if it exited just then.
    pub fn result_unless_stopped(
        &self,
        outcome: &RunOutcome,
        stdout: &str,
        folder: &Path,
    ) -> Result<Option<CheckerResult>> {
        if outcome.exit_reason == ExitReason::Stopped {
            return Ok(None);
        }
        self.result(outcome, stdout, folder).map(Some)
    }

    /// Waits for a started checker. Returns how it ended and the start of its standard output.
    pub fn wait(mut running: Running<'_>) -> Result<(RunOutcome, String)> {
        let mut stdout = Vec::new();
        running
            .by_ref()
            .take(MAX_STDOUT_BYTES)
            .read_to_end(&mut stdout)?;
        Ok((running.finish()?, escape_invalid(&stdout)))
    }

    /// Reads the verdict of a finished run. A crash, or a reply outside the protocol, is an error.
    pub fn result(
        &self,
        outcome: &RunOutcome,
        stdout: &str,
        folder: &Path,
    ) -> Result<CheckerResult> {
        let role = self.role.name_in(self.protocol);
        // Interpreters exit with 1 on an uncaught exception, and with 1 or 2 if they cannot start.
        let has_crashed =
            |status| matches!(status, 1 | 2) && has_uncaught_exception(outcome, &self.program);
        let status = match outcome.exit_reason {
            ExitReason::Exited(status) if !has_crashed(status) => status,
            _ => {
                let failure = Failure::of(outcome, &self.program, &self.limits);
                let failure = failure.with_context(|| format!("the {role} failed"))?;
                let cause = failure.as_ref().map(Failure::to_string).unwrap_or_default();
                bail!("the {role} failed: {cause}");
            }
        };
        let reply = Reply {
            status,
            stdout,
            stderr: &self.program.readable_errors(&outcome.stderr),
            feedback: &|name| read_feedback(&folder.join(FEEDBACK).join(name)),
        };
        protocol::interpret(self.protocol, &reply)
            .map_err(|violation| anyhow!("the {role} {violation}"))
    }
}

/// Judges the output in the runner's folder. The first checker without full credit decides.
pub fn run_checkers(
    checkers: &[Checker],
    runner: &mut Runner,
    case: &Case<'_>,
) -> Result<CheckerResult> {
    let mut result = CheckerResult::ACCEPTED;
    for checker in checkers {
        let output = open_untrusted(&runner.folder().join(OUTPUT))?;
        let mut output = output.context("the output is gone")?;
        let input = match checker.protocol {
            Protocol::Kattis => Input::Bytes(&mut output),
            _ => Input::Empty,
        };
        let job = checker.job(runner.folder(), case, input, Output::Stream);
        let (outcome, stdout) = Checker::wait(runner.start(job)?)?;
        result = checker.result(&outcome, &stdout, runner.folder())?;
        if !result.has_full_credit() {
            break;
        }
    }
    Ok(result)
}

fn read_feedback(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = open_untrusted(path).ok()??;
    file.take(MAX_FEEDBACK_BYTES).read_to_end(&mut bytes).ok()?;
    Some(escape_invalid(&bytes))
}
