//! What the teacher's tests and reference say about the code to be tested.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::language::{Framework, ShellValues};
use crate::model::SourceFile;

#[derive(Debug)]
pub struct LibraryRules {
    pub framework: Arc<Framework>,
    /// The id of the language.
    pub language: String,
    /// The reference's sources and headers.
    pub layout: Vec<PathBuf>,
    /// The reference's files that replace the student's.
    pub manifests: Vec<SourceFile>,
    /// The `package` statement that all of the reference has, which may be empty.
    pub package: Option<String>,
    /// The tests and their helpers, which replace any of the student's files of the same name.
    pub test_sources: Vec<SourceFile>,
    /// The names and the paths that the tests' code holds.
    pub test_words: HashSet<String>,
    pub values: ShellValues,
}
