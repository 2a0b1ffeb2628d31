//! Corrects each `#include` that names one of the program's files in a way that only the author's
//! build understood: through an include path, in another letter case, or with backslashes.
//!
//! The line itself is changed, so this works with any compile command.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::language::{Language, Languages};
use crate::submission::source_text::{mask_non_ascii, read_normalized};
use crate::submission::spec::SourceSpec;
use crate::syntax::{IncludedPath, include_directives};

/// Maximum number of `#include` lines in one file that are looked at.
const MAX_INCLUDES: usize = 200;
/// The folders in which `#include <…>` finds a program's own headers.
const INCLUDE_FOLDERS: [&str; 4] = ["include", "includes", "inc", "headers"];

/// Returns `None` if nothing needs correcting.
pub fn correct_includes(
    spec: &SourceSpec,
    language: &Language,
    languages: &Languages,
) -> Option<SourceSpec> {
    if language.header_extensions.is_empty() || spec.files.len() == 1 {
        return None;
    }
    let names: Vec<&Path> = spec.files.iter().map(|file| &*file.name).collect();
    let mut corrected = None;
    for (index, file) in spec.files.iter().enumerate() {
        let has_includes = !languages
            .for_reading(&file.name)
            .header_extensions
            .is_empty();
        if has_includes
            && let Ok(bytes) = read_normalized(&file.data, u64::MAX)
            && let Some(bytes) = correct_file(&file.name, bytes, &names, language)
        {
            let copy = corrected.get_or_insert_with(|| spec.clone());
            copy.files[index].data = bytes.into();
        }
    }
    corrected
}

fn correct_file(
    name: &Path,
    mut bytes: Vec<u8>,
    names: &[&Path],
    language: &Language,
) -> Option<Vec<u8>> {
    let text = String::from_utf8(bytes.clone()).unwrap_or_else(|_| mask_non_ascii(&bytes));
    let mut paths = include_directives(&text, &language.lexical);
    paths.truncate(MAX_INCLUDES);
    let folder = name.parent()?;
    let mut unused = names.to_vec();
    // Beside `"String.h"`, or within it, `"string.h"` means the system's header.
    unused.retain(|&other| other != name);
    paths.retain(|path| {
        let found = found_as_written(path, folder, names);
        unused.retain(|&other| Some(other) != found);
        found.is_none()
    });
    let mut is_changed = false;
    for path in paths.iter().rev() {
        if let Some(target) = intended_file(path, folder, &unused) {
            let quoted = format!("\"{}\"", relative_path(folder, target).display());
            bytes.splice(path.span.clone(), quoted.into_bytes());
            is_changed = true;
        }
    }
    is_changed.then_some(bytes)
}

/// The file that the compiler finds: one in `folder`, or else one at the top of the program.
fn found_as_written<'a>(
    path: &IncludedPath<'_>,
    folder: &Path,
    names: &[&'a Path],
) -> Option<&'a Path> {
    let find = |start: &Path| {
        let wanted = join(start, path.text.split('/'))?;
        names.iter().copied().find(|&name| name == wanted)
    };
    let beside = path.is_quoted.then(|| find(folder)).flatten();
    beside.or_else(|| find(Path::new("")))
}

/// Among the files whose paths end like `path`, prefers the one that Windows finds from `folder`,
/// then the same letter case, then the nearest.
fn intended_file<'a>(
    path: &IncludedPath<'_>,
    folder: &Path,
    names: &[&'a Path],
) -> Option<&'a Path> {
    let parts = path.text.split(['/', '\\']);
    let from_folder = join(folder, parts.clone()).map(|path| lowercase(&path));
    let ending: PathBuf = parts
        .filter(|part| !matches!(*part, "" | "." | ".."))
        .collect();
    ending.file_name()?;
    let lowercase_ending = lowercase(&ending);
    let matches = names.iter().copied().filter(|name| {
        if path.is_quoted {
            return lowercase(name).ends_with(&lowercase_ending);
        }
        // A looser rule would put a program's `String.h` in the place of `<string.h>`.
        let mut folders = INCLUDE_FOLDERS.iter();
        folders.any(|include| name.ends_with(Path::new(include).join(&ending)))
    });
    matches.max_by_key(|name| {
        let is_exact_place = Some(lowercase(name)) == from_folder;
        let nearness = (shared_depth(folder, name), Reverse(name.iter().count()));
        (is_exact_place, name.ends_with(&ending), nearness)
    })
}

/// Returns `None` for a path that leaves the program's folder.
fn join<'a>(folder: &Path, parts: impl Iterator<Item = &'a str>) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in parts {
        match part {
            "" | "." => {}
            ".." => path = path.parent()?.into(),
            _ => path.push(part),
        }
    }
    Some(path)
}

fn relative_path(folder: &Path, target: &Path) -> PathBuf {
    let depth = shared_depth(folder, target);
    let up: PathBuf = folder.iter().skip(depth).map(|_| "..").collect();
    up.iter().chain(target.iter().skip(depth)).collect()
}

fn shared_depth(first: &Path, second: &Path) -> usize {
    first.iter().zip(second).take_while(|(a, b)| a == b).count()
}

fn lowercase(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_includes_that_mean_a_file_of_the_program_are_corrected() {
        let languages = Languages::builtin().unwrap();
        let names = [
            "src/a.c",
            "src/String.h",
            "include/n.h",
            "old/lib/N.h",
            "top.h",
        ]
        .map(Path::new);
        for (written, expected) in [
            (r#""n.h""#, Some(r#""../include/n.h""#)),
            ("<n.h>", Some(r#""../include/n.h""#)),
            (r#""..\Include\N.H""#, Some(r#""../include/n.h""#)),
            (r#""lib\\n.h""#, Some(r#""../old/lib/N.h""#)),
            (r#""../include/n.h""#, None),
            (r#""top.h""#, None),
            (r#""""#, None),
            ("<string.h>", None),
            ("\"string.h\"\n#include \"String.h\"", None),
        ] {
            let line = |path| format!("#include {path}\n").into_bytes();
            let language = languages.for_reading(names[0]);
            let corrected = correct_file(names[0], line(written), &names, language);
            assert_eq!(corrected, expected.map(line), "{written}");
        }
    }
}
