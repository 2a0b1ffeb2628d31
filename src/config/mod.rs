//! `grader.toml` and `problem.toml`.

mod classroom;
mod file;
mod language;
mod problem;
mod settings;
#[cfg(test)]
mod tests;
mod values;
mod workspace;

pub use classroom::{Classroom, Extension, Moment};
pub use file::{BadSettings, nearest};
pub use language::{CommandLine, LanguageSettings};
pub use problem::ProblemSettings;
pub use settings::{Convention, GroupSettings, Scoring, Settings};
pub use values::{Argument, FileName, Points, Selection};
pub use workspace::Workspace;
