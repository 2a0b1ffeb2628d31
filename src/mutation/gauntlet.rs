//! A problem's tests, in the order that ends a mutant soonest.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::build::Program;
use crate::judge::{Terms, Worker};
use crate::results::Verdict;
use crate::stress::{Bench, Sample};

/// A mutant that takes this many times as long as the reference is taken to be in an endless loop.
const SLOWDOWN: u32 = 5;
/// About what it costs to run anything.
const START: Duration = Duration::from_millis(2);

pub struct Gauntlet<'a> {
    bench: &'a Bench<'a>,
    hurdles: Vec<Hurdle>,
}

struct Hurdle {
    sample: Sample,
    reference_time: Duration,
    kills: AtomicU32,
}

impl<'a> Gauntlet<'a> {
    /// Fails unless the reference passes every test.
    pub fn new(bench: &'a Bench<'a>) -> Result<Self> {
        let hurdles = bench.judge.map(
            &Vec::from_iter(0..bench.problem().tests.len()),
            |worker, &index| {
                let (sample, reference) = (bench.stored(worker, index)?, bench.reference(worker)?);
                let result = bench
                    .judge
                    .try_case(
                        worker,
                        &bench.prepared,
                        reference,
                        &sample.case(),
                        Terms::Graded,
                    )?
                    .0
                    .result;
                ensure!(
                    result.verdict == Verdict::Ac,
                    "its reference gets {} on test {}",
                    result.verdict,
                    result.name
                );
                let reference_time = Duration::from_secs_f64(result.cpu_ms / 1000.0);
                Ok(Hurdle {
                    sample,
                    reference_time,
                    kills: AtomicU32::new(0),
                })
            },
        );
        Ok(Self {
            bench,
            hurdles: hurdles?.into_iter().collect::<Result<_>>()?,
        })
    }

    pub fn kills(&self, worker: &mut Worker, mutant: &Program) -> Result<bool> {
        let mut order: Vec<_> = self.hurdles.iter().collect();
        order.sort_by_cached_key(|it| {
            (it.reference_time + START) / (1 + it.kills.load(Ordering::Relaxed))
        });
        for hurdle in order {
            let terms = self.bench.hasty(hurdle.reference_time * SLOWDOWN);
            if self
                .bench
                .test(worker, mutant, &hurdle.sample, terms)?
                .is_some()
            {
                hurdle.kills.fetch_add(1, Ordering::Relaxed);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
