//! A mark or a comment that a teacher has given by hand.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The item whose points are added to the score, after any late penalty.
pub const ADJUST: &str = "adjust";
/// The item whose points are the final score.
pub const OVERRIDE: &str = "override";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mark {
    /// An item of the rubric, `adjust` or `override`. It is empty for a comment alone.
    pub item: String,
    /// Null until it is marked.
    pub points: Option<f64>,
    /// Null unless it is an item of the rubric.
    pub max_points: Option<f64>,
    pub comment: Option<String>,
    /// The line of the source that the comment is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SourceLine {
    /// The name of one of the result's `sources`.
    pub file: String,
    /// It is counted from 1.
    pub number: usize,
}

impl Mark {
    /// Whether it is an item of the rubric that has no points yet.
    pub fn is_unmarked(&self) -> bool {
        self.max_points.is_some() && self.points.is_none()
    }
}
