//! The `Evaluator` trait that every kind of task implements, and what an evaluation returns.

use anyhow::{Result, ensure};

use crate::check::protocol::CheckerResult;
use crate::judge::attempt::Attempt;
use crate::judge::checker_folder::{self, NEXT_PASS};
use crate::judge::scheduler::Worker;
use crate::model::Data;
use crate::results::{Difference, Evidence, Verdict};
use crate::sandbox::{RunOutcome, Runner, Scratch};

/// An error from either method is a fault of the problem, the machine or the grader, never of
/// the program. Both may be called again for the same attempt, after a time-out.
pub trait Evaluator {
    /// Runs the program. Returns how it ended and how its output was judged. The caller turns a
    /// crash or an exceeded limit into the verdict.
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)>;

    /// Runs the reference. Returns how it ended and the answer that it gave.
    fn record_answer(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        scratch: &Scratch,
    ) -> Result<(RunOutcome, Data)>;
}

/// How a program's output was judged.
pub struct Assessment {
    pub result: CheckerResult,
    /// The result holds however the program ended, as when an interactor rejected it first.
    pub overrides_exit_reason: bool,
    /// The start of the output.
    pub output_head: Vec<u8>,
    pub difference: Option<Difference>,
    /// The looser settings under which a rejected output would be accepted.
    pub accepted_by: Vec<Box<str>>,
    /// A framework has reported that the test did not run.
    pub was_skipped: bool,
    /// What only the evaluator can show. The caller adds the input and standard error.
    pub evidence: Evidence,
    /// The input of another pass, if the checker or interactor asked for one.
    pub next_input: Option<Data>,
}

impl Assessment {
    pub fn new(result: CheckerResult) -> Self {
        Self {
            result,
            overrides_exit_reason: false,
            output_head: Vec::new(),
            difference: None,
            accepted_by: Vec::new(),
            was_skipped: false,
            evidence: Evidence::default(),
            next_input: None,
        }
    }

    /// `result` is absent if the interactor was still waiting for a program that had failed.
    pub fn of_interactor(result: Option<CheckerResult>) -> Self {
        Self {
            overrides_exit_reason: result
                .as_ref()
                .is_some_and(|own| own.verdict != Verdict::Ac),
            ..Self::new(result.unwrap_or(CheckerResult::rejected(None)))
        }
    }

    /// Sets `next_input` from the checker's folder.
    pub fn take_next_input(&mut self, checker_runner: &Runner) -> Result<()> {
        self.next_input = checker_folder::take_next_input(checker_runner)?;
        ensure!(
            self.next_input.is_none() || self.result.verdict == Verdict::Ac,
            "the checker rejected the output and yet wrote {NEXT_PASS}"
        );
        Ok(())
    }
}
