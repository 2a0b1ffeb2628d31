//! Asks a problem's validators whether an input is valid.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::make::SETTER_LIMITS;
use super::{Judge, Prepared, Worker, crash};
use crate::build::Program;
use crate::cache::{EntryKind, Key};
use crate::check::protocol::valid_status;
use crate::model::{Data, Limits, MIB};
use crate::problem::{Protocol, SetterProgram, Test};
use crate::results::Verdict;
use crate::sandbox::{ExitReason, Input, Outcome, Output};

/// Any other exception is a common way to reject an input, but no input causes these.
const OWN_FAULTS: [&str; 4] = [
    "ModuleNotFoundError:",
    "ImportError:",
    "NameError:",
    "NoClassDefFoundError:",
];
const INPUT_PATH: &str = "/dev/stdin";

impl Judge {
    /// `Some` with the reason if `input` is invalid. An error means that a validator is broken.
    /// `test` gives the validators' arguments.
    pub fn validate(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        test: &Test,
        input: &Data,
    ) -> Result<Option<String>> {
        let ask = |index| {
            self.ask_validator(worker, prepared, index, test, input)
                .transpose()
        };
        (0..prepared.problem.authoring.validators.len())
            .find_map(ask)
            .transpose()
    }

    /// As [`Self::validate`], by the validator with this index alone. The cache remembers the valid inputs.
    pub fn validate_test(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        index: usize,
        test: &Test,
        input: &Data,
    ) -> Result<Option<String>> {
        let SetterProgram { source, protocol } = &prepared.problem.authoring.validators[index];
        let program = self.setter_program(worker, "validator", source)?;
        let key = Key::builder()
            .key(program.key)
            .key(Key::of_stream(prepared.read_input(input)?)?);
        let key = key
            .value(("valid", protocol, test.args_for_validator(index)))
            .finish();
        if self.options.reuse_results && self.cache.open(EntryKind::Output, key).is_some() {
            return Ok(None);
        }
        let reason = self.ask_validator(worker, prepared, index, test, input)?;
        if reason.is_none() {
            self.cache.store_text(EntryKind::Output, key, "");
        }
        Ok(reason)
    }

    fn ask_validator(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        index: usize,
        test: &Test,
        input: &Data,
    ) -> Result<Option<String>> {
        let SetterProgram { source, protocol } = &prepared.problem.authoring.validators[index];
        let program = self.setter_program(worker, "validator", source)?;
        let limits = Limits {
            time: Duration::from_secs((10 + 5 * input.size()? / MIB).min(60)),
            ..SETTER_LIMITS
        };
        let runner = &mut worker.runner;
        for args in test.args_for_validator(index) {
            let path = (*protocol == Protocol::Cms).then(|| INPUT_PATH.to_owned());
            let args: Vec<_> = path.into_iter().chain(args.iter().cloned()).collect();
            runner.clean()?;
            let mut input = prepared.read_input(input)?;
            let job = program.job(
                runner.folder(),
                &args,
                limits,
                Input::Bytes(&mut input),
                Output::WithErrors,
            );
            let outcome = self
                .sandbox
                .take_turn(false, || anyhow::Ok(runner.start(job)?.finish()?))?;
            if outcome.exit_reason != ExitReason::Exited(valid_status(*protocol)) {
                let reason = rejection(&outcome, &program, &limits);
                return reason
                    .map(Some)
                    .with_context(|| format!("the validator {} failed", source.label));
            }
        }
        Ok(None)
    }
}

/// Why a validator that did not accept an input rejected it. An error if it broke instead.
fn rejection(outcome: &Outcome, program: &Program, limits: &Limits) -> Result<String> {
    let Some((verdict, cause)) = crash::failure(outcome, program, limits)? else {
        return Ok(
            "the validator ended with status 0, and under the Kattis protocol only 42 means valid"
                .into(),
        );
    };
    // A shell ends with 126 or 127 when it cannot start a command. A failed `assert` aborts.
    let is_rejection = matches!(outcome.exit_reason, ExitReason::Exited(..126 | 128..) | ExitReason::Signalled(libc::SIGABRT));
    if !is_rejection
        || verdict != Verdict::Re
        || OWN_FAULTS.iter().any(|fault| cause.contains(fault))
    {
        bail!(cause);
    }
    let end_of_status = if matches!(outcome.exit_reason, ExitReason::Exited(_)) {
        ": "
    } else {
        "): "
    };
    Ok(cause
        .split_once(end_of_status)
        .map_or(format!("the validator ended with {cause}"), |(_, said)| {
            said.into()
        }))
}
