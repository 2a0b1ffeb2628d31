//! Warns of duplicate tests, and of files in a problem's folder that nothing uses.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::course::Course;
use crate::model::Data;
use crate::problem::Problem;
use crate::text::abbreviated_list;

/// The most tests or files that one warning names.
const MAX_NAMED: usize = 10;

/// `digests` are those of the tests' inputs, in order.
pub fn duplicates(problem: &Problem, digests: impl Iterator<Item = Key>) -> Option<String> {
    let mut first_by_content = HashMap::new();
    let mut repeats = Vec::new();
    let digest_of = |data: &Data| Key::of_data(data).ok();
    for (test, digest) in problem.tests.iter().zip(digests) {
        // Other tools' packages copy a test into each group that needs it.
        let group = match test.name.rsplit_once('/') {
            Some((group, _)) if problem.is_foreign() => Some(group),
            _ => None,
        };
        // An interactor may keep its secret in the answer.
        let secret = match &test.answer {
            Some(answer) if problem.rules.task.is_interactive() => digest_of(answer),
            _ => None,
        };
        let files = test.files.iter();
        let files = Vec::from_iter(files.map(|file| (&file.name, digest_of(&file.data))));
        let call = (
            &test.args,
            &test.command,
            test.unit.as_ref().map(|own| (own.file, &own.id)),
        );
        let content = (digest, group, files, secret, call, &test.checker_args);
        let first = *first_by_content.entry(content).or_insert(&test.name);
        if *first != test.name {
            repeats.push(format!("{} repeats {first}", test.name));
        }
    }
    warning(problem, "duplicate tests, with the same input", &repeats)
}

/// Leaves out the files that reading the problem has already warned of.
pub fn stray_files(problem: &Problem, course: &Course) -> Option<String> {
    let authoring = &problem.authoring;
    let sources = unused_sources(problem, course);
    let mut names = Vec::new();
    for path in authoring.stray_files.iter().chain(&sources) {
        if !authoring.reported_files.contains(path) {
            let name = path.strip_prefix(&problem.package.folder).unwrap_or(path);
            names.push(name.display().to_string());
        }
    }
    warning(problem, "stray files, which nothing uses", &names)
}

/// Source files that are no program of the problem, such as a misspelt `validater.py`.
fn unused_sources(problem: &Problem, course: &Course) -> Vec<PathBuf> {
    if !problem.package.writable {
        return Vec::new();
    }
    let authoring = &problem.authoring;
    let programs = problem.rules.task.programs().chain(&authoring.validators);
    let mut sources = Vec::from_iter(programs.map(|program| &program.source));
    sources.extend(
        problem
            .reference
            .iter()
            .chain(authoring.generator.as_deref()),
    );
    let files = sources.iter().flat_map(|source| &source.files);
    let used: Vec<&Path> = files.filter_map(|file| file.data.path()).collect();
    let mut unused = Vec::new();
    let entries = fs::read_dir(&problem.package.folder).into_iter().flatten();
    for entry in entries.flatten() {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && course.languages.of_file(&path).is_some() && !used.contains(&&*path) {
            unused.push(path);
        }
    }
    unused.sort();
    unused
}

fn warning(problem: &Problem, what: &str, items: &[String]) -> Option<String> {
    let items = Vec::from_iter(items.iter().map(String::as_str));
    let listed = abbreviated_list(&items, MAX_NAMED);
    (!items.is_empty()).then(|| format!("{}: {what}: {listed}", problem.name))
}
