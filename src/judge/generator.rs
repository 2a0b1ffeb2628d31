//! Runs a generator to make a test's input, and any other files of the test.

use std::fs::{self, File};
use std::io::BufWriter;

use anyhow::{Context, Result, ensure};

use super::cache_keys::generator_key;
use super::context::Judge;
use super::scheduler::Worker;
use super::setter_run::{cached_output, capture, run_for_output};
use crate::build::Program;
use crate::model::Data;
use crate::problem::{
    ANSWER_FILE, GeneratorCall, GeneratorOutput, IMAGE_EXTENSIONS, INPUT_FILE, TEXT_EXTENSIONS,
    TestFiles,
};
use crate::sandbox::{Scratch, open_untrusted};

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

/// The input that the generator makes.
pub fn generate(
    judge: &Judge,
    worker: &mut Worker,
    call: &GeneratorCall,
    caching: Caching,
) -> Result<Data> {
    let mut files = generate_files(judge, worker, call, caching)?;
    files
        .remove(INPUT_FILE)
        .context("the generator made no input")
}

/// All files that the generator makes. The input is among them.
pub fn generate_files(
    judge: &Judge,
    worker: &mut Worker,
    call: &GeneratorCall,
    caching: Caching,
) -> Result<TestFiles> {
    let program = judge.setter_program(worker, "generator", &call.source)?;
    let key = match caching {
        Caching::Allowed => Some(generator_key(&program, call)?),
        Caching::Off => None,
    };
    let mut run = || run_with_retries(judge, worker, &program, call);
    let files = if key.is_none() {
        run()
    } else if call.may_make_answer() {
        // One entry holds them all, so that an input never meets the answer from another run.
        let packed = cached_output(judge, key, || pack(&judge.scratch, &run()?));
        packed.and_then(|packed| unpack(&judge.scratch, &packed))
    } else {
        let input = || run()?.remove(INPUT_FILE).context("it made no input");
        cached_output(judge, key, input).map(|input| [(INPUT_FILE.into(), input)].into())
    };
    let (label, args) = (&call.source.label, &call.args);
    files.with_context(|| format!("the generator {label} failed with the arguments {args:?}"))
}

fn run_with_retries(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    call: &GeneratorCall,
) -> Result<TestFiles> {
    let mut result = run(judge, worker, program, call, &call.args);
    for args in &call.retries {
        if result.is_ok() || judge.scheduler.is_interrupted() {
            break;
        }
        result = run(judge, worker, program, call, args);
    }
    result
}

fn run(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    call: &GeneratorCall,
    args: &[String],
) -> Result<TestFiles> {
    let wrapper: &[&str] = match call.output {
        GeneratorOutput::AnswerOnStderr => &REDIRECT_STDERR,
        _ => &[],
    };
    let stdin = call.stdin.clone().unwrap_or(Vec::new().into());
    let printed = run_for_output(judge, worker, program, wrapper, args, &mut stdin.open()?)?;
    let folder = worker.runner.folder();
    let has_printed = printed.size()? > 0;
    let mut files = TestFiles::from([(INPUT_FILE.into(), printed)]);
    let mut take = |extension: &str, name: &str| {
        let file = open_untrusted(&folder.join(name))?;
        let mut file = file.with_context(|| format!("it wrote no file {name}"))?;
        files.insert(extension.into(), capture(&judge.scratch, &mut file)?);
        anyhow::Ok(())
    };
    match &call.output {
        GeneratorOutput::Printed => {}
        GeneratorOutput::AnswerOnStderr => take(ANSWER_FILE, STDERR_FILE)?,
        GeneratorOutput::File(name) => {
            // Polygon's generators may pad a test's number, or print a test that two commands share.
            let spellings = ["", "0", "00"].map(|zeros| format!("{zeros}{name}"));
            match spellings.iter().find(|name| folder.join(name).exists()) {
                None if name.parse::<u32>().is_ok() && has_printed => {}
                found => take(INPUT_FILE, found.unwrap_or(name))?,
            }
        }
        GeneratorOutput::TestcaseFiles => {
            let has_input = has_printed || folder.join("testcase.in").exists();
            ensure!(has_input, "it printed nothing, and wrote no testcase.in");
            for extension in TEXT_EXTENSIONS.iter().chain(&IMAGE_EXTENSIONS) {
                let name = format!("testcase.{extension}");
                if folder.join(&name).exists() {
                    take(extension, &name)?;
                }
            }
        }
    }
    Ok(files)
}

fn pack(scratch: &Scratch, files: &TestFiles) -> Result<Data> {
    let path = scratch.fresh_path("generated");
    let mut archive = tar::Builder::new(BufWriter::new(File::create(&path)?));
    for (extension, data) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(data.size()?);
        archive.append_data(&mut header, extension, data.open()?)?;
    }
    archive.into_inner()?.into_inner()?;
    Ok(Data::file(path))
}

/// Also removes the scratch file that `packed` may be.
fn unpack(scratch: &Scratch, packed: &Data) -> Result<TestFiles> {
    let mut files = TestFiles::new();
    for entry in tar::Archive::new(packed.open()?).entries()? {
        let mut entry = entry?;
        let extension = entry.path()?.display().to_string();
        files.insert(extension, capture(scratch, &mut entry)?);
    }
    packed.path().map_or(Ok(()), fs::remove_file)?;
    Ok(files)
}
