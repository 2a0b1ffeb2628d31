//! One `Problem` type, and one reader for each package format that gives it.

mod catalog;
mod definition;
mod expectation;
mod scoring;
mod tally;

pub use catalog::{Broken, Catalog, Context};
pub use definition::*;
pub use expectation::{Demand, Expectation, Scope};
pub use scoring::*;
pub use tally::{Mark, Runner, Tally, tally};
