//! What the results record of each problem: its limits, its tests and their points.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemSummary {
    pub name: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// It includes the rubric's points.
    pub max_score: f64,
    /// The most points of each item that is marked by hand.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rubric: BTreeMap<String, f64>,
    /// The problem's factor in a student's total. If it is absent, that is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// The tests, in the order in which they run.
    pub tests: Vec<TestSummary>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TestSummary {
    pub name: Arc<str>,
    /// Students may not see the test's data.
    pub hidden: bool,
    /// What the test adds to the score, or null if only its group as a whole has points.
    pub points: Option<f64>,
}
