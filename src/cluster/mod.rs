//! Splits a run into shards, and runs them on other machines.

mod shard;
pub mod slurm;

pub use shard::grade_shard;
