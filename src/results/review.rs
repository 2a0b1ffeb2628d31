//! The marks that ask a teacher to look at a result before it becomes a grade.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A choice that the grader made on weak evidence, and that could have cost the student points.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub reason: ReviewReason,
    /// What is in doubt, and how to settle it.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewReason {
    /// It is not certain whose the work is, or which row of the roster is theirs.
    Identity,
    /// A student without work may have been in a team that handed some in.
    Team,
    /// The class's folder can be read in more than one way.
    Layout,
    /// One of several files or entry points was graded.
    Program,
    /// A source is not Unicode, and its encoding was guessed.
    Encoding,
    /// A time of submission could not be read, or can be read in two ways.
    Date,
    /// An extension could not be read, or has not ended yet.
    Extension,
    /// The source has changed since it was marked by hand.
    StaleMarks,
    /// The marks of a student's teammates differ.
    TeamMarks,
}

impl Review {
    pub fn new(reason: ReviewReason, message: impl Into<String>) -> Self {
        Self {
            reason,
            message: message.into(),
        }
    }
}
