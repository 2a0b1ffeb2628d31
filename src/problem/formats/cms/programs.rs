//! Reads a CMS task's checker or manager, generator, validator and graders.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::description::Description;
use crate::model::{Include, Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::program_language::{ProgramKind, resolve_language};
use crate::problem::reader::programs::{files_where, find_program, is_python};
use crate::problem::{Batch, Interactive, Problem, Protocol, SetterProgram, Task};

/// The contents of `gen/`, of `sol/`, and of `check/` and `cor/` together.
pub struct ProgramFolders<'a> {
    context: &'a ReadContext<'a>,
    pub generators: FolderListing,
    pub solutions: FolderListing,
    checkers: FolderListing,
}

impl<'a> ProgramFolders<'a> {
    pub fn read(context: &'a ReadContext<'a>) -> Result<Self> {
        let task = &context.listing;
        let mut folders = Self {
            context,
            generators: task.subfolder("gen")?,
            solutions: task.subfolder("sol")?,
            checkers: task.subfolder("check")?,
        };
        let checkers = &mut folders.checkers;
        checkers.entries.extend(task.subfolder("cor")?.entries);
        if let Some(controller) = checkers.files().find(|file| file.has_stem(&["controller"])) {
            let path = controller.path.display();
            bail!("{path}: tasks with a controller are not supported; use a manager");
        }
        Ok(folders)
    }

    pub fn generator(&self) -> Result<Option<Arc<Source>>> {
        let generator = self.find(&self.generators, &["generator", "generatore"])?;
        Ok(generator.map(Arc::new))
    }

    /// Sets the problem's task, and adds the validator and the graders.
    pub fn add_programs(&self, description: &Description, problem: &mut Problem) -> Result<()> {
        let manager = self.tool(&["manager"])?;
        let driver = if manager.is_some() { "stub" } else { "grader" };
        self.add_drivers(driver, &description.name, problem)?;
        problem.rules.task = match manager {
            Some(interactor) => Task::Interactive(Interactive {
                interactor,
                processes: description.processes,
                names_pipes: description
                    .names_pipes
                    .unwrap_or(!problem.includes.is_empty()),
                checkers: Vec::new(),
            }),
            None => Task::Batch(Batch {
                input_file: description.input_file.clone(),
                output_file: description.output_file.clone(),
                checkers: Vec::from_iter(self.tool(&["checker", "correttore"])?),
                ignores_prompts: false,
            }),
        };
        if let Some(source) = self.find(&self.generators, &["validator", "valida"])? {
            problem.authoring.validators = vec![SetterProgram::new(source, Protocol::Testlib)];
        }
        Ok(())
    }

    /// The checker or the manager.
    fn tool(&self, names: &[&str]) -> Result<Option<SetterProgram>> {
        let Some(mut source) = self.find(&self.checkers, names)? else {
            return Ok(None);
        };
        resolve_language(&mut source, ProgramKind::Tool, self.context.languages)?;
        Ok(Some(SetterProgram::new(source, Protocol::Cms)))
    }

    /// A grader or a stub is a driver that calls the submission. Only languages that have one are allowed.
    fn add_drivers(&self, stem: &str, task_name: &str, problem: &mut Problem) -> Result<()> {
        let languages = self.context.languages;
        let headers = files_where(&self.solutions, |file| languages.is_header(&file.path));
        for file in self.solutions.files() {
            if file.has_stem(&[stem])
                && let Some(language) = languages.of_file(&file.path)
            {
                problem.includes.push(Include {
                    language: Some(language.id.clone()),
                    files: [&[SourceFile::at(&file.path)], &headers[..]].concat(),
                    entry: Some((&file.name).into()),
                    submission_name: Some(format!("{task_name}.{}", file.extension()).into()),
                });
                problem.supported_languages.push(language.id.clone());
            }
        }
        if problem.includes.is_empty()
            && let Some(grader) = self.solutions.file(&format!("{stem}.pas"))
        {
            let grader = grader.display();
            bail!("{grader}: a task whose only {stem} is in Pascal is not supported");
        }
        Ok(())
    }

    /// Finds a program by its English or its Italian name.
    fn find(&self, folder: &FolderListing, names: &[&str]) -> Result<Option<Source>> {
        for name in names {
            let Some(mut source) = find_program(self.context, folder, name)? else {
                continue;
            };
            // A Python program often imports the task's limits from a module beside it.
            if let [file] = &source.files[..]
                && is_python(&file.name)
            {
                source.entry = Some(file.name.clone());
                source.files = files_where(folder, |module| is_python(&module.path));
            }
            return Ok(Some(source));
        }
        Ok(None)
    }
}
