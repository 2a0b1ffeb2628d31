//! Finds the sources that some others need, directly or through more of them.

use std::collections::HashSet;
use std::path::PathBuf;

use super::file_name::name_of;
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
    pub reach: Reach,
}

/// What can make a source needed. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Import,
    /// It defines a name that needed code lacks, or implements a needed header.
    Name,
    /// It is in the package of a needed source, in a language that builds whole packages.
    Package,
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
            reach: Reach::Package,
        })
    }

    /// The names by which an import may refer to it.
    fn import_names(&self) -> Vec<String> {
        let is_module = !self.language.is_compiled_together() || self.language.finds_other_folders;
        if self.is_header || !is_module {
            return vec![name_of(&self.name)];
        }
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
        parts.collect()
    }

    /// What it defines for other files to use without an import.
    fn linked_names(&self) -> impl Iterator<Item = &String> {
        let is_linked = self.language.is_compiled_together() && self.reach >= Reach::Name;
        let defined = self.outline.names().defined.iter();
        defined.filter(move |name| is_linked && !name.eq_ignore_ascii_case("main"))
    }

    fn implements(&self, header: &Self) -> bool {
        let is_pair =
            header.is_header && !self.is_header && header.name.file_stem() == self.name.file_stem();
        is_pair && self.reach >= Reach::Name
    }

    fn shares_package_with(&self, other: &Self) -> bool {
        self.reach == Reach::Package
            && self.language.finds_other_folders
            && self.name.parent() == other.name.parent()
    }
}

/// Marks all that the needed `files` need. `outside` are the words of other code that uses them.
pub fn mark_needed(files: &mut [Code<'_>], outside: &HashSet<String>) {
    let (mut waiting, mut unneeded): (Vec<usize>, Vec<usize>) =
        (0..files.len()).partition(|&own| files[own].is_needed);
    unneeded.truncate(MAX_SOURCES);
    let import_names = Vec::from_iter(files.iter().map(Code::import_names));
    let mut is_referred_to = Vec::from_iter(
        import_names
            .iter()
            .map(|names| names.iter().any(|name| outside.contains(name))),
    );
    let (mut used, mut defined) = (outside.clone(), HashSet::new());
    loop {
        for user in waiting.drain(..).map(|index| &files[index]) {
            used.extend(user.outline.names().used.iter().cloned());
            defined.extend(user.linked_names().cloned());
            for &index in &unneeded {
                is_referred_to[index] = is_referred_to[index]
                    || import_names[index]
                        .iter()
                        .any(|name| user.outline.imports(name))
                    || files[index].implements(user)
                    || files[index].shares_package_with(user);
            }
        }
        let is_lacking = |name: &String| used.contains(name) && !defined.contains(name);
        let is_wanted = |&index: &usize| {
            is_referred_to[index]
                || (!files[index].is_header && files[index].linked_names().any(is_lacking))
        };
        // One file is added at a time, so that of two that define the same names only the first is.
        let Some(position) = unneeded.iter().position(is_wanted) else {
            return;
        };
        let index = unneeded.remove(position);
        files[index].is_needed = true;
        waiting.push(index);
    }
}
