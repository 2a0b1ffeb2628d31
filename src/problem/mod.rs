//! One `Problem` type, and one reader for each package format that gives it.

mod definition;
mod scoring;

pub use definition::*;
pub use scoring::*;
