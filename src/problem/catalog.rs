//! What discovery is given, and what it finds.

use std::path::{Path, PathBuf};

use super::Problem;
use crate::config::Workspace;
use crate::language::Languages;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub languages: &'a Languages,
    /// An empty private folder to unpack into. It must outlive the problems.
    pub scratch: &'a Path,
    /// The names given with `-p`; empty for all.
    pub wanted: &'a [String],
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// In natural order of their names.
    pub problems: Vec<Problem>,
    pub broken: Vec<BrokenProblem>,
    /// Found, but not wanted and so not read.
    pub other_names: Vec<String>,
    pub warnings: Vec<String>,
}

/// A problem that cannot be judged. Its results are `JE`.
#[derive(Debug)]
pub struct BrokenProblem {
    pub name: String,
    pub folder: PathBuf,
    pub reason: String,
    /// The problem as it was read, where its only fault is to have no tests: `stress` needs none.
    pub without_tests: Option<Box<Problem>>,
}
