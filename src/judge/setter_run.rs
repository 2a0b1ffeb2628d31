//! Runs one of the setter's programs for its output, and keeps or caches what it prints.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::time::Duration;

use anyhow::{Result, bail};

use super::context::Judge;
use super::failure::Failure;
use super::scheduler::Worker;
use crate::build::Program;
use crate::cache::{EntryKind, Key};
use crate::model::{Data, Limits, MIB, Source};
use crate::sandbox::{Input, Output, Scratch};
use crate::text::escape_invalid;

/// The limits of generators, validators and custom graders.
pub const SETTER_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 1024 * MIB,
};
/// How much is read of a custom grader's output.
const MAX_GRADER_OUTPUT_BYTES: u64 = 4096;
/// A larger output is kept in a scratch file.
const MAX_BYTES_IN_MEMORY: u64 = 64 << 10;

/// Returns what the program printed, or an error if it failed. `wrapper` is a command, usually
/// empty, to put before the program's own.
pub fn run_for_output(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    wrapper: &[&str],
    args: &[String],
    input: &mut dyn Read,
) -> Result<Data> {
    let runner = &mut worker.runner;
    runner.clean()?;
    let input = Input::Bytes(input);
    let mut job = program.job(runner.folder(), args, SETTER_LIMITS, input, Output::Stream);
    job.prefix_command(wrapper.iter().map(Into::into));
    let (outcome, printed) = judge.scheduler.sandbox.run_shared(|| {
        let mut running = runner.start(job)?;
        let printed = capture(&judge.scratch, &mut running)?;
        anyhow::Ok((running.finish()?, printed))
    })?;
    match Failure::of(&outcome, program, &SETTER_LIMITS)? {
        Some(failure) => bail!("{failure}"),
        None => Ok(printed),
    }
}

/// What a Kattis package's own grader prints for this input, or why it failed.
pub fn run_custom_grader(
    judge: &Judge,
    worker: &mut Worker,
    source: &Source,
    flags: &[String],
    input: &str,
) -> Result<String, String> {
    let mut run = || {
        let program = judge.setter_program(worker, "grader", source)?;
        let printed = run_for_output(judge, worker, &program, &[], flags, &mut input.as_bytes())?;
        anyhow::Ok(escape_invalid(&printed.head(MAX_GRADER_OUTPUT_BYTES)?))
    };
    run().map_err(|error| format!("{error:#}"))
}

/// The output that is cached under `key`, or else what `produce` gives, which is then cached.
/// Without a key the cache is not used. Under `--no-cache`, only an existing entry is replaced.
pub fn cached_output(
    judge: &Judge,
    key: Option<Key>,
    produce: impl FnOnce() -> Result<Data>,
) -> Result<Data> {
    let Some(key) = key else { return produce() };
    match (
        judge.cache.open(EntryKind::Output, key),
        judge.options.reuse_results,
    ) {
        (Some(mut stored), true) => return Ok(capture(&judge.scratch, &mut stored)?),
        (Some(_), false) => judge.cache.remove(EntryKind::Output, key),
        (None, true) => {}
        (None, false) => return produce(),
    }
    let output = produce()?;
    let write = |out: &mut dyn Write| io::copy(&mut output.open()?, out).map(drop);
    judge.cache.store(EntryKind::Output, key, write);
    Ok(output)
}

/// Reads a whole stream: into memory if it is small, and otherwise into a scratch file that lasts
/// until the grader ends.
pub fn capture(scratch: &Scratch, stream: &mut dyn Read) -> io::Result<Data> {
    let mut head = Vec::new();
    stream.take(MAX_BYTES_IN_MEMORY).read_to_end(&mut head)?;
    if (head.len() as u64) < MAX_BYTES_IN_MEMORY {
        return Ok(head.into());
    }
    let path = scratch.fresh_path("data");
    let mut file = BufWriter::with_capacity(1 << 17, File::create(&path)?);
    io::copy(&mut head.chain(stream), &mut file)?;
    file.flush()?;
    Ok(Data::file(path))
}
