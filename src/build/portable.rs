//! Describes a program as files and commands that build and run it on another machine.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::compile::with_edition;
use super::compiler_job::LIMITS;
use super::plan::BuildPlan;
use crate::language::Placeholders;
use crate::model::SourceFile;

/// Stands for the program's folder in [`PortableProgram::run`].
pub const FOLDER: &str = "{folder}";

/// Its commands name their tools without a path.
pub struct PortableProgram {
    pub language: String,
    pub files: Vec<SourceFile>,
    /// It runs in the program's folder. An interpreted program has none.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// The words with which the language reports an uncaught exception.
    pub uncaught: Vec<String>,
}

pub fn portable(plan: &BuildPlan) -> Result<PortableProgram> {
    let (spec, id) = (&plan.spec, &plan.toolchain.language.id);
    ensure!(
        spec.libraries.is_empty() && plan.project.is_none(),
        "it takes several compiler runs to build; put its code into one language"
    );
    let language = plan
        .toolchain
        .languages
        .by_id(id)
        .context("its language is unknown")?;
    let fill = |folder: &str, command: &[String]| {
        let values = Placeholders {
            folder: Path::new(folder),
            main: &spec.entry_point,
            sources: &spec.compile_units,
            class: &spec.main_class,
            memory: LIMITS.memory,
        };
        let text = |word: OsString| word.to_string_lossy().into_owned();
        Vec::from_iter(values.fill(command).into_iter().map(text))
    };
    // The compile command of an interpreted language only checks the syntax.
    let is_interpreted = language.run.iter().any(|word| word == "{main}");
    let compile = match is_interpreted || language.compile.is_empty() {
        true => Vec::new(),
        false => [
            fill(".", &with_edition(&language.compile, spec)),
            spec.flags.clone(),
        ]
        .concat(),
    };
    Ok(PortableProgram {
        language: id.clone(),
        files: spec.files.clone(),
        compile,
        run: fill(FOLDER, &language.run),
        uncaught: language.uncaught.clone(),
    })
}
