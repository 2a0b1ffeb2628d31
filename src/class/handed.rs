//! One file of a student's, and what kind of thing it is.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::delivery::{Purpose, Stamp};
use super::listing::{Fault, Item, Kind};
use super::naming::{Rules, has_extension, is_litter_file, split_extension};
use super::outline::Outline;
use crate::language::Language;
use crate::model::{Data, MIB};
use crate::text::decode;

/// How much of a source is searched for its entry point and for what it needs.
const MAX_OUTLINED: u64 = MIB;

pub struct Handed<'a> {
    /// The folders and archives that lead to it within the submission.
    pub folders: Vec<String>,
    /// Without a download's mark.
    pub name: String,
    pub label: String,
    pub path: PathBuf,
    pub size: u64,
    pub role: Role<'a>,
    pub purpose: Purpose,
    /// 2 for `sum (2).py`.
    pub copy: u32,
    pub stamp: Stamp,
    /// The problem under which it was filed.
    pub filed_under: Option<usize>,
    outline: OnceCell<Outline>,
}

pub enum Role<'a> {
    Source(&'a Language),
    /// A header or the like.
    Companion,
    Executable,
    Litter,
    Other,
    Refused(Fault),
}

impl<'a> Handed<'a> {
    /// A folder here is one that is not entered.
    pub fn new(item: &Item, rules: &Rules<'a>) -> Self {
        let (size, role) = match &item.kind {
            Kind::File { size } => (*size, role_of_file(item, rules)),
            Kind::Folder | Kind::Archive => (0, Role::Litter),
            Kind::Link => (
                0,
                Role::Refused(Fault::theirs(
                    "it is a link to no file inside the submission",
                )),
            ),
            Kind::Refused(fault) => (0, Role::Refused(fault.clone())),
        };
        Self {
            folders: Vec::new(),
            name: item.name.clone(),
            label: item.label.clone(),
            path: item.path.clone(),
            size,
            role,
            purpose: Purpose::Work,
            copy: 0,
            stamp: Stamp::default(),
            filed_under: None,
            outline: OnceCell::new(),
        }
    }

    pub fn stem(&self) -> &str {
        split_extension(&self.name).0
    }

    pub fn language(&self) -> Option<&'a Language> {
        match self.role {
            Role::Source(language) => Some(language),
            _ => None,
        }
    }

    pub fn is_program(&self) -> bool {
        matches!(self.role, Role::Source(_) | Role::Executable)
    }

    pub fn is_our_fault(&self) -> bool {
        matches!(self.role, Role::Refused(Fault { is_ours: true, .. }))
    }

    /// The problem that its own name names. An executable's may hold a dot.
    pub fn named_problem(&self, rules: &Rules) -> Option<usize> {
        let whole = || {
            self.language()
                .is_none()
                .then(|| rules.problem(&self.name))
                .flatten()
        };
        (self.purpose == Purpose::Work).then(|| whole().or_else(|| rules.problem(self.stem())))?
    }

    /// The folders that lead to a problem's folder or archive. The innermost such name decides; `sum/sum/` is one.
    pub fn problem_folder(&self, rules: &Rules) -> Option<(&[String], usize)> {
        let problem_of = |name: &String| {
            rules.problem(if has_extension(name, "zip tar tgz tar.gz") {
                split_extension(name).0
            } else {
                name
            })
        };
        let problem = self.folders.iter().rev().find_map(problem_of)?;
        let outermost = self
            .folders
            .iter()
            .position(|name| problem_of(name) == Some(problem))?;
        Some((&self.folders[..=outermost], problem))
    }

    /// Empty if the file cannot be read, which the build then reports.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let is_code = matches!(self.role, Role::Source(_) | Role::Companion);
            let bytes = is_code
                .then(|| Data::File(self.path.clone()).head(MAX_OUTLINED).ok())
                .flatten();
            Outline::new(
                decode(&bytes.unwrap_or_default()),
                self.language().is_none_or(is_compiled_together),
            )
        })
    }

    pub fn has_entry_point(&self, rules: &Rules) -> bool {
        self.language()
            .is_some_and(|language| self.outline().has_entry_point(language, rules))
    }
}

/// Whether the compiler gets every source, so that a stray one can break the build.
pub fn is_compiled_together(language: &Language) -> bool {
    language
        .compile
        .iter()
        .chain(&language.run)
        .any(|word| word.contains("{sources}"))
}

fn role_of_file<'a>(item: &Item, rules: &Rules<'a>) -> Role<'a> {
    if let Some(language) = rules.language(&item.name) {
        return Role::Source(language);
    }
    if rules.languages.is_companion(Path::new(&item.name)) {
        return Role::Companion;
    }
    if is_litter_file(&item.name) {
        return Role::Litter;
    }
    // Downloads lose the executable bit, so the content decides.
    match Data::File(item.path.clone()).head(5) {
        Ok(head)
            if [&b"\x7fELF"[..], b"#!", b"\xef\xbb\xbf#!"]
                .iter()
                .any(|mark| head.starts_with(mark)) =>
        {
            Role::Executable
        }
        Ok(_) => Role::Other,
        Err(error) => Role::Refused(Fault {
            is_ours: true,
            ..Fault::theirs(error.to_string())
        }),
    }
}
