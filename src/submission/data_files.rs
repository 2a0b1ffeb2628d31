//! Chooses which of a student's other files their program finds when it runs, and under what names.
//!
//! They are copied for every run, so their size is bounded. A file that the code names goes first.

use std::path::{Path, PathBuf};

use super::file::{FileKind, FileRef};
use super::file_name::{has_extension, split_copy_suffix, split_extension};
use super::project;
use super::upload::UploadRole;
use crate::model::{Data, MIB, SourceFile};
use crate::text::is_one_of;

/// Maximum total size of the data files, in MiB.
pub const MAX_DATA_MIB: u64 = 16;
/// A file that the code does not name is added only while the total stays within this size.
const MAX_BYTES_WITH_UNNAMED: u64 = 4 * MIB;
pub const MAX_DATA_FILES: usize = 200;
const MAX_DOCUMENTS: usize = 10;
/// About this much of a program is searched for the names of files.
const MAX_SEARCHED_BYTES: usize = 1 << 20;
/// Reports, which no program is expected to read.
const DOCUMENT_EXTENSIONS: &str = "pdf doc docx odt rtf ppt pptx md exe";

#[derive(Clone, Default)]
pub struct DataFiles<'a> {
    pub files: Vec<FileRef<'a>>,
    /// Those of `files` that the code names.
    pub named: Vec<FileRef<'a>>,
    /// Files that the code names, but that are past the limits.
    pub too_large: Vec<FileRef<'a>>,
    /// Reports and the like, which the program is not given.
    pub documents: Vec<FileRef<'a>>,
}

impl<'a> DataFiles<'a> {
    /// `program` is built from the folder at `code_depth`, in the project at `root_depth`.
    pub fn find(
        program: &[FileRef<'a>],
        pool: &[FileRef<'a>],
        problem: usize,
        code_depth: usize,
        root_depth: usize,
    ) -> Self {
        let first = program[0];
        let mut files = pool.to_vec();
        files.retain(|file| {
            matches!(file.kind, FileKind::Other)
                && file.shared_depth(first) >= root_depth
                && file.problem_folder().is_none_or(|(_, own)| own == problem)
        });
        let mut found = Self::default();
        if files.is_empty() {
            return found;
        }
        let code = code_of(program);
        files.sort_by_cached_key(|file| (!is_named_in(&code, file), file.size));
        let mut bytes = 0;
        for file in files {
            let is_named = is_named_in(&code, file);
            let is_near = file.shared_depth(first) >= code_depth
                || file.folders.last().is_some_and(|name| code.contains(name));
            if !is_named && (!is_near || file.role == UploadRole::Sibling || is_document(file)) {
                let is_own = file.role != UploadRole::Sibling && is_document(file);
                let fits = file.size <= MAX_DATA_MIB * MIB && found.documents.len() < MAX_DOCUMENTS;
                found.documents.extend((is_own && fits).then_some(file));
                continue;
            }
            let max_bytes = if is_named {
                MAX_DATA_MIB * MIB
            } else {
                MAX_BYTES_WITH_UNNAMED
            };
            if bytes + file.size > max_bytes || found.files.len() == MAX_DATA_FILES {
                found.too_large.extend(is_named.then_some(file));
                continue;
            }
            bytes += file.size;
            found.files.push(file);
            found.named.extend(is_named.then_some(file));
        }
        found
    }

    /// The file that the code names and that looks like the student's own trial input, if any.
    pub fn trial_input(&self) -> Option<FileRef<'a>> {
        self.named.iter().copied().find(|file| is_trial_input(file))
    }

    pub fn remove_trial_inputs(&mut self) {
        self.files.retain(|file| !is_trial_input(file));
    }

    /// Each file under its path from the folder at `depth`. Students also run a program from its
    /// own folder, and IDEs put `src` and `resources` on the class path, so a file below one of
    /// those has a second name that starts there.
    pub fn to_source_files(&self, depth: usize, entry: Option<&Path>) -> Vec<SourceFile> {
        let entry_folder = entry.and_then(Path::parent).unwrap_or(Path::new(""));
        let folders = ["src/main/resources", "src"].map(Path::new);
        let mut names: Vec<(PathBuf, FileRef)> = Vec::new();
        for &folder in [Path::new(""), entry_folder].iter().chain(&folders) {
            for &file in &self.files {
                let path = file.relative_path(depth);
                names.extend(path.strip_prefix(folder).map(|name| (name.into(), file)));
            }
        }
        for &file in &self.named {
            let path = file.relative_path(depth);
            names.extend(name_before_copying(file).map(|name| (path.with_file_name(name), file)));
        }
        let mut files: Vec<SourceFile> = Vec::new();
        for (name, file) in names {
            if !files.iter().any(|other| other.clashes_with(&name)) {
                let data = Data::file(&file.path);
                files.push(SourceFile { name, data });
            }
        }
        files
    }
}

fn code_of(program: &[FileRef]) -> String {
    let mut code = String::new();
    for file in program {
        if code.len() < MAX_SEARCHED_BYTES && !matches!(file.kind, FileKind::Other) {
            code += &file.text();
        }
    }
    code
}

fn is_named_in(code: &str, file: FileRef) -> bool {
    code.contains(&file.name) || name_before_copying(file).is_some_and(|name| code.contains(&name))
}

/// `words.txt` for `words-1.txt`, as a platform or a browser renames a second upload.
fn name_before_copying(file: FileRef) -> Option<String> {
    let (stem, extension) = split_extension(&file.name);
    split_copy_suffix(stem).map(|(base, _)| format!("{base}{extension}"))
}

pub fn is_document(file: FileRef) -> bool {
    has_extension(&file.name, DOCUMENT_EXTENSIONS)
        || is_one_of(file.stem(), "readme license")
        || project::marks_project_root(file)
}

/// Many programs read such a file if it exists, and standard input otherwise.
fn is_trial_input(file: FileRef) -> bool {
    let stem = file.stem().trim_end_matches(|c: char| !c.is_alphabetic());
    is_one_of(stem, "in inp input test sample") || has_extension(&file.name, "in inp")
}
