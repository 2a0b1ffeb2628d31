//! What `grader stress` and `grader verify --mutate` find.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Counterexample;

#[derive(Debug, Serialize)]
pub struct Stress {
    pub found: bool,
    #[serde(flatten)]
    pub find: Option<FailingInput>,
    /// Where nothing was found: on how many inputs the program was right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tried: Option<usize>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FailingInput {
    #[serde(flatten)]
    pub example: Counterexample,
    pub message: Option<String>,
    /// The test that the input was shrunk from.
    pub test: Option<String>,
    /// Or the generator's seed.
    pub seed: Option<u64>,
    pub original_bytes: u64,
    pub shrinking: Shrinking,
    /// The input's path, after `--save`.
    pub saved: Option<String>,
}

/// How shrinking ended, or why it did not begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shrinking {
    Done,
    OutOfTime,
    NoValidator,
    NoReference,
    NotText,
}

impl Shrinking {
    pub fn remark(self) -> Option<&'static str> {
        Some(match self {
            Self::Done => return None,
            Self::OutOfTime => {
                "shrinking ran out of time; a larger --shrink-budget may give a smaller input"
            }
            Self::NoValidator => {
                "the problem has no validator, so the input was not shrunk, only picked among the tests and the \
                 generated inputs; add validator.<ext>"
            }
            Self::NoReference => {
                "the problem has no reference, so the input was not shrunk; add reference.<ext>"
            }
            Self::NotText => {
                "the input was not shrunk, since it is not UTF-8 text of at most 64 MiB"
            }
        })
    }
}

/// How one problem's tests fared against small changes to its reference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mutation {
    pub problem: String,
    /// Changes that some test caught.
    pub killed: usize,
    pub not_compiled: usize,
    /// Changes that the time budget left no room for.
    pub untried: usize,
    /// Changes that pass every test, the proven holes first.
    pub survivors: Vec<Survivor>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Survivor {
    pub file: String,
    pub line: usize,
    /// The line as it is.
    pub source: String,
    pub change: String,
    /// An input that tells it from the reference, which proves a hole in the tests.
    pub hole: Option<Counterexample>,
    /// That input's path, after `--save`.
    pub saved: Option<String>,
}

impl Mutation {
    pub fn holes(&self) -> usize {
        self.survivors
            .iter()
            .filter(|survivor| survivor.hole.is_some())
            .count()
    }
}
