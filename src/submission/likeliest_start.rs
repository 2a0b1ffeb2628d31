//! Chooses the likeliest entry point among a student's files, before they are grouped into
//! programs. `starts` adds the other possibilities.

use super::dependencies::with_dependencies;
use super::file::FileRef;
use super::file_name::is_main;
use super::fuzzy_match::is_named_test;
use super::narrow::narrow;
use super::project::is_in_test_folder;

/// Maximum number of sources whose dependencies are compared to find an entry point.
pub const MAX_COMPARED_SOURCES: usize = 40;

/// Chooses among a student's `programs` for `problem`, whose dependencies are in `pool`.
///
/// A file without code goes last, and sources go before executables.
/// Then the entry point is the only file, `main.*`, the file named
/// after the problem, the only source that no other needs, or the only one with a `main` function.
pub fn among_submitted<'a>(
    programs: &[FileRef<'a>],
    problem: usize,
    pool: &[FileRef<'a>],
) -> Option<FileRef<'a>> {
    let mut programs = programs.to_vec();
    narrow(&mut programs, |file| !file.is_blank());
    narrow(&mut programs, |file| file.is_source());
    let is_in_tests = |file: FileRef| is_in_test_folder(file) && file.named_problem().is_none();
    if programs
        .iter()
        .any(|file| !is_in_tests(file) && file.has_entry_point())
    {
        programs.retain(|file| !is_in_tests(file));
    }
    let files = programs.iter().copied();
    let named_main = files.clone().filter(|file| is_main(file.stem()));
    if let Some(entry) = only(files.clone()).or_else(|| preferred(named_main)) {
        return Some(entry);
    }
    let mut dependencies = Vec::new();
    if programs.len() <= MAX_COMPARED_SOURCES {
        for &file in &programs {
            dependencies.extend(with_dependencies(file, pool).split_off(1));
        }
    }
    let runnable: Vec<FileRef> = files.clone().filter(|file| is_runnable(file)).collect();
    let is_library = |file: &FileRef<'a>| {
        !runnable.is_empty() && !runnable.contains(file) && dependencies.contains(file)
    };
    let is_named = |file: &FileRef<'a>| file.named_problem() == Some(problem);
    let named = files
        .clone()
        .filter(|file| is_named(file) && !is_library(file));
    let roots = files.filter(|file| !dependencies.contains(file));
    preferred(named)
        .or_else(|| only(roots))
        .or_else(|| only(runnable.iter().copied()))
}

/// The entry point of the program that `file` belongs to. That is `file` itself unless it is a
/// library for one of `drivers`, as `sum.cpp` may be for `main.cpp`.
pub fn of_program_with<'a>(
    file: FileRef<'a>,
    drivers: &[FileRef<'a>],
    pool: &[FileRef<'a>],
) -> FileRef<'a> {
    if drivers.is_empty() || file.has_entry_point() {
        return file;
    }
    for &driver in drivers.iter().take(MAX_COMPARED_SOURCES) {
        let may_start =
            is_main(driver.stem()) || (driver.is_compiled_together() && is_runnable(driver));
        if may_start && with_dependencies(driver, pool).contains(&file) {
            return driver;
        }
    }
    file
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

fn preferred<'a>(files: impl Iterator<Item = FileRef<'a>>) -> Option<FileRef<'a>> {
    files.max_by_key(|file| file.preference())
}

/// Whether the file has a `main` function and is not named like a unit test.
fn is_runnable(file: FileRef) -> bool {
    !is_named_test(file) && file.has_entry_point()
}
