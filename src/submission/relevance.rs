//! Tells from a name how likely a file is to be graded, which decides what is kept of a submission
//! that is past a limit.

use std::path::Path;

use super::file_name::{is_hidden, is_main, is_tool_folder, name_of, split_extension};
use super::rules::NameRules;
use crate::archive::{Naming, Relevance, has_archive_name};

/// Returns the student whom a course platform's name for a file or folder identifies.
pub type OwnerOfName = fn(&str) -> Option<String>;

pub struct SubmissionNaming<'a> {
    pub rules: NameRules<'a>,
    pub owner_of: OwnerOfName,
}

impl Naming for SubmissionNaming<'_> {
    fn is_ignored(&self, name: &str) -> bool {
        is_hidden(name) || is_tool_folder(name)
    }

    fn owner(&self, name: &str) -> Option<String> {
        (self.owner_of)(name)
    }

    fn relevance(&self, path: &Path, size: u64) -> Relevance {
        file_relevance(&name_of(path), size, &self.rules)
    }
}

pub fn file_relevance(name: &str, size: u64, rules: &NameRules) -> Relevance {
    let (stem, extension) = split_extension(name);
    let is_code = || {
        let path = Path::new(name);
        rules.language(name).is_some() || rules.languages.is_header(path) || has_archive_name(path)
    };
    // An executable has no extension, so only a problem's name tells it from data.
    if size == 0 || !(extension.is_empty() || is_code()) {
        Relevance::Other
    } else if is_main(stem) || rules.problem(stem).is_some() {
        Relevance::NamesProblem
    } else if extension.is_empty() {
        Relevance::Other
    } else {
        Relevance::MayBeProgram
    }
}

pub fn folder_relevance(name: &str, rules: &NameRules) -> Relevance {
    if name == "src" || rules.problem(name).is_some() {
        Relevance::NamesProblem
    } else {
        Relevance::MayBeProgram
    }
}
