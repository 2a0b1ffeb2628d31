//! Finds a setter's program by its name, such as `checker.cpp`, and collects its files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::ReadContext;
use super::listing::{FolderEntry, FolderListing};
use crate::language::EXECUTABLE;
use crate::model::{Data, MIB, Source, SourceFile};
use crate::text::decode;

/// The extensions of files that are not programs. A `checker.<ext>` with any other extension is
/// taken for a program, so that none is silently left out.
const NON_PROGRAM_EXTENSIONS: [&str; 22] = [
    "md", "txt", "pdf", "tex", "html", "toml", "json", "yaml", "yml", "log", "bak", "orig", "old",
    "o", "d", "pyc", "class", "dsym", "in", "out", "ans", "png",
];

/// The forms that a program can have, best first. An executable may be an outdated build.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ProgramForm {
    SourceFile,
    Folder,
    Executable,
    ExecutableWithExtension,
}

/// Finds the file or folder in `folder` whose stem is `role`.
pub fn find_program(
    context: &ReadContext,
    folder: &FolderListing,
    role: &str,
) -> Result<Option<Source>> {
    let form = |entry: &&FolderEntry| match entry {
        _ if context.is_source(&entry.path) => ProgramForm::SourceFile,
        _ if entry.is_folder => ProgramForm::Folder,
        _ if entry.name.contains('.') => ProgramForm::ExecutableWithExtension,
        _ => ProgramForm::Executable,
    };
    let programs = programs_in(context, folder);
    let mut candidates: Vec<_> = programs.filter(|entry| entry.has_stem(&[role])).collect();
    candidates.sort_by_key(form);
    let Some(chosen) = candidates.first() else {
        return Ok(None);
    };
    if let Some(other) = candidates.get(1)
        && form(other) <= ProgramForm::Folder
    {
        let message = format!("is the {role}, and {} is not used; keep one", other.name);
        context.warn_that(&chosen.path, &message);
    }
    source_with_headers(context, folder, &chosen.path).map(Some)
}

/// The files and folders in `folder` that may be programs.
pub fn programs_in<'a>(
    context: &ReadContext,
    folder: &'a FolderListing,
) -> impl Iterator<Item = &'a FolderEntry> {
    folder.entries.iter().filter(|entry| {
        let extension = entry.extension();
        let is_other_file = NON_PROGRAM_EXTENSIONS.contains(&extension.as_str())
            || extension.ends_with('~')
            || context.languages.is_header(&entry.path);
        context.is_source(&entry.path) || !is_other_file
    })
}

/// Reads the program at `path`, and adds the headers in `folder` that its language can include.
pub fn source_with_headers(
    context: &ReadContext,
    folder: &FolderListing,
    path: &Path,
) -> Result<Source> {
    let mut source = Source::read_following_links(path)?;
    if !context.is_source(path) && path.is_file() {
        source.language = Some(EXECUTABLE.into());
    }
    let names = source.files.iter().map(|file| &file.name);
    let languages = names.filter_map(|name| context.languages.of_file(name));
    let extensions: Vec<_> = languages
        .flat_map(|language| &language.header_extensions)
        .collect();
    let headers = files_where(folder, |file| extensions.contains(&&file.extension()));
    add_missing_files(&mut source, &headers);
    Ok(source)
}

/// The files in `folder` that meet a condition, each under its own name.
pub fn files_where(
    folder: &FolderListing,
    is_wanted: impl Fn(&FolderEntry) -> bool,
) -> Vec<SourceFile> {
    let wanted = folder.files().filter(|file| is_wanted(file));
    wanted.map(|file| SourceFile::at(&file.path)).collect()
}

/// Adds each of `files` to a program, unless it already has a file of that name.
pub fn add_missing_files<'a>(source: &mut Source, files: impl IntoIterator<Item = &'a SourceFile>) {
    for file in files {
        if !contains_file(&source.files, &file.name) {
            source.files.push(file.clone());
        }
    }
}

pub fn contains_file(files: &[SourceFile], name: impl AsRef<Path>) -> bool {
    files.iter().any(|file| file.name == name.as_ref())
}

pub fn source_file(name: impl Into<PathBuf>, data: impl Into<Data>) -> SourceFile {
    SourceFile {
        name: name.into(),
        data: data.into(),
    }
}

/// The first mebibyte of a source file, as text. It is empty if the file cannot be read.
pub fn source_text(file: &SourceFile) -> String {
    decode(&file.data.head(MIB).unwrap_or_default())
}

pub fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}
