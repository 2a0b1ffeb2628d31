//! The search for an input on which one program fails.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};

use super::bench::{Bench, Drawn, Sample};
use super::failure::Failure;
use super::race::{Deadline, first};
use crate::build::Program;
use crate::judge::{Progress, Terms, Worker};

/// So many invalid inputs before any valid one show that the generator or the validator is broken.
const HOPELESS: usize = 40;
/// How many generated inputs are looked through for a smaller failure than the one at hand.
const PICKED_FROM: usize = 100;
/// With a validator, shrinking does better from here than picking would.
const SMALL_BYTES: u64 = 2000;

pub struct Hunt<'a> {
    pub bench: &'a Bench<'a>,
    pub program: &'a Program,
    pub progress: &'a dyn Progress,
    tried: AtomicUsize,
    valid: AtomicUsize,
    invalid: AtomicUsize,
    rejection: OnceLock<String>,
}

impl<'a> Hunt<'a> {
    pub fn new(bench: &'a Bench<'a>, program: &'a Program, progress: &'a dyn Progress) -> Self {
        let [tried, valid, invalid] = Default::default();
        Self {
            bench,
            program,
            progress,
            tried,
            valid,
            invalid,
            rejection: OnceLock::new(),
        }
    }

    /// How many tests and generated inputs the program has been given.
    pub fn tried(&self) -> usize {
        self.tried.load(Ordering::Relaxed)
    }

    /// The validator's first complaint about a failing test or a generated input, which was then passed over.
    pub fn rejection(&self) -> Option<&str> {
        self.rejection.get().map(String::as_str)
    }

    /// The smallest of these tests that fails.
    pub fn among_tests(&self, tests: &[usize], deadline: Deadline) -> Result<Option<Failure>> {
        let (bench, mut tests) = (self.bench, tests.to_vec());
        let size = |&index: &usize| bench.problem().tests[index].input.as_ref()?.size().ok();
        tests.sort_by_cached_key(|index| size(index).unwrap_or(u64::MAX));
        self.first(tests.len(), deadline, |worker, at| {
            let sample = bench.stored(worker, tests[at])?;
            let Some(failure) = self.run(worker, &sample)? else {
                return Ok(None);
            };
            let Some(reason) = bench.validate(worker, &failure.sample)? else {
                return Ok(Some(failure));
            };
            self.rejection.get_or_init(|| {
                format!(
                    "the validator rejects test {}: {reason}",
                    failure.sample.test.name
                )
            });
            Ok(None)
        })
    }

    /// The first of the generated inputs with these numbers that fails.
    pub fn among_generated(
        &self,
        numbers: Range<usize>,
        deadline: Deadline,
    ) -> Result<Option<Failure>> {
        let count = self
            .bench
            .seeds()
            .min(numbers.end)
            .saturating_sub(numbers.start);
        let found = self.first(count, deadline, |worker, at| {
            self.try_generated(worker, numbers.start + at, u64::MAX)
        })?;
        if found.is_none() && numbers.start == 0 && self.invalid.load(Ordering::Relaxed) > 0 {
            self.ensure_some_valid()?;
        }
        Ok(found)
    }

    /// A smaller failure from the generator, where that is the best that can be done or a better start.
    pub fn pick_smaller(&self, mut best: Failure, deadline: Deadline) -> Result<Failure> {
        let (mut next, end) = (0, self.bench.seeds().min(PICKED_FROM));
        let can_shrink = !self.bench.problem().authoring.validators.is_empty();
        while !can_shrink || best.sample.size() > SMALL_BYTES {
            // A failure is at hand, so a fault of the generator's is no reason to give up.
            let attempt = |worker: &mut Worker, at| {
                self.try_generated(worker, next + at, best.sample.size())
                    .ok()?
            };
            let Some((at, smaller)) = first(self.bench.judge, end - next, deadline, attempt)?
            else {
                break;
            };
            (next, best) = (next + at + 1, smaller);
        }
        Ok(best)
    }

    fn first(
        &self,
        count: usize,
        deadline: Deadline,
        attempt: impl Fn(&mut Worker, usize) -> Result<Option<Failure>> + Sync,
    ) -> Result<Option<Failure>> {
        let found = first(self.bench.judge, count, deadline, |worker, at| {
            attempt(worker, at).transpose()
        })?;
        found.map(|(_, failure)| failure).transpose()
    }

    fn try_generated(
        &self,
        worker: &mut Worker,
        number: usize,
        below: u64,
    ) -> Result<Option<Failure>> {
        match self.bench.generated(worker, number, below)? {
            Drawn::Valid(sample) => {
                self.valid.fetch_add(1, Ordering::Relaxed);
                return self.run(worker, &sample);
            }
            Drawn::Invalid(reason) => {
                self.rejection
                    .get_or_init(|| format!("the validator rejects a generated input: {reason}"));
                if self.invalid.fetch_add(1, Ordering::Relaxed) >= HOPELESS {
                    self.ensure_some_valid()?;
                }
            }
            Drawn::Unwanted => {}
        }
        Ok(None)
    }

    fn ensure_some_valid(&self) -> Result<()> {
        if self.valid.load(Ordering::Relaxed) == 0 {
            let reason = self.rejection().unwrap_or_default();
            bail!("the generator made no valid input; mend it or `stress_args`: {reason}");
        }
        Ok(())
    }

    fn run(&self, worker: &mut Worker, sample: &Sample) -> Result<Option<Failure>> {
        self.tried.fetch_add(1, Ordering::Relaxed);
        self.progress.step();
        self.bench.test(worker, self.program, sample, Terms::Graded)
    }
}
