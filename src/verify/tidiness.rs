//! Warnings of tests that add nothing, and of files that nothing uses.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::course::Course;
use crate::model::Data;
use crate::problem::Problem;
use crate::text::abbreviated_list;

const MAX_NAMED: usize = 10;

/// `digests` are those of the tests' inputs, in order.
pub fn duplicates(problem: &Problem, digests: impl Iterator<Item = Key>) -> Option<String> {
    let (mut first_with, mut pairs) = (HashMap::new(), Vec::new());
    let digest_of = |data: &Data| Key::of_data(data).ok();
    for (test, digest) in problem.tests.iter().zip(digests) {
        // Other tools' packages copy a test into each group that needs it.
        let group = test
            .name
            .rsplit_once('/')
            .filter(|_| problem.is_foreign())
            .map(|(group, _)| group);
        let files: Vec<_> = test
            .files
            .iter()
            .map(|file| (&file.name, digest_of(&file.data)))
            .collect();
        // An interactor may keep its secret in the answer.
        let secret = test
            .answer
            .as_ref()
            .filter(|_| problem.rules.task.interactor().is_some())
            .map(digest_of);
        let given = (digest, group, files, secret, &test.args, &test.checker_args);
        let first = *first_with.entry(given).or_insert(&test.name);
        if *first != test.name {
            pairs.push(format!("{} repeats {first}", test.name));
        }
    }
    listed(&pairs).map(|pairs| {
        format!(
            "{}: duplicate tests, with the same input: {pairs}",
            problem.name
        )
    })
}

/// Those that reading the problem has not warned of already.
pub fn stray_files(problem: &Problem, course: &Course) -> Option<String> {
    let is_told = |path: &&PathBuf| {
        course
            .catalog
            .warnings
            .iter()
            .any(|told| told.contains(&*path.to_string_lossy()))
    };
    // Other tools' readers name the first, and count the rest.
    if problem.is_foreign()
        && problem
            .authoring
            .stray_files
            .first()
            .as_ref()
            .is_some_and(is_told)
    {
        return None;
    }
    let sources = unused_sources(problem, course);
    let strays = problem
        .authoring
        .stray_files
        .iter()
        .chain(&sources)
        .filter(|path| !is_told(path));
    let inside = |path: &PathBuf| {
        path.strip_prefix(&problem.package.folder)
            .unwrap_or(path)
            .display()
            .to_string()
    };
    let names: Vec<_> = strays.map(inside).collect();
    listed(&names)
        .map(|names| format!("{}: stray files, which nothing uses: {names}", problem.name))
}

/// Such as a misspelt `validater.py`, whose checks would never run.
fn unused_sources(problem: &Problem, course: &Course) -> Vec<PathBuf> {
    let juries = problem
        .rules
        .task
        .programs()
        .chain(&problem.authoring.validators);
    let programs = juries
        .map(|jury| &jury.source)
        .chain(&problem.reference)
        .chain(problem.authoring.generator.as_deref());
    let used: Vec<&Path> = programs
        .flat_map(|source| &source.files)
        .filter_map(|file| file.data.path())
        .collect();
    let entries = fs::read_dir(&problem.package.folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|_| problem.package.writable);
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_unused = |path: &PathBuf| {
        course.languages.of_file(path).is_some() && !used.contains(&path.as_path())
    };
    let mut unused: Vec<_> = shown.map(|entry| entry.path()).filter(is_unused).collect();
    unused.sort();
    unused
}

fn listed(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| {
        abbreviated_list(
            &items.iter().map(String::as_str).collect::<Vec<_>>(),
            MAX_NAMED,
        )
    })
}
