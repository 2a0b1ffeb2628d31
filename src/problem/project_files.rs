//! Finds the names of the files that a problem asks of a student's project.

use std::collections::BTreeSet;

use super::Problem;
use super::reader::source_text;
use crate::syntax::file_words;

/// The names with an extension that its commands, its `include/` or its reference have. `*` in one
/// stands for any text.
pub fn project_files(problem: &Problem) -> BTreeSet<String> {
    let project = problem.building.project.iter();
    let commands = project.flat_map(|own| own.build.iter().chain(&own.run));
    let of_tests = problem
        .tests
        .iter()
        .flat_map(|test| test.command.iter().chain(&test.args));
    let mut texts = Vec::from_iter(commands.chain(of_tests).cloned());
    let included = problem.includes.iter().flat_map(|own| &own.files);
    texts.extend(included.map(source_text));
    let reference = problem.reference.iter().flat_map(|own| &own.files);
    texts.extend(reference.map(|file| file.name.display().to_string()));
    let words = texts.iter().flat_map(|text| file_words(text));
    let names = words.filter_map(|word| word.rsplit('/').next());
    names
        .filter(|name| name.contains('.'))
        .map(|name| name.replace('%', "*"))
        .collect()
}
