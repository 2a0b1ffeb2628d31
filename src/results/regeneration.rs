//! What `grader regen` changed in a problem's test files, or under `--check` would change.

use serde::Serialize;

use super::verification::Finding;

#[derive(Debug, Default, Serialize)]
pub struct Regeneration {
    /// Whether the changes were made. It is false under `--check`.
    pub written: bool,
    pub changes: Vec<FileChange>,
    /// How many files were already up to date.
    pub unchanged: usize,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FileChange {
    pub path: String,
    /// The file did not exist.
    pub new: bool,
    /// The file belongs to a generated test that no entry names any more.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// The start of the stored contents and of the regenerated ones, if a diff is to be shown.
    #[serde(skip)]
    pub versions: Option<[Vec<u8>; 2]>,
}
