//! What `grader verify --mutate` found: which small changes to a reference solution (mutants)
//! still pass every test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::submission::Counterexample;

/// How well one problem's tests catch mutants, which are small changes to its reference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MutationSummary {
    pub problem: String,
    /// How many mutants failed some test.
    pub killed: usize,
    /// How many mutants did not compile.
    pub not_compiled: usize,
    /// How many mutants were not run because the time budget ran out.
    pub untried: usize,
    /// How many generated inputs each survivor that proves no hole was tried on.
    pub inputs_tried: usize,
    /// The mutants that pass every test. Those that prove a hole in the tests come first.
    pub survivors: Vec<SurvivingMutant>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SurvivingMutant {
    pub file: String,
    pub line: usize,
    /// The line's text before the change.
    pub source: String,
    pub change: String,
    /// An input on which the mutant differs from the reference, which proves a hole in the tests.
    pub hole: Option<Counterexample>,
    /// The path to which `--save` wrote that input.
    pub saved: Option<String>,
}

impl MutationSummary {
    /// How many survivors prove a hole in the tests.
    pub fn holes(&self) -> usize {
        let survivors = self.survivors.iter();
        survivors.filter(|mutant| mutant.hole.is_some()).count()
    }
}
