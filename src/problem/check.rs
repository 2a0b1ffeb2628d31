//! A check marks a submission for something other than its output. It is judged after the tests.

use std::sync::Arc;

use serde::Serialize;

use crate::results::{TestResult, Verdict};

/// The folder in the name of every check.
pub const CHECKS_FOLDER: &str = "checks/";

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: Arc<str>,
    pub rule: CheckRule,
    pub points: f64,
    /// Failing it makes the score 0.
    pub required: bool,
    pub hidden: bool,
    #[serde(skip)]
    pub hint: Option<Arc<str>>,
}

/// What a submission must do to pass. Each rule has a file in `judge/checks`.
#[derive(Clone, Debug, Serialize)]
pub enum CheckRule {
    /// Have no leak and no invalid access on the tests that it passes, and pass some test.
    Memory,
    /// Build without a warning.
    Warnings,
    /// Use none of these names.
    Forbid(Vec<String>),
    /// Use all of these names.
    Require(Vec<String>),
    /// Have this `sh` command exit with 0.
    Command(String),
}

impl Check {
    /// Its row in a submission's result.
    pub fn result(&self, verdict: Verdict, message: Option<String>) -> TestResult {
        let mut result = TestResult::unmeasured(self.name.clone(), verdict, message);
        (result.check, result.hidden) = (true, self.hidden);
        result.set_hint(&self.hint);
        result
    }
}
