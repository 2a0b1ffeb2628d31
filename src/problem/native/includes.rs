//! `include/`: the setter's drivers and headers, which are built together with each submission.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::language::{Language, Languages};
use crate::model::{Source, SourceFile};
use crate::problem::Include;

/// A source with one of these names is where the program starts.
const DRIVERS: [&str; 3] = ["main", "driver", "grader"];

/// A language gets its own sources, the files of `include/<its id>/`, and every file that is no source.
pub fn read(folder: &Path, languages: &Languages) -> Result<Vec<Include>> {
    let mut shared = Source::new("", Vec::new());
    let mut owned: Vec<(&Language, SourceFile)> = Vec::new();
    for file in Source::trusted(folder)?.files {
        let top = file.name.iter().next().unwrap_or_default();
        let named = languages.by_id(&top.to_string_lossy().to_lowercase());
        let inside = file
            .name
            .strip_prefix(top)
            .ok()
            .filter(|rest| !rest.as_os_str().is_empty());
        match (named.zip(inside), languages.of_file(&file.name)) {
            (Some((language, name)), _) => owned.push((
                language,
                SourceFile {
                    name: name.into(),
                    data: file.data,
                },
            )),
            (None, Some(language)) => {
                let is_misfiled = inside
                    .is_some_and(|name| name.parent() == Some(Path::new("")) && is_driver(name));
                let (top, id) = (folder.join(top), &language.id);
                ensure!(
                    !is_misfiled,
                    "{} holds a driver but names no language; call it `{id}`",
                    top.display()
                );
                owned.push((language, file));
            }
            (None, None) => shared.files.push(file),
        }
    }
    let mut includes = Vec::new();
    for language in languages.all() {
        let own: Vec<_> = owned
            .iter()
            .filter(|(of, _)| of.id == language.id)
            .map(|(_, file)| file.clone())
            .collect();
        if own.is_empty() {
            continue;
        }
        let starts = |name: &&PathBuf| is_driver(name) && languages.of_file(name).is_some();
        let entry = own.iter().map(|file| &file.name).find(starts).cloned();
        let mut all = shared.clone();
        all.overlay(&own);
        let submission_name = entry.as_deref().map(submission_name);
        includes.push(Include {
            language: Some(language.id.clone()),
            files: all.files,
            entry,
            submission_name,
        });
    }
    if !shared.files.is_empty() {
        includes.push(Include {
            language: None,
            files: shared.files,
            entry: None,
            submission_name: None,
        });
    }
    Ok(includes)
}

/// A function in any other language would be run as a whole program, and its author blamed for the silence.
pub fn driven_languages(includes: &[Include], languages: &Languages) -> Vec<String> {
    let drivers = includes
        .iter()
        .filter_map(|include| include.language.as_ref().zip(include.entry.as_ref()));
    // The extension may have been given to another language, as `.py` to PyPy.
    let ids = drivers.flat_map(|(id, entry)| {
        [
            Some(id),
            languages.of_file(entry).map(|language| &language.id),
        ]
    });
    ids.flatten()
        .cloned()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn is_driver(name: &Path) -> bool {
    DRIVERS.iter().any(|driver| {
        name.with_extension("")
            .as_os_str()
            .eq_ignore_ascii_case(driver)
    })
}

fn submission_name(driver: &Path) -> PathBuf {
    let extension = driver.extension().unwrap_or_default();
    let names_a_class = ["java", "kt", "cs"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    Path::new(if names_a_class {
        "Solution"
    } else {
        "solution"
    })
    .with_extension(extension)
}
