//! One file that a student submitted: what kind of file it is, and which problem its path names.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::build_tools::is_stale;
use super::file_name::{ARCHIVE_EXTENSIONS, has_extension, is_artifact_file, split_extension};
use super::item::{Item, ItemKind};
use super::notebook::{is_notebook, read_notebook};
use super::refusal::{Fault, Refusal};
use super::rules::NameRules;
use super::upload::{UploadRecord, UploadRole};
use crate::language::Language;
use crate::model::{Data, MIB};
use crate::syntax::{Outline, included_paths};
use crate::text::decode;

/// Maximum bytes of a source that are searched for its entry point and its dependencies.
pub const MAX_SCANNED_BYTES: u64 = MIB;
/// The first bytes of an ELF binary, of a script, and of a script with a byte order mark.
const EXECUTABLE_SIGNATURES: [&[u8]; 3] = [b"\x7fELF", b"#!", b"\xef\xbb\xbf#!"];

pub type FileRef<'a> = &'a SubmittedFile<'a>;

pub struct SubmittedFile<'a> {
    /// The position of the file in its student's list. Two files are equal if their ids are.
    pub id: usize,
    /// The folders and archives that lead to the file within the submission.
    pub folders: Vec<String>,
    /// The name without a copy suffix that a download added.
    pub name: String,
    /// The path as the teacher knows it.
    pub label: String,
    pub path: PathBuf,
    pub size: u64,
    pub kind: FileKind<'a>,
    pub role: UploadRole,
    /// The number of the copy, such as 2 for `sum (2).py`.
    pub copy: u32,
    pub record: UploadRecord,
    /// The problem whose folder or download held the upload.
    pub filed_under: Option<usize>,
    /// The index of its upload, if that is a folder or archive which was sent again later.
    pub resent_upload: Option<usize>,
    pub rules: &'a NameRules<'a>,
    outline: OnceCell<Outline<'a>>,
    included_names: OnceCell<Vec<String>>,
}

/// Only the files of one pool can be parts of one program. So a file that was deleted from a folder
/// does not come back from an earlier upload of that folder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pool {
    pub filed_under: Option<usize>,
    resent_upload: Option<usize>,
}

pub enum FileKind<'a> {
    Source(&'a Language),
    /// A file that sources include, such as a header.
    Companion,
    Executable,
    /// A file or folder that an editor or a build left.
    Artifact,
    /// Anything else, such as data or a report.
    Other,
    Refused(Refusal),
}

impl<'a> FileKind<'a> {
    /// A folder or archive comes here only if it is not entered, so it counts as an artifact.
    pub fn of(item: &Item, rules: &NameRules<'a>) -> Self {
        let outside_link = "it is a link to no file inside the submission";
        match &item.kind {
            ItemKind::File { .. } => Self::of_regular_file(item, rules),
            ItemKind::Folder | ItemKind::Archive => Self::Artifact,
            ItemKind::Link => Self::Refused(Refusal::invalid(outside_link)),
            ItemKind::Refused(refusal) => Self::Refused(refusal.clone()),
        }
    }

    fn of_regular_file(item: &Item, rules: &NameRules<'a>) -> Self {
        if let Some(language) = rules.language(&item.name) {
            return Self::Source(language);
        }
        if rules.languages.is_header(Path::new(&item.name)) {
            return Self::Companion;
        }
        if is_artifact_file(&item.name) {
            return Self::Artifact;
        }
        // Downloads lose the executable bit, so the content decides.
        let is_executable = |head: &[u8]| {
            let mut signatures = EXECUTABLE_SIGNATURES.iter();
            signatures.any(|signature| head.starts_with(signature))
        };
        match Data::file(&item.path).head(5) {
            Ok(head) if is_executable(&head) => Self::Executable,
            Ok(_) => Self::Other,
            Err(error) => Self::Refused(Refusal::internal(error)),
        }
    }
}

impl PartialEq for SubmittedFile<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> SubmittedFile<'a> {
    pub fn new(id: usize, item: &Item, rules: &'a NameRules<'a>) -> Self {
        Self {
            id,
            folders: Vec::new(),
            name: item.name.clone(),
            label: item.label.clone(),
            path: item.path.clone(),
            size: match item.kind {
                ItemKind::File { size } => size,
                _ => 0,
            },
            kind: FileKind::of(item, rules),
            role: UploadRole::MayNameProblem,
            copy: 0,
            record: UploadRecord::default(),
            filed_under: None,
            resent_upload: None,
            rules,
            outline: OnceCell::new(),
            included_names: OnceCell::new(),
        }
    }

    /// All of `items` but the folders and archives.
    pub fn list(items: &[Item], rules: &'a NameRules<'a>) -> Vec<Self> {
        let files = items.iter().filter(|item| !item.is_container()).enumerate();
        files.map(|(id, item)| Self::new(id, item, rules)).collect()
    }

    pub fn pool(&self) -> Pool {
        Pool {
            filed_under: self.filed_under,
            resent_upload: self.resent_upload,
        }
    }

    /// Whether the two have the same path within their uploads.
    pub fn is_namesake_of(&self, other: &SubmittedFile) -> bool {
        self.name == other.name && self.folders == other.folders
    }

    pub fn stem(&self) -> &str {
        split_extension(&self.name).0
    }

    pub fn language(&self) -> Option<&'a Language> {
        match self.kind {
            FileKind::Source(language) => Some(language),
            _ => None,
        }
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, FileKind::Source(_))
    }

    pub fn is_executable(&self) -> bool {
        matches!(self.kind, FileKind::Executable)
    }

    pub fn is_program(&self) -> bool {
        self.is_source() || self.is_executable()
    }

    /// Whether it is a folder that is not entered, or a file that a build made.
    pub fn is_build_output(&self) -> bool {
        match self.kind {
            FileKind::Artifact => true,
            FileKind::Source(_) | FileKind::Companion | FileKind::Refused(_) => false,
            FileKind::Executable | FileKind::Other => is_stale(&self.name, &Data::file(&self.path)),
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.kind, FileKind::Refused(_))
    }

    /// Whether the file could not be read, through no fault of the student's.
    pub fn has_grader_fault(&self) -> bool {
        matches!(&self.kind, FileKind::Refused(refusal) if refusal.fault == Fault::Grader)
    }

    /// Whether it is a source in a language whose compiler is given every source, so that one
    /// which does not belong can break the build.
    pub fn is_compiled_together(&self) -> bool {
        self.language().is_some_and(Language::is_compiled_together)
    }

    /// The problem that the file's own name names.
    pub fn named_problem(&self) -> Option<usize> {
        if self.role != UploadRole::MayNameProblem {
            return None;
        }
        // In the name of an executable, such as `1.2`, a dot may start no extension.
        if !self.is_source()
            && let Some(problem) = self.rules.problem(&self.name)
        {
            return Some(problem);
        }
        self.rules.problem_of_file(self.stem())
    }

    /// The path of the enclosing folder or archive that is named after a problem, and the problem.
    /// The innermost such name decides, and `sum/sum/` counts as one folder.
    pub fn problem_folder(&self) -> Option<(&[String], usize)> {
        let problem_of = |name: &String| {
            if has_extension(name, ARCHIVE_EXTENSIONS) {
                return self.rules.problem(split_extension(name).0);
            }
            self.rules.problem(name)
        };
        let problem = self.folders.iter().rev().find_map(problem_of)?;
        let mut problems = self.folders.iter().map(problem_of);
        let outermost = problems.position(|named| named == Some(problem))?;
        Some((&self.folders[..=outermost], problem))
    }

    /// The problem that the file's folder names, or else its own name.
    pub fn problem(&self) -> Option<usize> {
        let in_folder = self.problem_folder().map(|(_, problem)| problem);
        in_folder.or(self.named_problem())
    }

    /// The file's path from the folder that its first `depth` folders lead to.
    pub fn relative_path(&self, depth: usize) -> PathBuf {
        PathBuf::from_iter(&self.folders[depth..]).join(&self.name)
    }

    /// Whether the teacher should be told if the file is not graded. That is not so for the file of
    /// a problem that is not selected, or for a sibling.
    pub fn is_reported(&self) -> bool {
        let problem = self.problem().or(self.filed_under);
        self.role != UploadRole::Sibling
            && problem.is_none_or(|problem| self.rules.selected_name(problem).is_some())
    }

    /// The number of leading folders that the two files share.
    pub fn shared_depth(&self, other: &Self) -> usize {
        let pairs = self.folders.iter().zip(&other.folders);
        pairs.take_while(|(a, b)| a == b).count()
    }

    /// When two files could be graded, the one with the larger value is chosen. Times on disk
    /// play no part, so that every copy of a class gives the same result.
    pub fn preference(&'a self) -> impl Ord + use<'a> {
        (
            self.size > 0,
            self.record.time,
            self.is_source(),
            self.record.serial,
            Reverse(self.folders.len()),
            self.copy,
            Reverse(&self.label),
        )
    }

    /// The start of the file, or nothing if it cannot be read. The build then reports that.
    pub fn text(&self) -> String {
        let (name, data) = (Path::new(&self.name), Data::file(&self.path));
        if is_notebook(name) {
            // A damaged notebook is still the student's program, so it must not look blank.
            return read_notebook(name, &data, self.rules.languages)
                .unwrap_or_else(|_| "damaged()".into());
        }
        let head = data.head(MAX_SCANNED_BYTES);
        decode(&head.unwrap_or_default())
    }

    fn code(&self) -> String {
        match self.kind {
            FileKind::Source(_) | FileKind::Companion => self.text(),
            _ => String::new(),
        }
    }

    pub fn outline(&self) -> &Outline<'a> {
        self.outline.get_or_init(|| {
            let language = self.rules.languages.for_reading(Path::new(&self.name));
            Outline::new(self.code(), language)
        })
    }

    /// Whether an `#include` names a file called `name` as Windows reads it: in any letter case,
    /// and after either kind of slash.
    pub fn includes(&self, name: &str) -> bool {
        let names = self.included_names.get_or_init(|| {
            let language = self.rules.languages.for_reading(Path::new(&self.name));
            let code = self.code();
            let paths = included_paths(&code, &language.lexical).into_iter();
            let names = paths.filter_map(|path| path.rsplit(['/', '\\']).next());
            names.map(str::to_lowercase).collect()
        });
        names.contains(&name.to_lowercase())
    }

    /// Whether it is a source with nothing but white space and comments.
    pub fn is_blank(&self) -> bool {
        self.is_source() && self.size <= MAX_SCANNED_BYTES && self.outline().is_blank()
    }

    pub fn has_entry_point(&self) -> bool {
        self.is_source() && self.outline().has_entry_point()
    }
}
