//! The jobs that the commands do.

pub mod similarity;
