//! Exports a workspace's problems for another grading system, or for students.

mod bundle;
pub mod gradescope;
pub mod handout;
pub mod kattis;
mod settings_table;
