//! Puts a test's files and the program's own data where the program looks for them: in its working
//! folder, and beside its source.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempt::Attempt;
use super::case::open_input;
use crate::build::{Program, copy_into, write_executable};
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
            if attempt.case.test.command.is_some() {
                // The command may start it.
                write_executable(
                    &runner.stage_path(&file.name)?,
                    &mut file.data.open()?,
                    None,
                )?;
                staged.names.push(file.name.clone());
            } else {
                staged.write(runner, &file.name, file.data.open()?)?;
            }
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
        let expected = attempt.case.test.effects.files.iter();
        let written = expected.map(|file| &*file.name).filter(|name| {
            let mut included = attempt.problem.includes.iter().flat_map(|own| &own.files);
            !included.any(|file| file.name == *name)
        });
        let written = Vec::from_iter(written.chain(output_file));
        let Attempt { program, case, .. } = attempt;
        for file in program.data_files.iter() {
            let mut reserved = given.iter().map(PathBuf::as_path).chain(written.clone());
            if !reserved.any(|name| file.clashes_with(name)) {
                staged.write(runner, &file.name, file.data.open()?)?;
            }
        }
        if !staged.names.is_empty() && program.project.is_none() {
            let own = &staged.names[given.len()..];
            staged.program = Some(program.beside(runner.folder(), &given, own)?);
        }
        if program.project.is_some() || case.test.command.is_some() {
            let names = staged.names.iter().map(PathBuf::as_path);
            let reserved = Vec::from_iter(names.chain(written));
            let program = staged.program.as_ref().unwrap_or(program);
            let command = case.test.command.as_deref();
            let copy = copy_into(program, runner, command, &reserved, attempt.limits)?;
            staged.names.extend(copy.names);
            staged.program = Some(copy.program);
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
