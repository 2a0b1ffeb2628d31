//! Learns from the reference under which names unit tests expect a student's code.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::language::{Framework, Language, ShellValues};
use crate::model::SourceFile;
use crate::problem::reader::ReadContext;
use crate::problem::reader::programs::source_text;
use crate::submission::{LibraryRules, package_of};
use crate::syntax::{JvmOutline, file_words};

/// `test_sources` are the tests and their helpers, and `test_file` is one of them. `files` are the
/// reference's, and `problem` is a name.
pub fn library_rules(
    context: &ReadContext,
    framework: &Framework,
    test_sources: Vec<SourceFile>,
    test_file: &Path,
    files: &[SourceFile],
    problem: &str,
) -> Result<LibraryRules> {
    let languages = context.languages;
    let test_words = &words_of(&test_sources);
    // The extension may have been given to a stand-in, as `.py` to PyPy.
    let stand_in = languages
        .of_file(test_file)
        .filter(|own| own.fallback_language.as_ref() == Some(&framework.language));
    let language = stand_in
        .or(languages.by_id(&framework.language))
        .with_context(|| {
            format!(
                "[frameworks.{}] names the language `{}`, which does not exist",
                framework.id, framework.language
            )
        })?;
    let is_code = |file: &&SourceFile| {
        (context.is_source(&file.name) || languages.is_header(&file.name))
            && !framework.leaves_out(&file.name)
            && !framework.is_named_as_test(&file.name)
    };
    let code = Vec::from_iter(files.iter().filter(is_code));
    let module = problem.replace(|c: char| !c.is_alphanumeric(), "_");
    let name_of = |file: &&SourceFile| match &framework.library_file {
        Some(name) if code.len() == 1 => name.into(),
        _ if file
            .name
            .with_extension("")
            .as_os_str()
            .eq_ignore_ascii_case("reference") =>
        {
            lone_name(file, language, &[problem, &module, "solution"], test_words)
        }
        _ => file.name.clone(),
    };
    let packages = BTreeSet::from_iter(code.iter().map(|file| package_of(&source_text(file))));
    let has_packages = language.has_main_class() || language.finds_other_folders;
    let is_manifest =
        |file: &&SourceFile| framework.manifests.iter().any(|name| file.name == *name);
    let cargo = files.iter().find(|file| file.name == *"Cargo.toml");
    let cargo = cargo
        .map(|own| source_text(own).parse::<toml::Table>())
        .transpose();
    Ok(LibraryRules {
        framework: Arc::new(framework.clone()),
        language: language.id.clone(),
        layout: code.iter().map(name_of).collect(),
        manifests: files.iter().filter(is_manifest).cloned().collect(),
        package: packages
            .first()
            .filter(|_| has_packages && packages.len() == 1)
            .cloned(),
        test_sources,
        test_words: test_words.clone(),
        values: cargo_values(
            &cargo
                .context("the reference's Cargo.toml is not valid")?
                .unwrap_or_default(),
            &module,
        ),
    })
}

/// The name of a reference that is one file: its public class, or the first of `stems` that the tests use.
fn lone_name(
    file: &SourceFile,
    language: &Language,
    stems: &[&str],
    test_words: &HashSet<String>,
) -> PathBuf {
    let class = language
        .has_main_class()
        .then(|| JvmOutline::new(&source_text(file), &language.lexical).public_class);
    let stem = class
        .flatten()
        .or_else(|| Some((*stems.iter().find(|own| test_words.contains(**own))?).into()));
    let extension = file.name.extension().unwrap_or_default();
    stem.map_or(file.name.clone(), |stem| {
        Path::new(&stem).with_added_extension(extension)
    })
}

/// The crate's name, its edition, and the flags for its default features.
fn cargo_values(manifest: &toml::Table, default_name: &str) -> ShellValues {
    let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = text("lib", "name")
        .or(text("package", "name"))
        .unwrap_or(default_name);
    let features = manifest
        .get("features")
        .and_then(|own| own.get("default")?.as_array());
    let features = features
        .into_iter()
        .flatten()
        .filter_map(toml::Value::as_str);
    ShellValues::default()
        .with("crate", name.replace('-', "_"))
        .with("edition", text("package", "edition").unwrap_or("2021"))
        .with_words(
            "features",
            features.map(|own| format!("--cfg=feature=\"{own}\"")),
        )
}

/// The names in the sources, and the paths with their last parts.
fn words_of(sources: &[SourceFile]) -> HashSet<String> {
    let mut words = HashSet::new();
    for text in sources.iter().map(source_text) {
        let paths = BTreeSet::from_iter(file_words(&text));
        words.extend(
            paths
                .iter()
                .filter_map(|path| path.rsplit('/').next())
                .map(String::from),
        );
        let names = paths
            .iter()
            .flat_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.extend(names.map(String::from));
    }
    words
}
