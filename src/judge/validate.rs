//! Asks a problem's validators whether an input is valid.

use anyhow::{Context, Result, bail};

use super::make::SETTER_LIMITS;
use super::{Judge, Prepared, Worker, crash};
use crate::build::Program;
use crate::check::protocol::valid_status;
use crate::model::{Data, Verdict};
use crate::problem::{Jury, Protocol, Test};
use crate::sandbox::{Ending, Outcome};
use crate::text::{escape_invalid, one_line, shorten};

/// Any other exception is a common way to reject an input, but no input causes these.
const OWN_FAULTS: [&str; 4] = ["ModuleNotFoundError:", "ImportError:", "NameError:", "NoClassDefFoundError:"];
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
        let indexes = 0..prepared.problem.validators.len();
        indexes
            .filter_map(|index| self.ask_validator(worker, prepared, index, test, input).transpose())
            .next()
            .transpose()
    }

    fn ask_validator(
        &self,
        worker: &mut Worker,
        prepared: &Prepared<'_>,
        index: usize,
        test: &Test,
        input: &Data,
    ) -> Result<Option<String>> {
        let Jury { source, protocol } = &prepared.problem.validators[index];
        let program = self.setter_program(worker, "validator", source)?;
        for args in test.args_for_validator(index) {
            let path = (*protocol == Protocol::Cms).then(|| INPUT_PATH.to_owned());
            let args: Vec<_> = path.into_iter().chain(args.iter().cloned()).collect();
            let (outcome, printed) =
                self.run_setter_program(worker, &program, &args, &mut prepared.read_input(input)?)?;
            if outcome.ending != Ending::Exited(valid_status(*protocol)) {
                let reason = rejection(&outcome, &program, &printed);
                return reason.map(Some).with_context(|| format!("the validator {} failed", source.label));
            }
        }
        Ok(None)
    }
}

/// Why a validator that did not accept an input rejected it. An error if it broke instead.
fn rejection(outcome: &Outcome, program: &Program, printed: &Data) -> Result<String> {
    let Some((verdict, cause)) = crash::failure(outcome, program, &SETTER_LIMITS)? else {
        return Ok("the validator ended with status 0, and under the Kattis protocol only 42 means valid".into());
    };
    // A shell ends with 126 or 127 when it cannot start a command. A failed `assert` aborts.
    let is_rejection = matches!(outcome.ending, Ending::Exited(..126 | 128..) | Ending::Signalled(libc::SIGABRT));
    if !is_rejection || verdict != Verdict::Re || OWN_FAULTS.iter().any(|fault| cause.contains(fault)) {
        bail!(cause);
    }
    if let Some((_, said)) = cause.split_once(": ").filter(|_| matches!(outcome.ending, Ending::Exited(_))) {
        return Ok(said.into());
    }
    let printed = escape_invalid(&printed.head(4096)?);
    let last_line = printed.lines().map(str::trim).rfind(|line| !line.is_empty());
    Ok(last_line.map_or(format!("the validator ended with {cause}"), |line| shorten(&one_line(line), 200)))
}
