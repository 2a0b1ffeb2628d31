//! Runs generators and references a second time, to check that they give the same output.

use std::time::SystemTime;

use anyhow::Result;

use crate::cache::Key;
use crate::judge::{
    Caching, Judge, Progress, TestData, Worker, generate, generator_key, reference_input_key,
    wait_for_next_second,
};
use crate::model::Data;
use crate::problem::{GeneratorCall, Test};

pub const NONDETERMINISTIC_GENERATOR: &str =
    "the generator gives different output when it is run twice; seed it from its arguments";

/// The run that produced a test's input or answer.
#[derive(Clone, Copy)]
pub enum Producer<'a> {
    Generator(&'a GeneratorCall),
    Reference(&'a TestData<'a>, &'a Test, &'a Data),
}

/// Repeats each run, which is given with its first output. Returns the second output where that
/// differs. The cache remembers the runs that gave the same output twice, and they are skipped.
pub fn rerun_all(
    judge: &Judge,
    runs: &[(Producer<'_>, &Data)],
    progress: &dyn Progress,
) -> Result<Vec<Result<Option<Data>>>> {
    let first_runs_ended = SystemTime::now();
    progress.begin("repeating", runs.len());
    judge.scheduler.map(runs, |worker, &(producer, first)| {
        let second = rerun(judge, worker, producer, first, first_runs_ended);
        progress.step();
        second
    })
}

fn rerun(
    judge: &Judge,
    worker: &mut Worker,
    producer: Producer<'_>,
    first: &Data,
    first_ended: SystemTime,
) -> Result<Option<Data>> {
    let digest = Key::of_data(first)?;
    let key = match producer {
        Producer::Generator(call) => {
            let program = judge.setter_program(worker, "generator", &call.source)?;
            Key::builder().key(generator_key(&program, call)?)
        }
        Producer::Reference(data, test, input) => {
            let program = data.solver(worker, test)?;
            Key::builder()
                .key(program.key)
                .key(reference_input_key(test, input)?)
        }
    };
    let key = key.key(digest).bytes("the same twice").finish();
    judge.check_cached(key, || {
        wait_for_next_second(first_ended);
        let second = match producer {
            Producer::Generator(call) => generate(judge, worker, call, Caching::Off)?,
            Producer::Reference(data, test, input) => {
                data.solve(worker, test, input, Caching::Off)?
            }
        };
        Ok((Key::of_data(&second)? != digest).then_some(second))
    })
}
