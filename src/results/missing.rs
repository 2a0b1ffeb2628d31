//! Why a student has no submission for a problem.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MissingReason {
    /// The student is on the roster and submitted nothing.
    NothingSubmitted,
    /// The student is on the roster, and some work has a similar name, but the match is uncertain.
    UncertainMatch,
    /// The student's folder or archive is empty.
    NoFiles { path: String },
    /// A submitted file cannot be graded, such as a PDF or a damaged archive.
    UnusableFile { path: String, reason: String },
}

impl MissingReason {
    /// The `message` of a result that is missing for these reasons.
    pub fn describe_all(reasons: &[Self]) -> Option<String> {
        let sentences: Vec<_> = reasons.iter().map(Self::to_string).collect();
        (!sentences.is_empty()).then(|| sentences.join("; "))
    }
}

impl fmt::Display for MissingReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingSubmitted => f.write_str("on the roster, but handed in nothing"),
            Self::UncertainMatch => f.write_str(
                "on the roster; work under a like name could not be matched for certain",
            ),
            Self::NoFiles { path } => write!(f, "{path} holds no files"),
            Self::UnusableFile { path, reason } => write!(f, "{path}: {reason}"),
        }
    }
}
