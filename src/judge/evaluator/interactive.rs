//! Evaluates an interactive task: the interactor judges the dialogue, and checkers may follow.

use anyhow::{Context, Result, bail};

use super::dialogue;
use super::interface::{Assessment, Evaluator};
use crate::check::protocol::OUTPUT;
use crate::judge::attempt::Attempt;
use crate::judge::checker::{Checker, run_checkers};
use crate::judge::checker_folder;
use crate::judge::scheduler::Worker;
use crate::judge::setter_run::capture;
use crate::judge::staging::Staged;
use crate::model::Data;
use crate::results::Verdict;
use crate::sandbox::{RunOutcome, Scratch, open_untrusted};

pub struct InteractiveEvaluator {
    pub interactor: Checker,
    pub checkers: Vec<Checker>,
}

impl Evaluator for InteractiveEvaluator {
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let (outcome, mut assessment) = self.interact(worker, attempt)?;
        if !outcome.succeeded() {
            return Ok((outcome, assessment));
        }
        let (_, checker_runner) = worker.runners()?;
        if assessment.result.verdict == Verdict::Ac && !self.checkers.is_empty() {
            let checked = run_checkers(&self.checkers, checker_runner, attempt.case)?;
            // Full credit from the checkers does not raise partial credit from the interactor.
            if assessment.result.has_full_credit() || !checked.has_full_credit() {
                assessment.result = checked;
            }
        }
        assessment.take_next_input(checker_runner)?;
        Ok((outcome, assessment))
    }

    /// The answer is the file that the interactor writes.
    fn record_answer(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        scratch: &Scratch,
    ) -> Result<(RunOutcome, Data)> {
        let (outcome, assessment) = self.interact(worker, attempt)?;
        if assessment.overrides_exit_reason {
            let message = assessment.result.message.unwrap_or_default();
            bail!("{}, {message}", Verdict::Wa);
        }
        let (_, checker_runner) = worker.runners()?;
        let written = open_untrusted(&checker_runner.folder().join(OUTPUT))?;
        let mut written = written.context("the interactor removed its output")?;
        Ok((outcome, capture(scratch, &mut written)?))
    }
}

impl InteractiveEvaluator {
    fn interact(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let (runner, checker_runner) = worker.runners()?;
        if attempt.is_first_pass {
            checker_folder::stage(checker_runner, attempt.problem, attempt.case)?;
        }
        let staged = Staged::new(attempt, None, runner)?;
        let attempt = staged.apply_to(attempt);
        dialogue::run(runner, checker_runner, attempt, &self.interactor)
    }
}
