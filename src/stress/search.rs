//! Searches the stored tests and generated inputs for one on which a program fails.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use super::failing_run::FailingRun;
use super::inputs::{CandidateInput, Inputs};
use super::parallel::{Deadline, find_first};
use super::sample::Sample;
use crate::authoring::validate;
use crate::build::Program;
use crate::judge::{Progress, RunMode, Worker};

/// This many invalid inputs before any valid one show that the generator or validator is broken.
const MAX_INVALID_INPUTS: usize = 40;
/// How many generated inputs are looked through for a failure smaller than the one in hand.
const MAX_SEEDS_FOR_SMALLER: usize = 100;
/// From an input of this size, shrinking does better than looking for a smaller generated one.
const SMALL_INPUT_BYTES: u64 = 2000;

pub struct Search<'a> {
    inputs: &'a Inputs<'a>,
    program: &'a Program,
    progress: &'a dyn Progress,
    tried: AtomicUsize,
    /// How many generated inputs the validators have accepted, and how many rejected.
    valid: AtomicUsize,
    invalid: AtomicUsize,
    first_rejection: OnceLock<String>,
}

impl<'a> Search<'a> {
    pub fn new(inputs: &'a Inputs<'a>, program: &'a Program, progress: &'a dyn Progress) -> Self {
        let [tried, valid, invalid] = Default::default();
        Self {
            inputs,
            program,
            progress,
            tried,
            valid,
            invalid,
            first_rejection: OnceLock::new(),
        }
    }

    /// How many tests and generated inputs the program has been given.
    pub fn tried(&self) -> usize {
        self.tried.load(Ordering::Relaxed)
    }

    /// Why a validator rejected a failing test or a generated input, which was then skipped.
    pub fn first_rejection(&self) -> Option<&str> {
        self.first_rejection.get().map(String::as_str)
    }

    /// The smallest valid one of these tests on which the program fails.
    pub fn among_tests(&self, tests: &[usize], deadline: Deadline) -> Result<Option<FailingRun>> {
        let data = &self.inputs.data;
        let size = |index: usize| data.problem.tests[index].input.as_ref()?.size().ok();
        let mut tests = tests.to_vec();
        tests.sort_by_cached_key(|&index| size(index).unwrap_or(u64::MAX));
        self.first_failure(tests.len(), deadline, |worker, position| {
            let sample = self.inputs.stored(worker, tests[position])?;
            let Some(run) = self.run(worker, &sample)? else {
                return Ok(None);
            };
            let Some(reason) = validate(data, worker, &sample.test, &sample.input)? else {
                return Ok(Some(run));
            };
            let name = &sample.test.name;
            self.note_rejection(format!("the validator rejects test {name}: {reason}"));
            Ok(None)
        })
    }

    /// The first of the generated inputs with these numbers on which the program fails.
    pub fn among_generated(
        &self,
        numbers: Range<usize>,
        deadline: Deadline,
    ) -> Result<Option<FailingRun>> {
        let end = numbers.end.min(self.inputs.seed_count());
        let count = end.saturating_sub(numbers.start);
        let found = self.first_failure(count, deadline, |worker, offset| {
            self.try_generated(worker, numbers.start + offset, u64::MAX)
        })?;
        if found.is_none() && numbers.start == 0 && self.invalid.load(Ordering::Relaxed) > 0 {
            self.ensure_some_valid()?;
        }
        Ok(found)
    }

    /// Looks for a smaller failure among the generated inputs. That gives shrinking a better
    /// start, and without a validator it is all that can be done.
    pub fn find_smaller(&self, mut best: FailingRun, deadline: Deadline) -> Result<FailingRun> {
        let data = &self.inputs.data;
        let can_shrink = !data.problem.authoring.validators.is_empty();
        let end = self.inputs.seed_count().min(MAX_SEEDS_FOR_SMALLER);
        let mut next = 0;
        while !can_shrink || best.sample.size() > SMALL_INPUT_BYTES {
            // A failure is already in hand, so an error of the generator is no reason to give up.
            let size = best.sample.size();
            let attempt =
                |worker: &mut _, offset| self.try_generated(worker, next + offset, size).ok()?;
            let found = find_first(&data.judge.scheduler, end - next, deadline, attempt)?;
            let Some((offset, smaller)) = found else {
                break;
            };
            next += offset + 1;
            best = smaller;
        }
        Ok(best)
    }

    /// As [`find_first`], but an error also ends the search.
    fn first_failure(
        &self,
        count: usize,
        deadline: Deadline,
        attempt: impl Fn(&mut Worker, usize) -> Result<Option<FailingRun>> + Sync,
    ) -> Result<Option<FailingRun>> {
        let scheduler = &self.inputs.data.judge.scheduler;
        let attempt = |worker: &mut _, index| attempt(worker, index).transpose();
        let found = find_first(scheduler, count, deadline, attempt)?;
        found.map(|(_, run)| run).transpose()
    }

    fn try_generated(
        &self,
        worker: &mut Worker,
        number: usize,
        below: u64,
    ) -> Result<Option<FailingRun>> {
        match self.inputs.generated(worker, number, below)? {
            CandidateInput::Valid(sample) => {
                self.valid.fetch_add(1, Ordering::Relaxed);
                return self.run(worker, &sample);
            }
            CandidateInput::Invalid(reason) => {
                self.note_rejection(format!("the validator rejects a generated input: {reason}"));
                if self.invalid.fetch_add(1, Ordering::Relaxed) >= MAX_INVALID_INPUTS {
                    self.ensure_some_valid()?;
                }
            }
            CandidateInput::Excluded => {}
        }
        Ok(None)
    }

    fn note_rejection(&self, reason: String) {
        self.first_rejection.get_or_init(|| reason);
    }

    fn ensure_some_valid(&self) -> Result<()> {
        ensure!(
            self.valid.load(Ordering::Relaxed) > 0,
            "the generator made no valid input; mend it or `stress_args`: {}",
            self.first_rejection().unwrap_or_default()
        );
        Ok(())
    }

    fn run(&self, worker: &mut Worker, sample: &Sample) -> Result<Option<FailingRun>> {
        self.tried.fetch_add(1, Ordering::Relaxed);
        self.progress.step();
        let data = &self.inputs.data;
        FailingRun::of(data, worker, self.program, sample, RunMode::Normal)
    }
}
