//! Puts a test's files and the program's own data where the program looks for them: in its working
//! folder, and beside its source.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempt::Attempt;
use super::case::open_input;
use crate::build::Program;
use crate::problem::Batch;
use crate::sandbox::Runner;

/// The files that one run was given.
#[derive(Default)]
pub struct Staged {
    /// Their names in the working folder.
    names: Vec<PathBuf>,
    /// The program in a folder that only this run can see, if there are any files.
    program: Option<Program>,
}

impl Staged {
    /// Empties the runner's folder and fills it. A test's files win over the program's own. `batch`
    /// is the task, if it may have an input file and an output file.
    pub fn new(attempt: Attempt<'_>, batch: Option<&Batch>, runner: &mut Runner) -> Result<Self> {
        runner.clean()?;
        let mut staged = Self::default();
        for file in &attempt.case.test.files {
            staged.write(runner, &file.name, file.data.open()?)?;
        }
        if let Some(name) = batch.and_then(|task| task.input_file.as_ref()) {
            let input = open_input(attempt.problem, &attempt.case.input)?;
            staged.write(runner, Path::new(name), input)?;
        }
        let given = staged.names.clone();
        // An output file from the student's own last run must not be taken for this run's.
        let output_file = batch
            .and_then(|task| task.output_file.as_ref())
            .map(Path::new);
        for file in attempt.program.data_files.iter() {
            let mut reserved = given.iter().map(PathBuf::as_path).chain(output_file);
            if !reserved.any(|name| file.clashes_with(name)) {
                staged.write(runner, &file.name, file.data.open()?)?;
            }
        }
        if !staged.names.is_empty() {
            let own = &staged.names[given.len()..];
            staged.program = Some(attempt.program.beside(runner.folder(), &given, own)?);
        }
        Ok(staged)
    }

    /// The attempt to run, whose program finds the files beside it.
    pub fn apply_to<'a>(&'a self, attempt: Attempt<'a>) -> Attempt<'a> {
        let program = self.program.as_ref().unwrap_or(attempt.program);
        Attempt { program, ..attempt }
    }

    pub fn has(&self, name: &Path) -> bool {
        self.names.iter().any(|own| own == name)
    }

    fn write(
        &mut self,
        runner: &mut Runner,
        name: &Path,
        mut content: impl Read,
    ) -> io::Result<()> {
        io::copy(&mut content, &mut File::create(runner.stage_path(name)?)?)?;
        self.names.push(name.into());
        Ok(())
    }
}
