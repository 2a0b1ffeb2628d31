//! Grades a class, for `grader run` and `grader show`.

mod best_attempt;
mod build_failures;
mod choice;
mod class_run;
mod forecast;
mod inspect;
mod source_text;
mod unfinished;

pub use choice::Candidates;
pub use class_run::{grade, grade_keeping_unfinished, grade_selected, missing};
pub use forecast::{problem_error, submission_error};
pub use inspect::{find_test, inspect};
