//! Chooses the file at which a `Source` starts, if it names none: a setter's program, or a
//! student's folder in which no file could start.

use std::path::Path;

use super::file::MAX_SCANNED_BYTES;
use super::file_name::is_main;
use super::narrow::narrow;
use super::refusal::Refusal;
use super::source_text::{LoadedSource, read_normalized};
use crate::language::{Language, Languages};
use crate::model::{Include, Source, SourceFile};
use crate::syntax::has_entry_point;

/// Chooses among `texts`, the files of `source` that are in `language`, and returns an index.
pub fn among_sources(
    texts: &[LoadedSource],
    source: &Source,
    language: &Language,
) -> Result<usize, Refusal> {
    let has_main = |text: &LoadedSource| has_entry_point(&text.code(), language);
    let min_depth = texts.iter().map(|text| depth(&text.name)).min();
    let mut best: Vec<(usize, &LoadedSource)> = texts.iter().enumerate().collect();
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

pub fn is_named_main(name: &Path) -> bool {
    is_main(&name.file_stem().unwrap_or_default().to_string_lossy())
}

pub fn depth(name: &Path) -> usize {
    name.components().count()
}

/// Whether another of `all` has the stem of `text` as a word, and so may import it.
fn is_referenced(text: &LoadedSource, all: &[LoadedSource]) -> bool {
    let stem = text.name.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_separator = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    let mut others = all.iter().filter(|other| other.name != text.name);
    others.any(|other| other.bytes.split(is_separator).any(|word| word == stem))
}

pub fn file_has_entry_point(file: &SourceFile, language: &Language) -> bool {
    let bytes = read_normalized(&file.data, MAX_SCANNED_BYTES);
    bytes.is_ok_and(|bytes| has_entry_point(&String::from_utf8_lossy(&bytes), language))
}
