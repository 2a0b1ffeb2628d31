//! What `grader list` found: the problems, and which file would be graded for each student.

use std::collections::BTreeMap;

use serde::Serialize;

use super::roster::Identity;
use super::submission::UnmatchedFile;
use super::verdict::Verdict;

#[derive(Debug, Serialize)]
pub struct Listing {
    pub problems: Vec<ListedProblem>,
    /// The layouts in which the submissions were found, the most frequent first.
    pub layouts: Vec<String>,
    /// There is one entry for each student and problem.
    pub submissions: Vec<ListedSubmission>,
    pub unmatched: Vec<UnmatchedFile>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub students: BTreeMap<String, Identity>,
}

#[derive(Debug, Default, Serialize)]
pub struct ListedProblem {
    pub name: String,
    pub format: Option<&'static str>,
    /// Without its unit tests, which only running their framework could count.
    pub tests: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<String>,
    /// The time limit, unless it is derived from the solutions' times.
    pub time_limit_ms: Option<f64>,
    pub memory_limit_kib: Option<u64>,
    /// Why the problem cannot be judged.
    pub fault: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ListedSubmission {
    pub student: String,
    pub problem: String,
    /// The file or folder that would be graded, if there is one.
    pub path: Option<String>,
    /// `MISSING` or `JE`, if `run` would give that without running anything.
    pub verdict: Option<Verdict>,
    /// Why the verdict is so, where that is known.
    pub reason: Option<String>,
}
