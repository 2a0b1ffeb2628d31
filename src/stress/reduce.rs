//! Shrinks a failure, with the problem's own programs to say which candidates count.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::bench::{Bench, Drawn, MAX_INPUT, Sample};
use super::failure::Failure;
use super::hunt::Hunt;
use super::race::{Deadline, first};
use super::shrink::{Candidates, Probe, shrink};
use crate::judge::{Terms, Worker};
use crate::results::{Shrinking, Verdict};

/// Enough for any run-time to start.
const HASTY_TIME: Duration = Duration::from_millis(250);
/// A slow program's smallest input is kept this far past the limit, so that it fails on every run.
const CLEARLY_SLOW: f64 = 1.25;

struct Reducer<'a> {
    hunt: &'a Hunt<'a>,
    best: Failure,
    terms: Terms,
    deadline: Deadline,
}

impl Bench<'_> {
    /// Terms under which a run is given up on soon after `expected`.
    pub fn hasty(&self, expected: Duration) -> Terms {
        Terms::Timed(
            (HASTY_TIME + expected)
                .div_duration_f64(self.problem().rules.limits.time)
                .min(1.0),
        )
    }
}

impl Hunt<'_> {
    pub fn reduce(&self, failure: Failure, budget: Duration) -> Result<(Failure, Shrinking)> {
        let (bench, start, deadline) = (self.bench, Instant::now(), Deadline::after(budget));
        if bench.problem().authoring.validators.is_empty() {
            return Ok((failure, Shrinking::NoValidator));
        }
        if !bench.can_answer() {
            return Ok((failure, Shrinking::NoReference));
        }
        if failure.verdict != Verdict::Tle {
            return self.reduce_under(Terms::Timed(1.0), failure, deadline);
        }
        // An endless loop shows as well under a short limit, which allows many more tries.
        let (guess, end) = self.reduce_under(
            bench.hasty(Duration::ZERO),
            failure.clone(),
            Deadline::after(budget / 2),
        )?;
        if guess.sample.input == failure.sample.input {
            return Ok((failure, end));
        }
        let again = bench.judge.with_worker(|worker| {
            bench.test(worker, self.program, &guess.sample, Terms::Timed(1.0))
        });
        match again??.filter(|again| again.is_like(&failure)) {
            Some(confirmed) => Ok((confirmed, end)),
            None if start.elapsed() >= budget => Ok((failure, Shrinking::OutOfTime)),
            None => self.reduce_under(Terms::Timed(CLEARLY_SLOW), failure, deadline),
        }
    }

    fn reduce_under(
        &self,
        terms: Terms,
        failure: Failure,
        deadline: Deadline,
    ) -> Result<(Failure, Shrinking)> {
        let bytes = (failure.sample.size() <= MAX_INPUT)
            .then(|| self.bench.bytes_of(&failure.sample.input));
        let Some(text) = bytes
            .transpose()?
            .and_then(|bytes| String::from_utf8(bytes).ok())
        else {
            return Ok((failure, Shrinking::NotText));
        };
        let mut reducer = Reducer {
            hunt: self,
            best: failure,
            terms,
            deadline,
        };
        shrink(&text, &mut reducer);
        anyhow::ensure!(!self.bench.judge.is_interrupted(), "interrupted");
        Ok((
            reducer.best,
            if deadline.has_passed() {
                Shrinking::OutOfTime
            } else {
                Shrinking::Done
            },
        ))
    }
}

impl Reducer<'_> {
    /// An input that breaks the validator, the reference or the checker is merely no candidate.
    fn attempt(&self, worker: &mut Worker, text: &str) -> Option<Failure> {
        let Hunt {
            bench,
            program,
            progress,
            ..
        } = self.hunt;
        progress.step();
        let sample = Sample {
            input: text.as_bytes().to_vec().into(),
            ..self.best.sample.clone()
        };
        let Drawn::Valid(sample) = bench.answered(worker, sample).ok()? else {
            return None;
        };
        bench
            .test(worker, program, &sample, self.terms)
            .ok()?
            .filter(|failure| failure.is_like(&self.best))
    }
}

impl Probe for Reducer<'_> {
    fn first(&mut self, count: usize, candidates: &Candidates<'_>) -> Option<(usize, String)> {
        let found = first(self.hunt.bench.judge, count, self.deadline, |worker, at| {
            let text = candidates(at)?;
            Some((self.attempt(worker, &text)?, text))
        });
        let (at, (failure, text)) = found.ok()??;
        self.best = failure;
        Some((at, text))
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.has_passed() || self.hunt.bench.judge.is_interrupted()
    }
}
