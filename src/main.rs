//! `grader`: an online-judge style batch grader.
//!
//! Each paragraph of modules below is a row. A module imports only from the rows after its own.

mod cli;

mod report;
mod workflow;

mod judge;

mod build;
mod check;

mod problem;
mod submission;

mod language;

mod archive;
mod cache;
mod config;
mod sandbox;

mod files;
mod text;

mod model;
#[cfg(test)]
mod trials;

fn main() -> std::process::ExitCode {
    sandbox::serve_if_launcher().unwrap_or_else(cli::main)
}
