//! A mutant is a problem's reference solution with one small change. This file lists the mutants of
//! a problem and builds them.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::changes::{Change, changes};
use super::dialect::Dialect;
use crate::build::{BuildError, Program};
use crate::judge::{Judge, Worker};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::SurvivingMutant;
use crate::submission::language_of;
use crate::text::{decode, shorten};

/// The maximum size in KiB of a source file that is mutated.
const MAX_SOURCE_KIB: u64 = 256;

pub struct Mutant<'a> {
    reference: &'a Source,
    /// The index of the changed file among the reference's files.
    file_index: usize,
    /// The text of that file before the change.
    original: Arc<str>,
    change: Change,
}

/// The mutants of a problem, in the order in which to try them. Headers are not mutated, since they
/// may be a third party's.
pub fn mutants<'a>(judge: &Judge, problem: &'a Problem) -> Result<Vec<Mutant<'a>>> {
    let reference = problem.reference.as_ref();
    let reference = reference.context("it has no reference; add reference.<ext>")?;
    let languages = judge.languages_of(problem);
    let language = language_of(reference, languages).map_err(BuildError::from)?;
    let dialect = Dialect::of(language).with_context(|| {
        let name = &language.name;
        format!("its reference is {name}, not C, C++, Rust, Python or Java")
    })?;
    let mut mutants = Vec::new();
    for (file_index, file) in reference.files.iter().enumerate() {
        if languages.of_file(&file.name).and_then(Dialect::of) != Some(dialect) {
            continue;
        }
        ensure!(
            file.data.size()? <= MAX_SOURCE_KIB * 1024,
            "{} is larger than {MAX_SOURCE_KIB} KiB",
            file.name.display()
        );
        let original: Arc<str> = decode(&file.data.read()?).replace("\r\n", "\n").into();
        for change in changes(&original, language, dialect) {
            mutants.push(Mutant {
                reference,
                file_index,
                original: Arc::clone(&original),
                change,
            });
        }
    }
    mutants.sort_by_key(|mutant| mutant.change.sort_key());
    Ok(mutants)
}

impl Mutant<'_> {
    /// Returns `None` if the mutant does not compile.
    pub fn build(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        problem: &Problem,
    ) -> Result<Option<Program>> {
        let mut source = self.reference.clone();
        let text = self.change.apply_to(&self.original);
        source.files[self.file_index].data = text.into_bytes().into();
        let built = judge.plan_solution(problem, &source).and_then(|mut plan| {
            plan.skips_cache = true;
            judge.builder.build(&plan, &mut worker.runner)
        });
        match built {
            Ok(program) => Ok(Some(program)),
            Err(BuildError::Rejected(_)) => Ok(None),
            Err(BuildError::Internal(message)) => Err(anyhow!(message)),
        }
    }

    /// Describes the mutant for the list of those that passed every test.
    pub fn to_survivor(&self) -> SurvivingMutant {
        let file = &self.reference.files[self.file_index];
        let line = self.original.lines().nth(self.change.line - 1);
        SurvivingMutant {
            file: file.name.display().to_string(),
            line: self.change.line,
            source: shorten(line.unwrap_or_default().trim(), 200),
            change: self.change.description.clone(),
            ..SurvivingMutant::default()
        }
    }
}
