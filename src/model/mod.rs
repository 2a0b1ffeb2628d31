//! The values that every other module speaks in: verdicts, limits, sources and results.

mod comparison;
mod data;
pub mod health;
mod limits;
pub mod listing;
pub mod results;
pub mod setting;
pub mod shard;
pub mod similarity;
mod source;
pub mod stress;
mod verdict;

pub use comparison::{Comparison, Layout, Tolerance};
pub use data::Data;
pub use limits::{Limits, MIB, milliseconds};
pub use source::{Source, SourceFile};
pub use verdict::Verdict;
