//! What `grader stress` found: an input on which a program fails, made as small as possible.

use serde::Serialize;

use super::submission::Counterexample;

#[derive(Debug, Serialize)]
pub struct StressOutcome {
    pub found: bool,
    #[serde(flatten)]
    pub find: Option<FailingInput>,
    /// On how many inputs the program was right, if no failing input was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tried: Option<usize>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FailingInput {
    #[serde(flatten)]
    pub example: Counterexample,
    pub message: Option<String>,
    /// The test that the input was shrunk from, unless it was generated.
    pub test: Option<String>,
    /// The generator's seed, if the input was generated.
    pub seed: Option<u64>,
    /// The size of the input before it was shrunk.
    pub original_bytes: u64,
    pub shrinking: ShrinkOutcome,
    /// The path to which `--save` wrote the input.
    pub saved: Option<String>,
}

/// How shrinking ended, or why it did not begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ShrinkOutcome {
    Done,
    OutOfTime,
    NoValidator,
    NoReference,
    NotText,
}

impl ShrinkOutcome {
    /// The warning to give if the input may not be as small as it could be.
    pub fn warning(self) -> Option<&'static str> {
        Some(match self {
            Self::Done => return None,
            Self::OutOfTime => {
                "shrinking ran out of time; a larger --shrink-budget may give a smaller input"
            }
            Self::NoValidator => {
                "the problem has no validator, so the input was not shrunk, only picked among the \
                 tests and the generated inputs; add validator.<ext>"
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
