//! Evaluates an interactive task: the interactor judges the dialogue, and checkers may follow.

use anyhow::{Context, Result, bail};

use super::interface::{Assessment, Evaluator};
use super::{communication, dialogue};
use crate::check::protocol::OUTPUT;
use crate::judge::attempt::Attempt;
use crate::judge::checker::{Checker, run_checkers};
use crate::judge::checker_folder;
use crate::judge::scheduler::Worker;
use crate::judge::setter_run::capture;
use crate::judge::staging::Staged;
use crate::model::Data;
use crate::problem::{Interactive, Protocol};
use crate::results::Verdict;
use crate::sandbox::{RunOutcome, Runner, Scratch, open_untrusted};

pub struct InteractiveEvaluator<'a> {
    pub task: &'a Interactive,
    pub interactor: Checker,
    pub checkers: Vec<Checker>,
}

impl Evaluator for InteractiveEvaluator<'_> {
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

impl InteractiveEvaluator<'_> {
    fn interact(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let (mut runners, checker_runner) = worker.runners_for_copies(self.task.processes)?;
        if attempt.is_first_pass {
            checker_folder::stage(checker_runner, attempt.problem, attempt.case)?;
        }
        let stage = |runner: &mut &mut Runner| Staged::new(attempt, None, runner);
        let staged: Vec<_> = runners.iter_mut().map(stage).collect::<Result<_>>()?;
        let attempts = staged.iter().map(|own| own.apply_to(attempt));
        let mut copies = Vec::from_iter(runners.into_iter().zip(attempts));
        if self.interactor.protocol == Protocol::Cms {
            return communication::run(self.task, copies, checker_runner, &self.interactor);
        }
        let (runner, attempt) = copies.remove(0);
        dialogue::run(runner, checker_runner, attempt, &self.interactor)
    }
}
