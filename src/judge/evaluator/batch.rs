//! Evaluates a batch task: the program reads an input, and its output is compared or checked.

use std::io::{self, Read};

use anyhow::{Context, Result};

use super::interface::{Assessment, Evaluator};
use crate::check;
use crate::check::protocol::{CheckerResult, OUTPUT};
use crate::judge::attempt::Attempt;
use crate::judge::case::{open_answer, open_input};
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

/// How much is kept of an output that a checker judges.
const CHECKED_OUTPUT_HEAD_BYTES: u64 = 64 << 10;

pub struct BatchEvaluator<'a> {
    pub task: &'a Batch,
    pub checkers: Vec<Checker>,
}

impl Evaluator for BatchEvaluator<'_> {
    fn evaluate(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let staged = Staged::new(attempt, Some(self.task), &mut worker.runner)?;
        let attempt = staged.apply_to(attempt);
        let (outcome, mut assessment) = if self.checkers.is_empty() {
            self.run_and_compare(worker, attempt)?
        } else {
            self.run_and_check(worker, attempt)?
        };
        let is_rejected = assessment.result.verdict == Verdict::Wa;
        if is_rejected && assessment.output_head.trim_ascii().is_empty() {
            let (folder, expected_file) =
                (worker.runner.folder(), self.task.output_file.as_deref());
            let cause =
                likely_cause::of_empty_output(folder, |name| staged.has(name), expected_file);
            assessment.evidence.hint = cause.or(assessment.evidence.hint);
        }
        Ok((outcome, assessment))
    }

    fn record_answer(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
        scratch: &Scratch,
    ) -> Result<(RunOutcome, Data)> {
        let staged = Staged::new(attempt, Some(self.task), &mut worker.runner)?;
        self.run(&mut worker.runner, staged.apply_to(attempt), |output| {
            capture(scratch, output)
        })
    }
}

impl BatchEvaluator<'_> {
    fn run_and_compare(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let answer = attempt.case.answer.as_ref();
        let answer = answer.context("the test has no expected output")?;
        self.run(&mut worker.runner, attempt, |output| {
            compare(attempt, answer, output)
        })
    }

    fn run_and_check(
        &self,
        worker: &mut Worker,
        attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Assessment)> {
        let (runner, checker_runner) = worker.runners()?;
        if attempt.is_first_pass {
            checker_folder::stage(checker_runner, attempt.problem, attempt.case)?;
        }
        let save = |output: &mut dyn Read| checker_folder::write(checker_runner, OUTPUT, output);
        let (outcome, ()) = self.run(runner, attempt, save)?;
        let output = Data::file(checker_runner.folder().join(OUTPUT));
        let mut assessment = Assessment::new(CheckerResult::rejected(None));
        assessment.output_head = output.head(CHECKED_OUTPUT_HEAD_BYTES)?;
        if outcome.succeeded() {
            assessment.result = run_checkers(&self.checkers, checker_runner, attempt.case)?;
            assessment.take_next_input(checker_runner)?;
        }
        Ok((outcome, assessment))
    }

    /// Runs the program, and gives `consume` its standard output as it is printed. If the program
    /// also wrote the task's output file, `consume` is called again and that result counts.
    fn run<T>(
        &self,
        runner: &mut Runner,
        attempt: Attempt<'_>,
        mut consume: impl FnMut(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(RunOutcome, T)> {
        let mut input = open_input(attempt.problem, &attempt.case.input)?;
        let job = attempt.job(runner, Input::Bytes(&mut input), Output::Stream);
        let mut running = runner.start(job)?;
        let mut consumed = consume(&mut running)?;
        let mut outcome = running.finish()?;
        if outcome.succeeded()
            && let Some(name) = &self.task.output_file
            && let Some(mut file) = open_untrusted(&runner.folder().join(name))?
        {
            let size = file.metadata()?.len();
            if size > attempt.limits.output {
                outcome.exit_reason = ExitReason::Exceeded(Limit::Output);
            } else if size > 0 {
                consumed = consume(&mut file)?;
            }
        }
        Ok((outcome, consumed))
    }
}

/// Compares the output with the answer while the program is still printing it.
fn compare(attempt: Attempt<'_>, answer: &Data, output: &mut dyn Read) -> io::Result<Assessment> {
    let comparison = &attempt.case.test.comparison;
    let open_answer = || open_answer(attempt.problem, answer);
    let capacity = attempt.kept_output_bytes();
    let mut recorder = HeadRecorder {
        source: output,
        head: Vec::new(),
        capacity,
    };
    let mismatch = check::compare(comparison, open_answer()?, &mut recorder)?;
    let mut head = recorder.head;
    let mut assessment = Assessment::new(CheckerResult::ACCEPTED);
    if let Some(mismatch) = mismatch {
        // The comparison stops at the first difference, but the hint needs what follows.
        output
            .take((capacity - head.len()) as u64)
            .read_to_end(&mut head)?;
        let is_whole = head.len() < capacity;
        assessment.evidence =
            check::evidence(comparison, &mismatch, &open_answer, &head, is_whole)?;
        assessment.difference = mismatch.difference;
        assessment.result = CheckerResult::rejected(Some(mismatch.message));
    }
    assessment.output_head = head;
    Ok(assessment)
}

/// A reader that keeps the first `capacity` bytes that pass through it.
struct HeadRecorder<'a> {
    source: &'a mut dyn Read,
    head: Vec<u8>,
    capacity: usize,
}

impl Read for HeadRecorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let kept = count.min(self.capacity - self.head.len());
        self.head.extend_from_slice(&buffer[..kept]);
        Ok(count)
    }
}
