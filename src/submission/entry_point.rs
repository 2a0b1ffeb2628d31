//! Chooses the file at which a program starts.
//!
//! A student's files may hold several programs, so `among_submitted` and `of_program_with` choose
//! before the files are grouped, and `starts` adds the other possibilities. Each is recorded in its
//! own `Source::entry`. The other functions choose within a `Source` that has none: a setter's
//! program, or a student's folder in which no file could start.

use std::path::Path;

use super::dependencies::with_dependencies;
use super::file::{FileRef, MAX_SCANNED_BYTES};
use super::file_name::is_main;
use super::fuzzy_match::is_named_test;
use super::project::is_in_test_folder;
use super::refusal::Refusal;
use super::source_text::{SourceText, read_normalized};
use crate::language::{EXECUTABLE, Language, Languages};
use crate::model::{Include, Source, SourceFile};
use crate::syntax::has_entry_point;

/// Maximum number of sources whose dependencies are compared to find an entry point.
pub const MAX_COMPARED_SOURCES: usize = 40;

/// Chooses among a student's `programs` for `problem`, whose dependencies are in `pool`.
///
/// Sources go before executables. Then the entry point is the only file, `main.*`, the file named
/// after the problem, the only source that no other needs, or the only one with a `main` function.
pub fn among_submitted<'a>(
    programs: &[FileRef<'a>],
    problem: usize,
    pool: &[FileRef<'a>],
) -> Option<FileRef<'a>> {
    let mut programs = programs.to_vec();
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

/// The language that was asked for, or else that of the entry point or of the likeliest one.
pub fn language_of<'a>(source: &Source, languages: &'a Languages) -> Result<&'a Language, Refusal> {
    let id = match (&source.language, &source.entry) {
        (Some(id), _) => Some(id),
        (None, Some(entry)) => languages.of_file(entry).map(|language| &language.id),
        (None, None) => likeliest_language(source, languages).map(|language| &language.id),
    };
    let id = id.map_or(EXECUTABLE, String::as_str);
    let unknown = || format!("there is no language `{id}`; add [languages.{id}] to grader.toml");
    languages
        .by_id(id)
        .ok_or_else(|| Refusal::internal(unknown()))
}

fn likeliest_language<'a>(source: &Source, languages: &'a Languages) -> Option<&'a Language> {
    let files = source.files.iter();
    let sources = files.filter_map(|file| Some((file, languages.of_file(&file.name)?)));
    let mut sources: Vec<_> = sources.collect();
    // The files are read only if they are in more than one language.
    if sources.windows(2).any(|pair| pair[0].1.id != pair[1].1.id) {
        narrow(&mut sources, |(file, _)| is_named_main(&file.name));
        narrow(&mut sources, |(file, own)| file_has_entry_point(file, own));
    }
    let shallowest = sources.iter().min_by_key(|(file, _)| depth(&file.name));
    shallowest.map(|&(_, language)| language)
}

/// Chooses among `texts`, the files of `source` that are in `language`, and returns an index.
pub fn among_sources(
    texts: &[SourceText],
    source: &Source,
    language: &Language,
) -> Result<usize, Refusal> {
    let has_main = |text: &SourceText| has_entry_point(&text.code(), language);
    let min_depth = texts.iter().map(|text| depth(&text.name)).min();
    let mut best: Vec<(usize, &SourceText)> = texts.iter().enumerate().collect();
    narrow(&mut best, |(_, text)| {
        source.entry.as_ref() == Some(&text.name)
    });
    if language.is_linked() {
        narrow(&mut best, |(_, text)| has_main(text));
    }
    narrow(&mut best, |(_, text)| is_named_main(&text.name));
    narrow(&mut best, |(_, text)| !is_referenced(text, texts));
    narrow(&mut best, |(_, text)| has_main(text));
    narrow(&mut best, |(_, text)| Some(depth(&text.name)) == min_depth);
    let reason = match best[..] {
        [(index, _)] => return Ok(index),
        // Any file will do, since the linker reports that there is no entry point.
        [(index, first), ..] if language.is_linked() && !has_main(first) => return Ok(index),
        [] => format!("{} holds no {} source", source.label, language.name),
        _ => {
            let names = best.iter().map(|(_, text)| text.name.to_string_lossy());
            let names = Vec::from_iter(names).join(", ");
            format!("any of {names} could be the start; name one of them `main`")
        }
    };
    Err(Refusal::invalid(reason))
}

/// Chooses the given entry point, or else `main.*`, or else the first file.
pub fn among_executables<'a>(files: &'a [SourceFile], source: &Source) -> Option<&'a SourceFile> {
    let mut best: Vec<&SourceFile> = files.iter().collect();
    narrow(&mut best, |file| source.entry.as_ref() == Some(&file.name));
    narrow(&mut best, |file| {
        file.name.file_stem() == Some("main".as_ref())
    });
    best.first().copied()
}

/// The setter's driver: the included file that is declared to be one or, in a language whose
/// sources are linked, the first that has a `main` function.
pub fn among_included<'a>(
    include: &'a Include,
    language: &Language,
    languages: &Languages,
) -> Option<&'a Path> {
    if include.entry.is_some() || !language.is_linked() {
        return include.entry.as_deref();
    }
    let driver = include.files.iter().find(|file| {
        let id = languages.of_file(&file.name).map(|own| &own.id);
        id == Some(&language.id) && file_has_entry_point(file, language)
    })?;
    Some(&driver.name)
}

/// Keeps the candidates that pass `test`, unless none does or there is no choice left.
fn narrow<T: Copy>(candidates: &mut Vec<T>, test: impl Fn(T) -> bool) {
    if candidates.len() > 1 {
        let passed: Vec<T> = candidates.iter().copied().filter(|&c| test(c)).collect();
        if !passed.is_empty() {
            *candidates = passed;
        }
    }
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

fn is_named_main(name: &Path) -> bool {
    is_main(&name.file_stem().unwrap_or_default().to_string_lossy())
}

fn depth(name: &Path) -> usize {
    name.components().count()
}

/// Whether another of `all` has the stem of `text` as a word, and so may import it.
fn is_referenced(text: &SourceText, all: &[SourceText]) -> bool {
    let stem = text.name.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_separator = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    let mut others = all.iter().filter(|other| other.name != text.name);
    others.any(|other| other.bytes.split(is_separator).any(|word| word == stem))
}

fn file_has_entry_point(file: &SourceFile, language: &Language) -> bool {
    let bytes = read_normalized(&file.data, MAX_SCANNED_BYTES);
    bytes.is_ok_and(|bytes| has_entry_point(&String::from_utf8_lossy(&bytes), language))
}
