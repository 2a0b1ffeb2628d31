//! Finds which of a student's other files a source depends on: headers, modules and classes.

use std::cmp::Reverse;

use super::file::{FileKind, FileRef};
use crate::language::Language;
use crate::text::is_one_of;

/// Maximum number of files that are searched, nearest first. It bounds the time that one
/// submission can take.
pub const MAX_SEARCHED_FILES: usize = 300;

/// Returns `start`, followed by all files in `pool` that it depends on, directly or not.
pub fn with_dependencies<'a>(start: FileRef<'a>, pool: &[FileRef<'a>]) -> Vec<FileRef<'a>> {
    let Some(language) = start.language() else {
        return vec![start];
    };
    let mut program = Closure {
        start,
        language,
        files: vec![start],
    };
    let mut remaining = nearest_files(start, pool);
    // Imports are certain, so all are followed before a file is added for a name that it defines.
    let mut next_for_imports = 0;
    let mut next_for_names = 0;
    loop {
        if let Some(&user) = program.files.get(next_for_imports) {
            next_for_imports += 1;
            remaining.retain(|&file| !(program.is_imported(file, user) && program.add(file)));
        } else if let Some(&user) = program.files.get(next_for_names) {
            next_for_names += 1;
            remaining.retain(|&file| !(program.defines_name_for(file, user) && program.add(file)));
        } else {
            return program.files;
        }
    }
}

fn nearest_files<'a>(start: FileRef<'a>, pool: &[FileRef<'a>]) -> Vec<FileRef<'a>> {
    let mut files = pool.to_vec();
    files.retain(|&file| {
        let is_unusable = file.is_refused() || file.is_executable();
        file != start && !is_unusable && !matches!(file.kind, FileKind::Artifact)
    });
    files.sort_by_key(|file| {
        (
            matches!(file.kind, FileKind::Other),
            Reverse(file.shared_depth(start)),
            file.folders.len(),
            Reverse(file.record),
            file.name.len(),
        )
    });
    files.truncate(MAX_SEARCHED_FILES);
    files
}

/// The transitive closure of a source's dependencies, as far as it has been found.
struct Closure<'a> {
    start: FileRef<'a>,
    language: &'a Language,
    files: Vec<FileRef<'a>>,
}

impl<'a> Closure<'a> {
    /// Returns false, and adds nothing, for a second source of the same name that would be linked.
    fn add(&mut self, file: FileRef<'a>) -> bool {
        let is_duplicate = self.language.is_compiled_together()
            && file.is_source()
            && self.files.iter().any(|other| other.name == file.name);
        if !is_duplicate {
            self.files.push(file);
        }
        !is_duplicate
    }

    /// Whether `file` is in the program's language or, as with C and C++, one that shares its
    /// headers and may be linked with it.
    fn is_compatible(&self, file: FileRef) -> bool {
        let headers = &self.language.header_extensions;
        file.language().is_some_and(|language| {
            language.id == self.language.id
                || language
                    .header_extensions
                    .iter()
                    .any(|own| headers.contains(own))
        })
    }

    fn is_imported(&self, file: FileRef<'a>, user: FileRef<'a>) -> bool {
        let outline = user.outline();
        let subfolders = &file.folders[file.shared_depth(user)..];
        let is_searched = |name: &String| outline.imports(name) || is_one_of(name, "include inc");
        let is_named = file.name.contains('.') && outline.imports(&file.name);
        if is_named && subfolders.iter().all(is_searched) {
            return true;
        }
        // A build file may put any folder on the include path, so the nearest header counts.
        if matches!(file.kind, FileKind::Companion) && user.includes(&file.name) {
            let mut names = self.files.iter().map(|own| &own.name);
            return !names.any(|name| name.eq_ignore_ascii_case(&file.name));
        }
        if is_named || !self.is_compatible(file) {
            return false;
        }
        if self.language.is_compiled_together() {
            let is_header = matches!(user.kind, FileKind::Companion);
            let has_same_stem = user.stem().eq_ignore_ascii_case(file.stem());
            return is_header && has_same_stem && !file.has_entry_point();
        }
        let is_package = !subfolders.is_empty() && is_one_of(file.stem(), "__init__ mod index");
        (is_package || outline.imports(file.stem())) && subfolders.iter().all(is_searched)
    }

    /// Whether `file` defines a name that `user` uses and that the program does not define yet.
    fn defines_name_for(&self, file: FileRef<'a>, user: FileRef<'a>) -> bool {
        if !self.language.is_compiled_together() || !self.is_compatible(file) {
            return false;
        }
        let stem = file.stem();
        let may_be_used_class = self.language.has_main_class() && user.outline().may_contain(stem);
        // Most files beside one problem's source belong to other problems, and need not be read.
        let problems = file.named_problem().zip(self.start.named_problem());
        let is_part = file.stem() != self.start.stem() && problems.is_some_and(|(a, b)| a == b);
        if !may_be_used_class && problems.is_some() && !is_part {
            return false;
        }
        let defined = |file: FileRef<'a>| &file.outline().names().defined;
        let is_undefined = |name: &str| {
            user.outline().names().used.contains(name)
                && !self.files.iter().any(|&own| defined(own).contains(name))
        };
        // Where the command names the class to start at, a helper class may have its own `main`.
        if may_be_used_class && is_undefined(stem) && defined(file).contains(stem) {
            return true;
        }
        defined(file).iter().any(|name| is_undefined(name)) && !file.has_entry_point()
    }
}
