//! Reads, merges and filters saved results, for `grader report` and for runs on a cluster.

mod edit;
mod merge;
mod people;
mod read;
mod shard_set;
mod upgrade;

pub use edit::{enrol, narrow};
pub use merge::merge;
pub use people::rename_like;
pub use read::{SavedResults, read};
