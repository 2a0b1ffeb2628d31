//! The types of everything that the commands report, above all the results document.

mod document;
mod failure;
mod health;
mod listing;
mod missing;
mod shard;
mod similarity;
mod stress;
mod verdict;
mod verification;

pub use document::*;
pub use failure::*;
pub use health::*;
pub use listing::*;
pub use missing::*;
pub use shard::*;
pub use similarity::*;
pub use stress::*;
pub use verdict::*;
pub use verification::*;
