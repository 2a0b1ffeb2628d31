//! `grader`: an online-judge style batch grader.
//!
//! Each paragraph of modules below is a row. A module imports only from the rows after its own.

mod report;
mod workflow;

mod check;

mod problem;
mod submission;

mod language;

mod archive;
mod config;

mod files;
mod model;
mod text;

fn main() {}
