//! Builds, lists and runs a problem's unit tests.
//!
//! There are three builds, each a command of the framework's table: `prepare` once, `compile` for each
//! solution, and `build` for each of its test files. Each test then runs in a fresh copy of the last.

mod builds;
mod prepare;
mod quick_start;
mod run;

pub use builds::{program_for, program_for_file};
pub use prepare::prepare;
pub use run::{UnitRun, run_command};
