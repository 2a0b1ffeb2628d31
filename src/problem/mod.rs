//! One `Problem` type, and one reader for each package format that gives it.

mod catalog;
mod definition;
mod scoring;

pub use catalog::{Broken, Catalog, Context};
pub use definition::*;
pub use scoring::*;
