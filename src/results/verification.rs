//! What `grader verify` found in the problems themselves: failed checks, and how well the time
//! limit separates the solutions.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Stands for a solution's path in the one result of a problem that cannot be judged.
pub const BROKEN_PROBLEM: &str = ".";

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
    /// How many inputs every validator accepted, or null if no validator ran.
    pub valid_inputs: Option<usize>,
    /// All the problem's tests are unit tests, which have no inputs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_unit_tests: bool,
    pub findings: Vec<Finding>,
    /// The slowest of the solutions that must be accepted.
    pub slowest_accepted: Option<SolutionTime>,
    /// The fastest of the solutions that must run out of time.
    pub fastest_too_slow: Option<SolutionTime>,
    /// A time limit that suits the machine that ran the solutions.
    pub suggested_time_limit_ms: Option<f64>,
}

/// A solution's time on its slowest test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SolutionTime {
    pub solution: String,
    pub test: Arc<str>,
    /// The CPU time, divided by the language's `time_multiplier`.
    pub cpu_ms: f64,
    /// The solution was stopped, or not timed on every test, so it may be slower still.
    pub at_least: bool,
}

impl Finding {
    /// A check of this test was made, and failed.
    pub fn failed(problem: &str, test: &Arc<str>, message: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            test: Some(Arc::clone(test)),
            message: message.into(),
            judge_error: false,
        }
    }

    /// A check could not be made, because one of the problem's programs or files is broken.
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
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.test {
            Some(test) => write!(f, "{}, test {test}: {}", self.problem, self.message),
            None => write!(f, "{}: {}", self.problem, self.message),
        }
    }
}
