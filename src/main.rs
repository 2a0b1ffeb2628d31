//! `grader`: an online-judge style batch grader. `docs/architecture.md` is the map of the code.
//!
//! Each paragraph of modules below is a layer. A module imports only from the layers after its own.

mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzz;

mod marking;

mod report;

mod cluster;
mod explain;
mod export;
mod mutation;
mod verify;

mod doctor;
mod grade;
mod marks;
mod regen;
mod saved;
mod scaffold;
mod similarity;
mod statement;
mod stress;

mod authoring;
mod course;

mod judge;

mod build;
mod check;

mod class;
mod problem;

mod submission;

mod syntax;

mod language;

mod archive;
mod cache;
mod config;
mod sandbox;

mod results;

mod files;
mod text;

mod model;
#[cfg(test)]
mod property_test;

fn main() -> std::process::ExitCode {
    sandbox::serve_if_launcher().unwrap_or_else(cli::main)
}
