//! The marks that a teacher gives by hand, which live in `marks.csv`.
//!
//! `sheet` reads and writes the file. `entries` finds the student, the problem and the item of each
//! row, and `apply` gives them to the results. `edit` changes the rows for `grader mark`.

mod apply;
mod edit;
mod entries;
mod scope;
mod sheet;

pub use apply::{Replace, apply};
pub use edit::{Edit, apply_edits};
pub use entries::Entries;
pub use scope::Scope;
pub use sheet::{Sheet, default_path};
