//! One `Problem` type, and one reader for each package format that gives it.

mod catalog;
mod definition;
mod discovery;
mod expectation;
mod formats;
mod listing;
mod native;
mod overrides;
mod pairing;
mod scoring;
mod search;
mod tally;

pub use catalog::{Broken, Catalog, Context};
pub use definition::*;
pub use discovery::discover;
pub use expectation::{Demand, Expectation, Scope};
pub use scoring::*;
pub use tally::{Mark, Runner, Tally, tally};
