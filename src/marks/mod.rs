//! The marks that a teacher gives by hand, which live in `marks.csv`.
//!
//! `sheet` reads and writes the file. `row` finds the student, the problem and the item of a row,
//! `entries` those that count for a result, and `apply` its score. `edit` changes the rows for `grader mark`.

mod apply;
mod edit;
mod entries;
mod row;
mod scope;
mod sheet;

pub use apply::{Replace, apply};
pub use edit::{Edit, apply_edits};
pub use entries::Entries;
pub use scope::Scope;
pub use sheet::{Sheet, default_path};
