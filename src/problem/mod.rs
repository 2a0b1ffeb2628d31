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
mod scoring;
mod search;
mod tally;
#[cfg(test)]
mod test_package;
mod yaml;

pub use catalog::{BrokenProblem, Catalog, Context};
pub use definition::*;
pub use discovery::discover;
pub use expectation::{Expectation, Requirement, Scope};
pub use scoring::*;
pub use tally::{Mark, Runner, Tally, tally};
