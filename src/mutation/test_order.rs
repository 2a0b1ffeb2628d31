//! Runs a mutant on a problem's tests, in the order that is likely to kill it soonest.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::build::Program;
use crate::judge::{RunMode, Worker, run_case};
use crate::results::Verdict;
use crate::stress::{FailingRun, Inputs, Sample, short_time_limit};

/// A mutant that takes this many times as long as the reference counts as being in an endless loop.
const TIMEOUT_FACTOR: u32 = 5;
/// About how long it takes to start any program.
const RUN_OVERHEAD: Duration = Duration::from_millis(2);

pub struct TestSuite<'a> {
    inputs: &'a Inputs<'a>,
    tests: Vec<TimedTest>,
}

struct TimedTest {
    sample: Sample,
    reference_time: Duration,
    /// How many mutants it has killed.
    kills: AtomicU32,
}

impl<'a> TestSuite<'a> {
    /// Times the reference on every test. Fails unless it passes them all.
    pub fn new(inputs: &'a Inputs<'a>) -> Result<Self> {
        let data = &inputs.data;
        let indexes = Vec::from_iter(0..data.problem.tests.len());
        let tests = data.judge.scheduler.map(&indexes, |worker, &index| {
            let sample = inputs.stored(worker, index)?;
            let reference = data.reference(worker)?;
            let run = run_case(data, worker, reference, &sample.case(), RunMode::Normal)?;
            let (verdict, name) = (run.result.verdict, &sample.test.name);
            ensure!(
                verdict == Verdict::Ac,
                "its reference gets {verdict} on test {name}"
            );
            let reference_time = Duration::from_secs_f64(run.result.cpu_ms / 1000.0);
            Ok(TimedTest {
                sample,
                reference_time,
                kills: AtomicU32::new(0),
            })
        })?;
        let tests = tests.into_iter().collect::<Result<_>>()?;
        Ok(Self { inputs, tests })
    }

    /// Whether the mutant fails any test. Fast tests that have killed many mutants run first.
    pub fn kills(&self, worker: &mut Worker, mutant: &Program) -> Result<bool> {
        let data = &self.inputs.data;
        let mut order = Vec::from_iter(&self.tests);
        order.sort_by_cached_key(|test| {
            (test.reference_time + RUN_OVERHEAD) / (1 + test.kills.load(Ordering::Relaxed))
        });
        for test in order {
            let mode = short_time_limit(test.reference_time * TIMEOUT_FACTOR);
            if FailingRun::of(data, worker, mutant, &test.sample, mode)?.is_some() {
                test.kills.fetch_add(1, Ordering::Relaxed);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
