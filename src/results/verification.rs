//! What `verify` and `regen` find in the problems themselves.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A check that failed. What is only suspect is a warning instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub problem: String,
    pub test: Option<Arc<str>>,
    pub message: String,
    /// The check could not be made, because one of the problem's programs or files is broken.
    #[serde(default)]
    pub judge_error: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Verification {
    pub problem: String,
    /// How many inputs every validator accepted; null where no validator ran.
    pub valid_inputs: Option<usize>,
    pub findings: Vec<Finding>,
    /// Among the solutions that must be accepted.
    pub slowest_accepted: Option<SolutionTime>,
    /// Among the solutions that must run out of time.
    pub fastest_too_slow: Option<SolutionTime>,
    /// For the machine that ran the solutions.
    pub suggested_time_limit_ms: Option<f64>,
}

/// A solution's time on its slowest test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SolutionTime {
    pub solution: String,
    pub test: Arc<str>,
    /// Divided by its language's `time_multiplier`.
    pub cpu_ms: f64,
    /// It was stopped, or not timed on every test, so it may be slower still.
    pub at_least: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Regeneration {
    /// False under `--check`.
    pub written: bool,
    pub changes: Vec<Change>,
    /// How many files were already right.
    pub unchanged: usize,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub path: String,
    /// There was no such file.
    pub new: bool,
    /// The start of the stored contents and of the right ones, where a diff is to be shown.
    #[serde(skip)]
    pub versions: Option<[Vec<u8>; 2]>,
}

impl Finding {
    pub fn failed(problem: &str, test: &Arc<str>, message: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            test: Some(Arc::clone(test)),
            message: message.into(),
            judge_error: false,
        }
    }

    pub fn broken(problem: &str, test: Option<&Arc<str>>, cause: impl fmt::Display) -> Self {
        Self {
            problem: problem.into(),
            test: test.cloned(),
            message: format!("{cause:#}"),
            judge_error: true,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.test {
            Some(test) => write!(formatter, "{}, test {test}: {}", self.problem, self.message),
            None => write!(formatter, "{}: {}", self.problem, self.message),
        }
    }
}
