//! Runs a generator to make a test's input.

use anyhow::{Context, Result};

use super::cache_keys::generator_key;
use super::context::Judge;
use super::scheduler::Worker;
use super::setter_run::{cached_output, capture, run_for_output};
use crate::build::Program;
use crate::model::Data;
use crate::problem::GeneratorCall;
use crate::sandbox::open_untrusted;

/// The sandbox keeps only the start and the end of standard error. When that is the answer, this
/// wrapper sends all of it to a file.
const REDIRECT_STDERR: [&str; 4] = ["/bin/sh", "-c", r#"exec "$@" 2>"$0""#, STDERR_FILE];
const STDERR_FILE: &str = "errors";

/// Whether a generator's or the reference's output may be read from the cache and stored in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caching {
    /// Yes, unless the user passed `--no-cache`.
    Allowed,
    Off,
}

pub fn generate(
    judge: &Judge,
    worker: &mut Worker,
    call: &GeneratorCall,
    caching: Caching,
) -> Result<Data> {
    let program = judge.setter_program(worker, "generator", &call.source)?;
    let mut key = None;
    if caching == Caching::Allowed {
        key = Some(generator_key(&program, call)?);
    }
    let label = &call.source.label;
    cached_output(judge, key, || run(judge, worker, &program, call)).with_context(|| {
        format!(
            "the generator {label} failed with the arguments {:?}",
            call.args
        )
    })
}

/// Generates the input and, if the generator prints one too, the answer.
pub fn generate_with_answer(
    judge: &Judge,
    worker: &mut Worker,
    call: &GeneratorCall,
) -> Result<(Data, Option<Data>)> {
    if !call.answer_on_stderr {
        return Ok((generate(judge, worker, call, Caching::Allowed)?, None));
    }
    let input = generate(judge, worker, call, Caching::Off)?;
    Ok((input, Some(written_file(judge, worker, STDERR_FILE)?)))
}

fn run(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    call: &GeneratorCall,
) -> Result<Data> {
    let wrapper: &[&str] = if call.answer_on_stderr {
        &REDIRECT_STDERR
    } else {
        &[]
    };
    let stdin = call.stdin.clone().unwrap_or(Vec::new().into());
    let printed = run_for_output(
        judge,
        worker,
        program,
        wrapper,
        &call.args,
        &mut stdin.open()?,
    )?;
    let Some(name) = &call.output_file else {
        return Ok(printed);
    };
    // Polygon's generators may pad a test's number, or print a test that two commands share.
    let spellings = ["", "0", "00"].map(|zeros| format!("{zeros}{name}"));
    let folder = worker.runner.folder();
    match spellings.iter().find(|name| folder.join(name).exists()) {
        None if name.parse::<u32>().is_ok() && printed.size()? > 0 => Ok(printed),
        found => written_file(judge, worker, found.unwrap_or(name)),
    }
}

/// Copies a file out of the folder in which the generator has just run.
fn written_file(judge: &Judge, worker: &Worker, name: &str) -> Result<Data> {
    let file = open_untrusted(&worker.runner.folder().join(name))?;
    let mut file = file.with_context(|| format!("it wrote no file {name}"))?;
    Ok(capture(&judge.scratch, &mut file)?)
}
