//! Grades a class, for `grader run` and `grader show`.

mod build_failures;
mod choice;
mod class_run;
mod inspect;
mod source_text;

pub use choice::Candidates;
pub use class_run::{grade, grade_selected};
pub use inspect::{find_test, inspect};
