//! The reports of `grader similarity`, which list pairs of submissions that share code.

pub mod html;
mod table;
mod wording;

pub use table::table;
