//! Runs a problem's validators on an input.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::build::Program;
use crate::cache::Key;
use crate::check::protocol::valid_status;
use crate::judge::{Failure, SETTER_LIMITS, TestData, Worker, open_input};
use crate::model::{Data, Limits, MIB};
use crate::problem::{Protocol, SetterProgram, Test};
use crate::sandbox::{ExitReason, Input, Output, RunOutcome};

/// An uncaught exception is a common way to reject an input, but no input can cause these.
const VALIDATOR_BUGS: [&str; 4] = [
    "ModuleNotFoundError:",
    "ImportError:",
    "NameError:",
    "NoClassDefFoundError:",
];

/// Returns the reason if any validator rejects `input`. `test` gives the validators' arguments.
/// An error means that a validator is broken.
pub fn validate(
    data: &TestData<'_>,
    worker: &mut Worker,
    test: &Test,
    input: &Data,
) -> Result<Option<String>> {
    for index in 0..data.problem.authoring.validators.len() {
        if let Some(reason) = run_validator(data, worker, index, test, input)? {
            return Ok(Some(reason));
        }
    }
    Ok(None)
}

/// As [`validate`], for a stored test and one validator. The cache remembers the valid inputs.
pub fn validate_cached(
    data: &TestData<'_>,
    worker: &mut Worker,
    index: usize,
    test: &Test,
    input: &Data,
) -> Result<Option<String>> {
    if test.skips_validation {
        return Ok(None);
    }
    let TestData { judge, problem, .. } = data;
    let SetterProgram { source, protocol } = &problem.authoring.validators[index];
    let program = judge.setter_program(worker, "validator", source)?;
    let digest = Key::of_stream(open_input(problem, input)?)?;
    let call = ("valid", protocol, test.args_for_validator(index));
    let key = Key::builder().value((program.key, digest, call)).finish();
    judge.check_cached(key, || run_validator(data, worker, index, test, input))
}

fn run_validator(
    data: &TestData<'_>,
    worker: &mut Worker,
    index: usize,
    test: &Test,
    input: &Data,
) -> Result<Option<String>> {
    let TestData { judge, problem, .. } = data;
    let SetterProgram { source, protocol } = &problem.authoring.validators[index];
    let program = judge.setter_program(worker, "validator", source)?;
    let time = Duration::from_secs((10 + 5 * input.size()? / MIB).min(60));
    let limits = Limits {
        time,
        ..SETTER_LIMITS
    };
    let runner = &mut worker.runner;
    for args in test.args_for_validator(index) {
        let mut args = args.to_vec();
        if *protocol == Protocol::Cms {
            args.insert(0, "/dev/stdin".into());
        }
        runner.clean()?;
        let mut reader = open_input(problem, input)?;
        let input = Input::Bytes(&mut reader);
        let job = program.job(
            runner.folder(),
            &args,
            limits,
            input,
            Output::MergedIntoStderr,
        );
        let run = || anyhow::Ok(runner.start(job)?.finish()?);
        let outcome = judge.scheduler.sandbox.run_shared(run)?;
        if outcome.exit_reason != ExitReason::Exited(valid_status(*protocol)) {
            let reason = rejection_reason(&outcome, &program, &limits).map(Some);
            return reason.with_context(|| format!("the validator {} failed", source.label));
        }
    }
    Ok(None)
}

/// Why a validator did not accept an input. An error if it broke rather than rejected it.
fn rejection_reason(outcome: &RunOutcome, program: &Program, limits: &Limits) -> Result<String> {
    let Some(failure) = Failure::of(outcome, program, limits)? else {
        return Ok("the validator ended with status 0, \
                   and under the Kattis protocol only 42 means valid"
            .into());
    };
    // A shell exits with 126 or 127 if it cannot start a command. A failed `assert` aborts.
    let is_rejection = match failure {
        Failure::ExitStatus(status, _) => !matches!(status, 126 | 127),
        Failure::Signal(signal, _) => signal == libc::SIGABRT,
        _ => false,
    };
    let is_bug = |text: &str| VALIDATOR_BUGS.iter().any(|name| text.contains(name));
    match failure.exception() {
        Some(exception) if is_rejection && !is_bug(&exception.text) => Ok(exception.to_string()),
        None if is_rejection => Ok(format!("the validator ended with {failure}")),
        _ => bail!("{failure}"),
    }
}
