//! The `Problem` type, how its tests are scored, and how problems are found and read.
//!
//! `discovery` finds the problems' folders, and `formats` picks a reader for each. `reader` holds
//! what the readers share.

mod catalog;
mod check;
mod definition;
mod discovery;
mod effects;
mod expectation;
mod formats;
mod generation;
mod project_files;
mod reader;
mod scoring;
mod secret_folders;
mod stored_listing;
mod task;
mod test_case;
#[cfg(test)]
mod test_package;
mod unit_tests;

pub use catalog::{BrokenProblem, Catalog, DiscoveryContext};
pub use check::{Check, CheckRule};
pub use definition::{DerivedTime, GenerationPlan, Problem, Solution};
pub use discovery::{discover, discover_one, is_problem_folder};
pub use effects::Effects;
pub use expectation::{Expectation, Requirement, Scope};
pub use formats::read_again;
pub use generation::{
    ANSWER_FILE, AnswerSource, GeneratorCall, GeneratorOutput, IMAGE_EXTENSIONS, INPUT_FILE,
    Recipe, TEXT_EXTENSIONS, TestFiles, stored_file,
};
pub use project_files::project_files;
pub use reader::yaml::canonical_form;
pub use scoring::{
    Aggregation, CheckerPoints, Credit, Group, Member, ResultProvider, Scorecard, Stop,
    TestOutcome, VerdictRule, score_checks, score_tests,
};
pub use secret_folders::{is_in_secret_folder, visible_secrets_warning};
pub use stored_listing::{LISTING_FILE, StoredListing};
pub use task::{Batch, Interactive, MultiPass, Protocol, SetterProgram, Task};
pub use test_case::Test;
pub use unit_tests::{ListedTest, StartUp, TestFile, UnitTest, UnitTests};
