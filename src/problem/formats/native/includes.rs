//! Reads `include/`: the setter's drivers and headers, which are built with each submission.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::language::{Language, Languages};
use crate::model::{Include, Source, SourceFile};
use crate::problem::Problem;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::is_any_of;

/// A source file with one of these stems holds the program's entry point.
const DRIVER_STEMS: [&str; 3] = ["main", "driver", "grader"];
/// The extensions of the languages in which a file is named after its class.
const CLASS_FILE_EXTENSIONS: [&str; 3] = ["java", "kt", "cs"];

/// A language gets its own sources, the files of `include/<its id>/`, and every file that is not a
/// source. If there are drivers, only their languages are allowed: a function in any other would be
/// run as a whole program, and its author blamed for printing nothing. A project has no driver,
/// and gets every file that is in no language's folder.
pub fn add_includes(context: &ReadContext, is_project: bool, problem: &mut Problem) -> Result<()> {
    let Some(folder) = context.listing.folder("include") else {
        return Ok(());
    };
    let languages = context.languages;
    let mut files = Vec::new();
    for mut file in Source::read_following_links(folder)?.files {
        let language = match take_language_folder(&mut file, languages) {
            None if !is_project => language_of_source(&file.name, folder, languages)?,
            named => named,
        };
        files.push((language.map(|language| &language.id), file));
    }
    let files_of = |id: Option<&String>| -> Vec<SourceFile> {
        let own = files.iter().filter(|(owner, _)| *owner == id);
        own.map(|(_, file)| file.clone()).collect()
    };
    let shared = files_of(None);
    for language in languages.all() {
        let own = files_of(Some(&language.id));
        if own.is_empty() {
            continue;
        }
        let mut names = own.iter().map(|file| &file.name);
        let driver = names.find(|name| !is_project && is_driver(name) && context.is_source(name));
        if let Some(driver) = driver {
            // The extension may have been given to another language, as `.py` to PyPy.
            let allowed = languages.of_file(driver).into_iter().chain([language]);
            let ids = allowed.map(|language| language.id.clone());
            problem.supported_languages.extend(ids);
        }
        let mut combined = Source::new("", shared.clone());
        combined.overlay(&own);
        problem.includes.push(Include {
            language: Some(language.id.clone()),
            files: combined.files,
            entry: driver.cloned(),
            submission_name: driver.map(|driver| submission_name(driver)),
        });
    }
    problem.supported_languages.sort();
    problem.supported_languages.dedup();
    if !shared.is_empty() {
        problem.includes.push(Include {
            language: None,
            files: shared,
            entry: None,
            submission_name: None,
        });
    }
    Ok(())
}

/// If the file is in a folder that is named after a language, takes that folder off its name.
fn take_language_folder<'a>(
    file: &mut SourceFile,
    languages: &'a Languages,
) -> Option<&'a Language> {
    let mut parts = file.name.iter();
    let language = languages.by_id(&parts.next()?.to_string_lossy().to_lowercase())?;
    parts.clone().next()?;
    file.name = parts.as_path().into();
    Some(language)
}

/// The language that a file under `include` is for, if it is for only one.
fn language_of_source<'a>(
    name: &Path,
    include: &Path,
    languages: &'a Languages,
) -> Result<Option<&'a Language>> {
    let language = languages.of_file(name);
    if let Some(Language { id, .. }) = language
        && let [top, file] = Vec::from_iter(name)[..]
        && is_driver(file.as_ref())
    {
        let folder = include.join(top);
        bail!(
            "{} holds a driver but names no language; call it `{id}`",
            folder.display()
        );
    }
    Ok(language)
}

fn is_driver(name: &Path) -> bool {
    is_any_of(&name.with_extension("").to_string_lossy(), &DRIVER_STEMS)
}

/// The name under which a driver finds the submission.
fn submission_name(driver: &Path) -> PathBuf {
    let extension = driver.extension().unwrap_or_default();
    let is_class = is_any_of(&extension.to_string_lossy(), &CLASS_FILE_EXTENSIONS);
    let stem = if is_class { "Solution" } else { "solution" };
    Path::new(stem).with_extension(extension)
}
