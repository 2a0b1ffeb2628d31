//! Grades a class, for `grader run` and `grader show`.

mod class_run;
mod inspect;
mod source_text;

pub use class_run::{grade, grade_selected};
pub use inspect::{find_test, inspect};
