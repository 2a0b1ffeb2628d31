//! Runs the shards of a run as a Slurm job array, with one array task for each shard.
//!
//! `supervisor` runs on the login node, and calls Slurm's commands through `client`. `task` is what
//! runs on a compute node. The results come back through a folder that all nodes share.

mod client;
mod supervisor;
mod task;

pub use supervisor::{SlurmEvent, SlurmOptions, run};
pub use task::{ArrayTask, allocated_cores};
