//! Reads and validates the settings files: a workspace's `grader.toml` and a problem's
//! `problem.toml`.
//!
//! The doc comments on the deserialized types become the descriptions in `docs/schemas/`.

mod classroom;
mod file;
mod language;
mod problem;
mod settings;
mod suggestion;
#[cfg(test)]
mod tests;
mod validate;
mod values;
mod workspace;

pub use classroom::{Classroom, DateOrder, Extension, Moment};
pub use file::SettingsError;
pub use language::{CommandLine, LanguageSettings};
pub use problem::ProblemSettings;
pub use settings::{Convention, GroupSettings, Scoring, Settings};
pub use suggestion::closest_match;
pub use values::{Argument, FileName, Points, Selection};
pub use workspace::Workspace;
