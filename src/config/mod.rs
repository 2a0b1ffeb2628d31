//! Reads and validates the settings files: a workspace's `grader.toml` and a problem's
//! `problem.toml`.
//!
//! The doc comments on the deserialized types become the descriptions in `docs/schemas/`.

mod authoring;
mod check_settings;
mod classroom;
mod file;
mod framework;
mod language;
mod overrides;
mod problem;
mod settings;
mod suggestion;
mod test_settings;
#[cfg(test)]
mod tests;
mod validate;
mod values;
mod workspace;

pub use check_settings::CheckSettings;
pub use classroom::{Attempt, Classroom, DateOrder, Extension, Moment};
pub use file::SettingsError;
pub use framework::{FrameworkSettings, ResultForm};
pub use language::{CommandLine, LanguageSettings};
pub use overrides::Overrides;
pub use problem::ProblemSettings;
pub use settings::{Convention, GroupSettings, Scoring, Settings};
pub use suggestion::closest_match;
pub use test_settings::TestSettings;
pub use values::{Argument, FileName, Points, Quantity, Selection, Size, Time};
pub use workspace::Workspace;
