//! `grader.toml` and `problem.toml`.

mod language;
mod workspace;

pub use language::{CommandLine, LanguageSettings};
pub use workspace::Workspace;
