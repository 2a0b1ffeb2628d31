//! The jury's solutions under `submissions/`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cases::Tree;
use super::comments;
use super::expected::{Rules, kind_of};
use super::programs::Programs;
use crate::model::Source;
use crate::problem::foreign_code::{language_id, settle_language, text_of};
use crate::problem::listing::{Entry, Listing};
use crate::problem::{Expectation, Problem, Scope, Solution};

const STANDARD_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

pub struct Reader<'a> {
    pub programs: &'a Programs<'a>,
    pub tree: &'a Tree,
    pub rules: Rules,
}

impl Reader<'_> {
    /// One that cannot be run, or of which nothing is expected, is left out.
    pub fn read(&self, submissions: &Listing, problem: &mut Problem) -> Result<()> {
        let mut references = Vec::new();
        for folder in self
            .programs
            .candidates(submissions)
            .filter(|entry| entry.is_folder)
        {
            for entry in self.programs.candidates(&Listing::of(&folder.path)?) {
                match self.solution(&folder.name, entry) {
                    Ok((solution, is_model)) => {
                        if kind_of(&folder.name) == "accepted" && self.is_always_right(&solution) {
                            references.push((
                                !is_model,
                                solution.source.language.is_some(),
                                problem.authoring.solutions.len(),
                            ));
                        }
                        problem.authoring.solutions.push(solution);
                    }
                    Err(error) => problem
                        .authoring
                        .skipped_programs
                        .push(format!("a solution is left out: {error:#}")),
                }
            }
        }
        // For `stress`: the model solution, or else one that is not Python.
        problem.reference = references
            .into_iter()
            .min()
            .map(|(.., index)| problem.authoring.solutions[index].source.clone());
        Ok(())
    }

    /// With whether it is the model solution.
    fn solution(&self, folder: &str, entry: &Entry) -> Result<(Solution, bool)> {
        let name = format!("{folder}/{}", entry.name);
        let mut source = self.programs.source(&entry.path)?;
        let mut is_model = false;
        for rule in self.rules.matching(&name) {
            source.language = rule
                .entry
                .language
                .as_deref()
                .map(language_id)
                .or(source.language);
            source.entry = rule
                .entry
                .entrypoint
                .as_ref()
                .and_then(|at| entry_file(&source, at))
                .or(source.entry);
            is_model |= rule.entry.model_solution == Some(true);
        }
        settle_language(&mut source, self.programs.languages, true)?;
        if self.suits_pypy(&source) {
            source.language = Some("pypy".into());
        }
        let expectation = self.expectation(folder, &name, &source)?;
        Ok((
            Solution {
                name: format!("submissions/{name}"),
                source,
                expectation,
            },
            is_model,
        ))
    }

    fn expectation(&self, folder: &str, name: &str, source: &Source) -> Result<Expectation> {
        let mut expectation = self.rules.expectation(folder, name)?;
        if !STANDARD_FOLDERS.contains(&folder) {
            let stated = comments::results(source)?;
            if !stated.is_empty() {
                let rules = stated
                    .into_iter()
                    .map(|demand| (Scope::All, demand))
                    .collect();
                expectation = Expectation {
                    label: "its @EXPECTED comment".into(),
                    rules,
                    ..Expectation::default()
                };
            }
        }
        if kind_of(folder) == "partially_accepted" {
            expectation
                .rules
                .extend(comments::grades(source, self.tree));
        }
        let label = &source.label;
        ensure!(
            !expectation.rules.is_empty(),
            "no verdict is expected of {label}; give one in submissions.yaml"
        );
        Ok(expectation)
    }

    /// In a scoring problem an accepted solution may be one heuristic among others.
    fn is_always_right(&self, solution: &Solution) -> bool {
        let is_timed = solution.expectation.timed.contains(&Scope::All);
        is_timed
            && !(self.programs.metadata.is_scoring
                && self.programs.metadata.validation_is("custom"))
    }

    /// Kattis and DOMjudge run Python on PyPy, and the jury chose its limits by that.
    fn suits_pypy(&self, source: &Source) -> bool {
        let languages = self.programs.languages;
        let mut ids = source
            .files
            .iter()
            .filter_map(|file| Some(languages.of_file(&file.name)?.id.as_str()))
            .peekable();
        let is_python = match &source.language {
            Some(id) => id == "python",
            None => ids.peek().is_some() && ids.all(|id| id == "python"),
        };
        is_python
            && !source
                .files
                .iter()
                .any(|file| text_of(file).contains("numpy"))
    }
}

/// An entry point is a file, or for Java and Kotlin a class.
fn entry_file(source: &Source, entry: &str) -> Option<PathBuf> {
    let class = entry.rsplit('.').next().unwrap_or(entry);
    let names = source.files.iter().map(|file| &file.name);
    let has_stem = |stem: &str| {
        names.clone().find(|name| {
            name.file_stem()
                .is_some_and(|own| own.eq_ignore_ascii_case(stem))
        })
    };
    let file = names.clone().find(|name| name.as_os_str() == entry);
    file.or_else(|| has_stem(class))
        .or_else(|| has_stem(class.strip_suffix("Kt")?))
        .cloned()
}
