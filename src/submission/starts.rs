//! Lists the files at which a student's program may start, the likeliest first. Where there are
//! several, the tests decide among them.

use std::cmp::Reverse;

use super::dependencies::with_dependencies;
use super::file::FileRef;
use super::file_name::{has_extension, is_main};
use super::likeliest_start::{MAX_COMPARED_SOURCES, among_submitted};
use super::{fuzzy_match, project};
use crate::text::is_one_of;

/// The programs that IDEs put into a new project are no larger than this.
const MAX_TEMPLATE_BYTES: u64 = 1200;

/// The possible entry points among a student's `programs` for `problem`, whose dependencies are in
/// `pool`.
pub fn possible_starts<'a>(
    programs: &[FileRef<'a>],
    problem: usize,
    pool: &[FileRef<'a>],
) -> Vec<FileRef<'a>> {
    let likeliest = among_submitted(programs, problem, pool);
    let mut others = programs.to_vec();
    others.retain(|&file| Some(file) != likeliest && could_start(file));
    if others.is_empty() {
        return Vec::from_iter(likeliest);
    }
    others.sort_by_key(|file| Reverse((mentions_problem(file, problem), file.preference())));
    others.truncate(MAX_COMPARED_SOURCES);
    let mut libraries = Vec::new();
    for &file in likeliest.iter().chain(&others) {
        let needed = with_dependencies(file, pool).split_off(1);
        // A file named `test` is a program of its own only if it does not use the likeliest one.
        if fuzzy_match::is_named_test(file) && likeliest.is_some_and(|own| needed.contains(&own)) {
            libraries.push(file);
        } else {
            libraries.extend(needed);
        }
    }
    others.retain(|file| !libraries.contains(file));
    others.retain(|file| likeliest.is_none_or(|first| competes_with(file, first, problem)));
    // Where the likeliest only defines functions too, the problem has a driver that calls them.
    if likeliest.is_some_and(|first| !only_defines(first) && !looks_like_template(first)) {
        others.retain(|file| !only_defines(file));
    }
    let mut starts = Vec::from_iter(likeliest.into_iter().chain(others));
    starts.sort_by_cached_key(|file| looks_like_template(file));
    match project::declared_start(&starts, pool) {
        // A new project's build file names its template, and students often leave both as they are.
        Some(declared) if !is_one_of(declared.stem(), "main index app") => vec![declared],
        _ => starts,
    }
}

/// Whether the file is a source that could be run, and is no part of a project's tests or set-up.
pub fn could_start(file: FileRef) -> bool {
    let is_test = fuzzy_match::is_named_test(file) && !is_one_of(file.stem(), "test");
    let is_set_up = is_one_of(&file.name, "__init__.py setup.py conftest.py build.rs");
    if is_test || is_set_up || file.is_blank() || project::is_in_test_folder(file) {
        return false;
    }
    let language = file.language();
    language.is_some_and(|language| !language.is_linked() || file.has_entry_point())
}

/// Whether `file` may have been meant although `likeliest` is there. Next to a file that is named
/// after the problem, it needs a name that says so.
fn competes_with(file: FileRef, likeliest: FileRef, problem: usize) -> bool {
    likeliest.named_problem() != Some(problem)
        || is_main(file.stem())
        || file.stem() == likeliest.stem()
        || mentions_problem(file, problem)
}

/// Whether the file is a Python module that does nothing when it is run.
fn only_defines(file: FileRef) -> bool {
    let runs_code = |line: &str| {
        let first_word = line.split(' ').next().unwrap_or_default();
        let is_statement = line.starts_with(|c: char| c.is_alphabetic() || "_[(".contains(c))
            && !is_one_of(first_word, "def async class import from");
        is_statement && line.contains(['(', ':'])
    };
    has_extension(&file.name, "py") && !file.text().lines().any(runs_code)
}

/// Whether the file may be the greeting that an IDE wrote. Such a file is tried last, so that it is
/// not graded where no program passes a test.
fn looks_like_template(file: FileRef) -> bool {
    if file.size > MAX_TEMPLATE_BYTES || !is_one_of(file.stem(), "main app program") {
        return false;
    }
    let text = file.text().to_lowercase();
    text.contains("\"hello") || text.contains("print_hi(")
}

fn mentions_problem(file: FileRef, problem: usize) -> bool {
    file.named_problem() == Some(problem) || fuzzy_match::possible_problems(file).contains(&problem)
}
