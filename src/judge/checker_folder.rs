//! The working folder of checkers and interactors, which holds copies of the test's files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::Result;

use super::case::{Case, open_answer, open_input};
use crate::check::protocol::{ANSWER, FEEDBACK, INPUT, OUTPUT};
use crate::model::Data;
use crate::problem::Problem;
use crate::sandbox::{Runner, open_untrusted};

/// The file in the feedback folder by which a Kattis checker asks for another pass.
pub const NEXT_PASS: &str = "nextpass.in";

/// Empties the folder, and puts in the input, the answer, an empty output and a feedback folder.
pub fn stage(runner: &mut Runner, problem: &Problem, case: &Case<'_>) -> Result<()> {
    runner.clean()?;
    fs::create_dir(runner.stage_path(Path::new(FEEDBACK))?)?;
    write(runner, INPUT, &mut open_input(problem, &case.input)?)?;
    write(runner, OUTPUT, &mut io::empty())?;
    match &case.answer {
        Some(answer) => write(runner, ANSWER, &mut open_answer(problem, answer)?)?,
        None => write(runner, ANSWER, &mut io::empty())?,
    }
    Ok(())
}

/// Replaces a file. An earlier pass may have left a link under its name, so that is removed first.
pub fn write(runner: &mut Runner, name: &str, contents: &mut dyn Read) -> io::Result<()> {
    let path = runner.stage_path(Path::new(name))?;
    let _ = fs::remove_file(&path);
    let mut file = BufWriter::with_capacity(1 << 16, File::create_new(path)?);
    io::copy(contents, &mut file)?;
    file.flush()
}

/// The input that the checker wrote for another pass, if any. It replaces the folder's input.
pub fn take_next_input(runner: &Runner) -> io::Result<Option<Data>> {
    let path = runner.folder().join(FEEDBACK).join(NEXT_PASS);
    if open_untrusted(&path)?.is_none() {
        return Ok(None);
    }
    let input = fs::read(&path)?;
    fs::rename(path, runner.folder().join(INPUT))?;
    Ok(Some(input.into()))
}
