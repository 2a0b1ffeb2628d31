//! What `grader list` found.

use serde::Serialize;

use super::Unmatched;

#[derive(Debug, Serialize)]
pub struct Listing {
    pub problems: Vec<ListedProblem>,
    /// One for each student and problem.
    pub submissions: Vec<ListedSubmission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct ListedProblem {
    pub name: String,
    pub format: Option<&'static str>,
    pub tests: usize,
    /// Absent where it is derived from the solutions.
    pub time_limit_ms: Option<f64>,
    pub memory_limit_kib: Option<u64>,
    /// Why it cannot be judged.
    pub fault: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ListedSubmission {
    pub student: String,
    pub problem: String,
    /// Absent where nothing was handed in.
    pub path: Option<String>,
    pub reason: Option<String>,
}
