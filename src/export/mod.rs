//! Exports a workspace's problems for another grading system, or for students.

pub mod gradescope;
pub mod handout;
mod settings_table;
