//! The jobs that the commands do.

pub mod autograder;
pub mod changes;
pub mod course;
pub mod doctor;
pub mod grade;
pub mod inspect;
pub mod regen;
pub mod saved;
pub mod scaffold;
pub mod shard;
pub mod similarity;
pub mod slurm;
mod survey;
pub mod verify;
