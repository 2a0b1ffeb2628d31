//! Reduces a failing input: `shrink` proposes smaller ones, and the problem's programs test them.

use std::time::Duration;

use anyhow::Result;

use super::failing_run::FailingRun;
use super::inputs::{CandidateInput, Inputs, MAX_INPUT_BYTES};
use super::parallel::{Deadline, find_first};
use super::shrink::{Candidates, Oracle, shrink};
use crate::build::Program;
use crate::judge::{Progress, RunMode, Worker, read_input};
use crate::results::{ShrinkOutcome, Verdict};

/// Long enough for the runtime of any language to start.
const STARTUP_TIME: Duration = Duration::from_millis(250);
/// A slow program's smallest input takes this many times the limit, so that it always times out.
const TIMEOUT_MARGIN: f64 = 1.25;

/// Tests the candidates of one reduction, and holds the smallest failure so far.
struct Reducer<'a> {
    inputs: &'a Inputs<'a>,
    program: &'a Program,
    progress: &'a dyn Progress,
    best: FailingRun,
    mode: RunMode,
    deadline: Deadline,
}

/// A mode that stops a run soon after `expected`, and no later than the test's limit.
pub fn short_time_limit(expected: Duration) -> RunMode {
    RunMode::ShortTime(STARTUP_TIME + expected)
}

/// The smallest input found on which the program fails in the same way, and why the search ended.
pub fn reduce(
    inputs: &Inputs<'_>,
    program: &Program,
    original: FailingRun,
    budget: Duration,
    progress: &dyn Progress,
) -> Result<(FailingRun, ShrinkOutcome)> {
    let (data, deadline) = (&inputs.data, Deadline::after(budget));
    if data.problem.authoring.validators.is_empty() {
        return Ok((original, ShrinkOutcome::NoValidator));
    }
    if !inputs.can_answer() {
        return Ok((original, ShrinkOutcome::NoReference));
    }
    let reduce_in = |mode, deadline| {
        Reducer {
            inputs,
            program,
            progress,
            best: original.clone(),
            mode,
            deadline,
        }
        .run()
    };
    let real_limit = RunMode::ScaledTime(1.0);
    if original.verdict != Verdict::Tle {
        return reduce_in(real_limit, deadline);
    }
    // An endless loop shows just as well under a short limit, which allows many more tries.
    let short_limit = short_time_limit(Duration::ZERO);
    let (reduced, end) = reduce_in(short_limit, Deadline::after(budget / 2))?;
    if reduced.sample.input == original.sample.input {
        return Ok((original, end));
    }
    let rerun = |worker: &mut _| FailingRun::of(data, worker, program, &reduced.sample, real_limit);
    match data.judge.scheduler.with_worker(rerun)?? {
        Some(confirmed) if confirmed.fails_like(&original) => Ok((confirmed, end)),
        _ if deadline.has_passed() => Ok((original, ShrinkOutcome::OutOfTime)),
        _ => reduce_in(RunMode::ScaledTime(TIMEOUT_MARGIN), deadline),
    }
}

impl Reducer<'_> {
    fn run(mut self) -> Result<(FailingRun, ShrinkOutcome)> {
        let data = &self.inputs.data;
        if self.best.sample.size() > MAX_INPUT_BYTES {
            return Ok((self.best, ShrinkOutcome::NotText));
        }
        let Ok(text) = String::from_utf8(read_input(data.problem, &self.best.sample.input)?) else {
            return Ok((self.best, ShrinkOutcome::NotText));
        };
        shrink(&text, &mut self);
        data.judge.scheduler.ensure_not_interrupted()?;
        if self.deadline.has_passed() {
            return Ok((self.best, ShrinkOutcome::OutOfTime));
        }
        Ok((self.best, ShrinkOutcome::Done))
    }

    /// An input that breaks the validator, the reference or the checker is just skipped.
    fn try_input(&self, worker: &mut Worker, text: &str) -> Option<FailingRun> {
        self.progress.step();
        let mut sample = self.best.sample.clone();
        sample.input = text.as_bytes().to_vec().into();
        let Ok(CandidateInput::Valid(sample)) = self.inputs.validate_and_answer(worker, sample)
        else {
            return None;
        };
        let run = FailingRun::of(&self.inputs.data, worker, self.program, &sample, self.mode);
        run.ok()?.filter(|run| run.fails_like(&self.best))
    }
}

impl Oracle for Reducer<'_> {
    fn first_interesting(
        &mut self,
        count: usize,
        candidates: &Candidates<'_>,
    ) -> Option<(usize, String)> {
        let scheduler = &self.inputs.data.judge.scheduler;
        let found = find_first(scheduler, count, self.deadline, |worker, index| {
            let text = candidates(index)?;
            Some((self.try_input(worker, &text)?, text))
        });
        let (index, (run, text)) = found.ok()??;
        self.best = run;
        Some((index, text))
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.has_passed() || self.inputs.data.judge.scheduler.is_interrupted()
    }
}
