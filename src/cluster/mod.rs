//! Splits a run into shards, and runs them on other machines. `saved` merges their results.

mod shard;
pub mod slurm;

pub use shard::{grade_shard, shard_count};
