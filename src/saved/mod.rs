//! Opens, merges and filters saved results, for `grader report`.

mod edit;
mod merge;
mod read;
mod shard_set;

pub use edit::{enrol, narrow};
pub use merge::merge;
pub use read::{Saved, read};
