//! Resolves a program that is written in a known language: which files are its sources, what they
//! are called in the build, and which of them the compiler is given.
//!
//! A program may rely on its author's system or build tool. The modules below each adapt it to one
//! such thing. The adapted program is built first, and the program as written is its fallback.

mod cargo;
mod go_module;
mod headers;
mod mixed;
mod own_main;
mod rewrites;

use std::collections::HashSet;
use std::mem::replace;
use std::path::{Path, PathBuf};

use super::refusal::Refusal;
use super::renames::Renames;
use super::source_text::{LoadedSource, has_uppercase_c_extension};
use super::spec::{ProgramSpec, SourceSpec};
use super::{entry_point, jvm};
use crate::language::{Language, Languages, Manifest, Toolchains};
use crate::model::{Source, SourceFile};
use crate::syntax;

pub fn resolve_sources(
    source: &Source,
    language: &Language,
    toolchains: &Toolchains,
) -> Result<ProgramSpec, Refusal> {
    let languages = toolchains.languages();
    let mut spec = as_written(source, language, languages)?;
    // Each of these is tried if the one after it is rejected.
    let mut fallbacks = Vec::new();
    let adapted = headers::correct_includes(&spec, language, languages)
        .or_else(|| rewrites::apply(&spec, language, languages));
    if let Some(adapted) = adapted {
        fallbacks.push(replace(&mut spec, adapted));
    }
    if source.has_driver
        && let Some(renamed) = own_main::rename(&spec, language, languages)
    {
        fallbacks.push(replace(&mut spec, renamed));
    }
    match language.manifest {
        Some(Manifest::Cargo) => {
            if let Some(package) = cargo::as_package(&spec, language) {
                fallbacks.push(replace(&mut spec, package));
            }
        }
        Some(Manifest::GoModule) => {
            if let Some(module) = go_module::as_module(&spec, toolchains) {
                fallbacks.push(go_module::without_module(replace(&mut spec, module)));
            }
        }
        None => {}
    }
    if let Some(mixed) = mixed::with_other_languages(&spec, language, toolchains) {
        fallbacks.extend([replace(&mut spec, mixed.linked), mixed.in_one_language]);
    }
    if !language.retry_flags.is_empty() {
        let mut retry = spec.clone();
        retry.flags.extend_from_slice(&language.retry_flags);
        fallbacks.push(retry);
    }
    let with_fallback = |first: ProgramSpec, fallback: SourceSpec| {
        ProgramSpec::WithFallback(first.into(), ProgramSpec::Sources(fallback).into())
    };
    Ok(fallbacks
        .into_iter()
        .rfold(ProgramSpec::Sources(spec), with_fallback))
}

fn as_written(
    source: &Source,
    language: &Language,
    languages: &Languages,
) -> Result<SourceSpec, Refusal> {
    let mut texts = Vec::new();
    let mut files = Vec::new();
    for file in &source.files {
        // An only file and a given entry point are sources whatever their extension.
        let is_given = source.files.len() == 1 || source.entry.as_ref() == Some(&file.name);
        if is_given || has_extension_of(language, file, languages) {
            texts.push(LoadedSource::read(file, source, language, languages)?);
        } else if languages.is_header(&file.name) || mixed::is_linkable(file, language, languages) {
            files.push(LoadedSource::read(file, source, language, languages)?.into_file());
        } else {
            files.push(file.clone());
        }
    }
    let entry = entry_point::among_sources(&texts, source, language)?;
    texts.swap(0, entry);
    let original_names: Vec<PathBuf> = texts.iter().map(|text| text.name.clone()).collect();
    if source.files.len() == 1 {
        texts[0].name = standard_name(&texts[0].name, language);
    }
    let mut main_class = String::new();
    if language.has_main_class() {
        jvm::name_after_public_classes(&mut texts, language);
        main_class = jvm::main_class(&texts[0], language);
    }
    let mut spec = SourceSpec::single(&language.id, files, texts[0].name.clone());
    spec.main_class = main_class;
    spec.flags.clone_from(&source.flags);
    spec.renames = renames(&texts, &original_names);
    if texts.len() > 1 {
        spec.compile_units
            .extend(other_compile_units(&texts, source, language));
    }
    spec.files
        .extend(texts.into_iter().map(LoadedSource::into_file));
    Ok(spec)
}

/// A language such as PyPy has no extensions of its own, and takes those of its stand-in.
fn has_extension_of(language: &Language, file: &SourceFile, languages: &Languages) -> bool {
    let id = languages.of_file(&file.name).map(|own| &own.id);
    id.is_some_and(|id| *id == language.id || Some(id) == language.fallback_language.as_ref())
        || (language.id == "c" && has_uppercase_c_extension(file))
}

/// The name for a program of one file: `main`, with an extension of the language. One name for all
/// lets identical sources share a build, and keeps `queue.py` from hiding a standard module.
fn standard_name(name: &Path, language: &Language) -> PathBuf {
    let extension = name.extension().unwrap_or_default();
    let mut extension = extension.to_string_lossy().to_lowercase();
    if !language.extensions.contains(&extension) {
        extension = language.extensions.first().cloned().unwrap_or(extension);
    }
    name.with_file_name("main").with_extension(extension)
}

fn renames(texts: &[LoadedSource], original_names: &[PathBuf]) -> Renames {
    let mut renames = Vec::new();
    for (text, original) in texts.iter().zip(original_names) {
        if text.name != *original {
            let new = text.name.display().to_string();
            renames.push((new, original.display().to_string()));
        }
    }
    Renames::new(renames)
}

/// The sources that the compiler is given besides the entry point, which is the first of `texts`.
/// It is not given other programs, unit tests, or files that it finds by itself.
fn other_compile_units(
    texts: &[LoadedSource],
    source: &Source,
    language: &Language,
) -> Vec<PathBuf> {
    let mut included_names = HashSet::new();
    for text in texts {
        for path in syntax::include_directives(&text.code(), &language.lexical) {
            included_names.insert(path.file_name().to_lowercase());
        }
    }
    let allows_second_main = language.has_main_class() || source.has_driver;
    let entry_folder = texts[0].name.parent();
    let mut units = Vec::new();
    for text in &texts[1..] {
        let code = text.code();
        let name = text.name.file_name().unwrap_or_default().to_string_lossy();
        let is_found = included_names.contains(&name.to_lowercase())
            || (language.finds_other_folders && text.name.parent() != entry_folder);
        let is_other_program = !allows_second_main && syntax::is_meant_as_program(&code, language);
        let is_left_out =
            is_left_out(&text.name, language) && !is_left_out(&texts[0].name, language);
        let is_tooling = is_left_out || syntax::is_unit_test(&code, language);
        if !is_found && !is_other_program && !is_tooling {
            units.push(text.name.clone());
        }
    }
    units
}

fn is_left_out(name: &Path, language: &Language) -> bool {
    let mut paths = language.left_out.iter();
    paths.any(|path| name.ancestors().any(|ancestor| ancestor.ends_with(path)))
}
