//! What the search for problems is given, and the catalog of problems that it returns.

use std::path::{Path, PathBuf};

use super::Problem;
use crate::config::Workspace;
use crate::language::Languages;

#[derive(Clone, Copy)]
pub struct DiscoveryContext<'a> {
    pub workspace: &'a Workspace,
    pub languages: &'a Languages,
    /// An empty private folder to unpack archives into. It must outlive the problems.
    pub scratch: &'a Path,
    /// The names given with `-p`. If there are none, all problems are wanted.
    pub wanted: &'a [String],
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// The problems that can be judged, in natural order of their names.
    pub problems: Vec<Problem>,
    pub broken: Vec<BrokenProblem>,
    /// The names of the problems that were found but not wanted, and so not read.
    pub other_names: Vec<String>,
    pub warnings: Vec<String>,
}

/// A problem that cannot be judged. Its results are `JE`.
#[derive(Debug)]
pub struct BrokenProblem {
    pub name: String,
    pub folder: PathBuf,
    pub reason: String,
    /// The problem as it was read, if its only fault is to have no tests. `stress` needs none.
    pub without_tests: Option<Box<Problem>>,
}
