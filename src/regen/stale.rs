//! Finds the tests that `regen` once generated and that no entry names now. A test is removed whole,
//! or not at all.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::manifest::Manifest;
use crate::model::Data;
use crate::problem::{Problem, Test};

#[derive(Default)]
pub struct StaleTests<'a> {
    /// The names of those to remove.
    pub names: HashSet<&'a str>,
    pub files: Vec<PathBuf>,
    /// One for each that is kept.
    pub warnings: Vec<String>,
}

impl<'a> StaleTests<'a> {
    pub fn of(problem: &'a Problem, manifest: &Manifest) -> Self {
        let link_targets = LazyCell::new(|| link_targets(problem));
        let mut stale = Self::default();
        for test in &problem.tests {
            let input = test.input.as_ref().and_then(Data::path);
            if problem.authoring.generated_tests.contains(&*test.name)
                || !input.is_some_and(|path| manifest.lists(problem, path))
            {
                continue;
            }
            if let Some(reason) = reason_to_keep(problem, test, manifest, &link_targets) {
                stale.warnings.push(format!(
                    "{}: no entry generates test {} now, but {reason}, so it is kept as a \
                     hand-written test; remove its files if it is outdated",
                    problem.name, test.name
                ));
                continue;
            }
            stale.names.insert(&test.name);
            let paths = files_of(test).filter_map(Data::path);
            stale.files.extend(paths.map(PathBuf::from));
        }
        stale
    }
}

fn files_of(test: &Test) -> impl Iterator<Item = &Data> {
    test.input.iter().chain(&test.answer)
}

fn reason_to_keep(
    problem: &Problem,
    test: &Test,
    manifest: &Manifest,
    link_targets: &HashSet<PathBuf>,
) -> Option<&'static str> {
    let mut paths = files_of(test).filter_map(|file| file.path()?.canonicalize().ok());
    if !files_of(test).all(|file| manifest.is_unchanged(problem, file)) {
        Some("someone has changed its input or its answer")
    } else if !test.runs_like(&problem.authoring.test_defaults) || !test.effects.is_empty() {
        Some("it has files that regen did not generate")
    } else if paths.any(|path| path.ancestors().any(|own| link_targets.contains(own))) {
        Some("a symbolic link leads to it")
    } else {
        None
    }
}

/// The files and folders to which the links inside `tests/` lead.
fn link_targets(problem: &Problem) -> HashSet<PathBuf> {
    let entries = WalkDir::new(problem.package.folder.join("tests")).min_depth(1);
    let links = entries
        .into_iter()
        .flatten()
        .filter(|own| own.path_is_symlink());
    links.flat_map(|link| link.path().canonicalize()).collect()
}
