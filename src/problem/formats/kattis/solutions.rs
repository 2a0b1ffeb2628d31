//! Reads the setter's solutions under a Kattis package's `submissions/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::expectation_comments::{add_expected_grades, stated_expectation};
use super::programs::{ProgramReader, has_file_stem};
use super::python::prefer_pypy;
use super::submission_rules::{SubmissionRules, standard_folder_name};
use super::test_groups::TestGroup;
use crate::model::Source;
use crate::problem::reader::listing::FolderListing;
use crate::problem::reader::program_language::{ProgramKind, language_id, resolve_language};
use crate::problem::{Problem, Scope, Solution};

/// In these folders, DOMjudge's comments do not replace what the folder's name expects.
const STANDARD_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

pub struct SolutionReader<'a> {
    pub programs: ProgramReader<'a>,
    pub root: &'a TestGroup,
    pub rules: SubmissionRules,
}

impl SolutionReader<'_> {
    /// Adds the solutions and chooses the reference. A solution that cannot be run, or of which
    /// nothing is expected, is left out.
    pub fn add_solutions(&self, submissions: &FolderListing, problem: &mut Problem) -> Result<()> {
        let mut references = Vec::new();
        let entries = self.programs.candidates(submissions);
        for folder in entries.filter(|entry| entry.is_folder) {
            for entry in self.programs.candidates(&FolderListing::of(&folder.path)?) {
                let name = format!("{}/{}", folder.name, entry.name);
                match self.solution(&folder.name, &name, &entry.path) {
                    Ok(solution) => {
                        if self.is_always_right(&folder.name, &solution) {
                            references.push((self.is_model(&name), solution.source.clone()));
                        }
                        problem.authoring.solutions.push(solution);
                    }
                    Err(error) => problem.authoring.skip("a solution", &error),
                }
            }
        }
        // `stress` uses the model solution, or else a fast one: Python has its language set.
        references.sort_by_key(|(is_model, source)| (!is_model, source.language.is_some()));
        problem.reference = references.into_iter().next().map(|(_, source)| source);
        Ok(())
    }

    /// `name` is the solution's path below `submissions/`.
    fn solution(&self, folder: &str, name: &str, path: &Path) -> Result<Solution> {
        let source = self.source(name, path)?;
        let mut expectation = self.rules.expectation(folder, name)?;
        if !STANDARD_FOLDERS.contains(&folder) {
            let stated = stated_expectation(&source)?;
            if !stated.rules.is_empty() {
                expectation = stated;
            }
        }
        if standard_folder_name(folder) == "partially_accepted" {
            add_expected_grades(&source, self.root, &mut expectation);
        }
        if expectation.rules.is_empty() {
            let label = &source.label;
            bail!("no verdict is expected of {label}; give one in submissions.yaml");
        }
        Ok(Solution {
            name: format!("submissions/{name}"),
            source,
            expectation,
        })
    }

    fn source(&self, name: &str, path: &Path) -> Result<Source> {
        let languages = self.programs.context.languages;
        let mut source = self.programs.source(path)?;
        for rule in self.rules.matching(name) {
            if let Some(language) = &rule.keys.language {
                source.language = Some(language_id(language));
            }
            if let Some(entry_point) = &rule.keys.entrypoint {
                source.entry = entry_file(&source, entry_point).or(source.entry);
            }
        }
        let has_stated_language = source.language.is_some();
        resolve_language(&mut source, ProgramKind::Solution, languages)?;
        if !has_stated_language {
            prefer_pypy(&mut source, languages);
        }
        Ok(source)
    }

    fn is_model(&self, name: &str) -> bool {
        let mut rules = self.rules.matching(name);
        rules.any(|rule| rule.keys.model_solution == Some(true))
    }

    /// Where a validator gives the scores, an accepted solution may be one heuristic among others.
    fn is_always_right(&self, folder: &str, solution: &Solution) -> bool {
        let metadata = self.programs.metadata;
        standard_folder_name(folder) == "accepted"
            && solution.expectation.timed.contains(&Scope::All)
            && !(metadata.is_scoring && metadata.validation_is("custom"))
    }
}

/// The file for an entry point, which is a file's name, or for Java and Kotlin a class.
fn entry_file(source: &Source, entry_point: &str) -> Option<PathBuf> {
    let class = entry_point.rsplit('.').next().unwrap_or(entry_point);
    let names = || source.files.iter().map(|file| &file.name);
    let with_stem = |stem| names().find(|name| has_file_stem(name, stem));
    let file = names().find(|name| name.as_os_str() == entry_point);
    file.or_else(|| with_stem(class))
        .or_else(|| with_stem(class.strip_suffix("Kt")?))
        .cloned()
}
