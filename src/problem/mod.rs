//! One `Problem` type, and one reader for each package format that gives it.

mod catalog;
mod cms;
mod definition;
mod discovery;
mod dmoj;
mod expectation;
mod foreign_code;
mod formats;
mod kattis;
mod listing;
mod native;
mod node;
mod overrides;
mod pairing;
mod polygon;
mod scorecard;
mod scoring;
mod search;
mod task;
mod test_case;
#[cfg(test)]
mod test_package;
mod yaml;

pub use crate::model::Include; // ALIAS
pub use catalog::{BrokenProblem, Catalog, Context};
pub use definition::{DerivedTime, Problem, Solution};
pub use discovery::discover;
pub use expectation::{Expectation, Requirement, Scope};
pub use scorecard::{Scorecard, TestOutcome, TestRunner, score_tests};
pub use scoring::*;
pub use task::{Batch, Interactive, MultiPass, Protocol, SetterProgram, Task};
pub use test_case::{GeneratorCall, Test};
