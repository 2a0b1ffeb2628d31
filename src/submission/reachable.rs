//! Finds the sources that some others need, directly or through more of them.

use std::collections::HashSet;
use std::path::PathBuf;

use super::source_text::text_of;
use crate::language::{Language, Languages};
use crate::model::SourceFile;
use crate::syntax::Outline;

/// The maximum number of sources that are compared with each other.
const MAX_SOURCES: usize = 300;

/// A source or a header.
pub struct Code<'a> {
    pub name: PathBuf,
    pub outline: Outline<'a>,
    pub language: &'a Language,
    pub is_header: bool,
    pub is_needed: bool,
    /// It is not needed merely for being in the same package as another.
    pub is_alone: bool,
}

impl<'a> Code<'a> {
    /// `None` for a file that is no code.
    pub fn of(file: &SourceFile, languages: &'a Languages) -> Option<Self> {
        let is_header = languages.is_header(&file.name);
        let language = languages.for_reading(&file.name);
        (is_header || languages.of_file(&file.name).is_some()).then(|| Self {
            name: file.name.clone(),
            outline: Outline::new(text_of(file), language),
            language,
            is_header,
            is_needed: false,
            is_alone: false,
        })
    }

    /// The names by which an import may refer to it.
    fn module_names(&self) -> impl Iterator<Item = String> {
        let stem = self.name.with_extension("");
        let is_package = ["__init__", "mod", "index"]
            .iter()
            .any(|own| stem.ends_with(own));
        let count = if is_package || self.language.finds_other_folders {
            2
        } else {
            1
        };
        let parts = stem
            .iter()
            .rev()
            .take(count)
            .map(|part| part.to_string_lossy().into());
        Vec::from_iter(parts).into_iter()
    }

    /// What it defines for other files to use without an import.
    fn linked_names(&self) -> impl Iterator<Item = &String> {
        let is_linked = self.language.is_compiled_together();
        let defined = self.outline.names().defined.iter();
        defined.filter(move |name| is_linked && !name.eq_ignore_ascii_case("main"))
    }
}

/// Marks all that the needed `files` need. `outside` are the words of other code that uses them.
pub fn mark_needed(files: &mut [Code<'_>], outside: &HashSet<String>) {
    let count = files.len().min(MAX_SOURCES);
    // One file is added at a time, so that of two that define the same names only the first is.
    while let Some(index) = (0..count).find(|&own| is_wanted(&files[own], files, outside)) {
        files[index].is_needed = true;
    }
}

fn is_wanted(file: &Code<'_>, all: &[Code<'_>], outside: &HashSet<String>) -> bool {
    if file.is_needed {
        return false;
    }
    let mut users = all.iter().filter(|own| own.is_needed);
    let is_module = file.is_header
        || !file.language.is_compiled_together()
        || file.language.finds_other_folders;
    let file_name = file.name.file_name().unwrap_or_default().to_string_lossy();
    let is_imported = |name: String| {
        outside.contains(&name) || users.clone().any(|own| own.outline.imports(&name))
    };
    let is_lacking = |name: &String| {
        let is_used = outside.contains(name)
            || users
                .clone()
                .any(|own| own.outline.names().used.contains(name));
        is_used
            && !users
                .clone()
                .any(|own| own.linked_names().any(|other| other == name))
    };
    let is_lacking = !file.is_header && file.linked_names().any(is_lacking);
    let is_imported = match file.is_header || !is_module {
        true => is_imported(file_name.into()),
        false => file.module_names().any(is_imported),
    };
    is_imported
        || is_lacking
        || users.any(|own| {
            let implements =
                own.is_header && !file.is_header && own.name.file_stem() == file.name.file_stem();
            let shares_package = !file.is_alone
                && file.language.finds_other_folders
                && own.name.parent() == file.name.parent();
            implements || shares_package
        })
}
