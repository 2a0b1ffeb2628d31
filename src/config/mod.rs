//! `grader.toml` and `problem.toml`.

mod language;

pub use language::{CommandLine, LanguageSettings};
