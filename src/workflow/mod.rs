//! The jobs that the commands do.

pub mod autograder;
pub mod changes;
pub mod course;
pub mod doctor;
pub mod explain;
pub mod grade;
pub mod inspect;
pub mod mutate;
pub mod regen;
pub mod saved;
pub mod scaffold;
pub mod shard;
pub mod similarity;
pub mod slurm;
pub mod stress;
mod survey;
pub mod verify;
