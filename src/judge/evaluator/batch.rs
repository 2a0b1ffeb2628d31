//! Evaluates a batch task: the program reads an input, and its output is compared or checked.

use std::io::{self, Read};

use anyhow::{Result, ensure};

use super::comparison::{accept_any, compare};
use super::effects::assess_effects;
use super::interface::{Assessment, Evaluator};
use super::prompts::{InputMode, Run, best_run, better_mode_for_answer};
use super::terminal_driver::run_on_terminal;
use crate::check::protocol::{CheckerResult, OUTPUT};
use crate::judge::attempt::Attempt;
use crate::judge::case::{Case, open_input};
use crate::judge::checker::{Checker, run_checkers};
use crate::judge::scheduler::Worker;
use crate::judge::setter_run::capture;
use crate::judge::staging::Staged;
use crate::judge::{checker_folder, likely_cause};
use crate::model::Data;
use crate::problem::Batch;
use crate::results::Verdict;
use crate::sandbox::{
    ExitReason, Input, Limit, Output, RunOutcome, Runner, Scratch, open_untrusted,
};
use crate::text::escape_invalid;
use crate::text::without_middle;

/// How much is kept of an output that a checker judges.
const CHECKED_OUTPUT_HEAD_BYTES: u64 = 64 << 10;

pub struct BatchEvaluator<'a> {
    pub task: &'a Batch,
    pub checkers: Vec<Checker>,
    /// How the first run on each test gets its input.
    pub input_mode: InputMode,
}

impl Evaluator for BatchEvaluator<'_> {
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let run = |input_mode| self.evaluate_once(worker, attempt, input_mode);
        let is_accepted = |run: &Run<Assessment>| run.value.result.verdict == Verdict::Ac;
        let mut best = best_run(attempt, self.input_mode, run, is_accepted)?;
        let session = best.session.filter(|own| own.has_prompt);
        best.value.evidence.dialogue =
            session.map(|own| without_middle(&escape_invalid(&own.transcript)));
        Ok((best.outcome, best.value))
    }

    fn record_answer(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        scratch: &Scratch,
    ) -> Result<(RunOutcome, Data)> {
        let mut run = |input_mode| {
            let staged = Staged::new(attempt, Some(self.task), &mut worker.runner)?;
            let consume = |output: &mut dyn Read| capture(scratch, output);
            self.run(
                &mut worker.runner,
                staged.apply_to(attempt),
                input_mode,
                consume,
            )
        };
        let mut best = best_run(attempt, self.input_mode, &mut run, |_| true)?;
        if let Some(mode) = best
            .session
            .as_ref()
            .and_then(|own| better_mode_for_answer(self.input_mode, own))
        {
            let again = best_run(attempt, mode, &mut run, |_| true)?;
            if attempt.ended_well(&again.outcome) {
                best = again;
            }
        }
        Ok((best.outcome, best.value))
    }
}

impl BatchEvaluator<'_> {
    fn evaluate_once(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        input_mode: InputMode,
    ) -> Result<Run<Assessment>> {
        let staged = Staged::new(attempt, Some(self.task), &mut worker.runner)?;
        let attempt = staged.apply_to(attempt);
        let mut run = if self.checkers.is_empty() || attempt.case.answer.is_none() {
            self.run_and_compare(worker, attempt, input_mode)?
        } else {
            self.run_and_check(worker, attempt, input_mode)?
        };
        let (assessment, folder) = (&mut run.value, worker.runner.folder());
        let verdict = assessment.result.verdict;
        if verdict == Verdict::Wa && assessment.output_head.trim_ascii().is_empty() {
            let expected_file = self.task.output_file.as_deref();
            let cause =
                likely_cause::of_empty_output(folder, |name| staged.has(name), expected_file);
            assessment.evidence.hint = cause.or(assessment.evidence.hint.take());
        }
        if verdict == Verdict::Ac
            && attempt.ended_well(&run.outcome)
            && let Some(rejection) = assess_effects(attempt, folder, &mut run.outcome)?
        {
            *assessment = rejection;
        }
        Ok(run)
    }

    fn run_and_compare(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        input_mode: InputMode,
    ) -> Result<Run<Assessment>> {
        let Case { test, answer, .. } = attempt.case;
        ensure!(
            answer.is_some() || test.has_expectation(),
            "the test has no expected output"
        );
        self.run(
            &mut worker.runner,
            attempt,
            input_mode,
            |output| match answer {
                Some(answer) => compare(attempt, answer, output),
                None => accept_any(attempt, output),
            },
        )
    }

    fn run_and_check(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        input_mode: InputMode,
    ) -> Result<Run<Assessment>> {
        let (runner, checker_runner) = worker.runners()?;
        if attempt.is_first_pass {
            checker_folder::stage(checker_runner, attempt.problem, attempt.case)?;
        }
        let save = |output: &mut dyn Read| checker_folder::write(checker_runner, OUTPUT, output);
        let Run {
            outcome, session, ..
        } = self.run(runner, attempt, input_mode, save)?;
        let output = Data::file(checker_runner.folder().join(OUTPUT));
        let mut assessment = Assessment::new(CheckerResult::rejected(None));
        assessment.output_head = output.head(CHECKED_OUTPUT_HEAD_BYTES)?;
        if attempt.ended_well(&outcome) {
            assessment.result = run_checkers(&self.checkers, checker_runner, attempt.case)?;
            assessment.take_next_input(checker_runner)?;
        }
        Ok(Run {
            outcome,
            value: assessment,
            session,
        })
    }

    /// Runs the program, and gives `consume` its standard output as it is printed. If the program
    /// also wrote the task's output file, `consume` is called again and that result counts.
    fn run<T>(
        &self,
        runner: &mut Runner,
        attempt: Attempt<'_>,
        input_mode: InputMode,
        mut consume: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Run<T>> {
        let (mut value, mut outcome, session) = match input_mode {
            InputMode::File => {
                let mut input = open_input(attempt.problem, &attempt.case.input)?;
                let mut running =
                    attempt.start(runner, Input::Bytes(&mut input), Output::Stream)?;
                (consume(&mut running)?, running.finish()?, None)
            }
            InputMode::Terminal(mode) => {
                let (outcome, mut session) = run_on_terminal(runner, attempt, mode)?;
                let output = std::mem::take(&mut session.output);
                (consume(&mut &output[..])?, outcome, Some(session))
            }
        };
        if attempt.ended_well(&outcome)
            && let Some(name) = &self.task.output_file
            && let Some(mut file) = open_untrusted(&runner.folder().join(name))?
        {
            let size = file.metadata()?.len();
            if size > attempt.limits.output {
                outcome.exit_reason = ExitReason::Exceeded(Limit::Output);
            } else if size > 0 {
                value = consume(&mut file)?;
            }
        }
        Ok(Run {
            outcome,
            value,
            session,
        })
    }
}
