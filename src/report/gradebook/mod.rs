//! Fills in the teacher's own gradebook and keeps its other cells, for the formats `canvas` and
//! `moodle`. Each of those says only which columns take the scores.

pub mod canvas_layout;
mod fill;
mod numbers;
mod sheet;
#[cfg(test)]
mod tests;

pub use fill::{GradebookFormat, ROSTER_FITS_NO_ONE, TargetColumn, Targets};
pub use numbers::parse_number;
pub use sheet::Sheet;
