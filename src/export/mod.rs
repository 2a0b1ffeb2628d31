//! Exports a workspace's problems in the form that another grading system takes.

pub mod gradescope;
