//! The formats of the results document. To add one, write a file that defines a `FORMAT`, and list
//! it here. A format that students may read must render the copies that `redact` makes.

pub mod canvas;
pub mod csv;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod moodle;
pub mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::format::ReportFormat;
pub use html::{marking_states, write_marking_page};

/// Every format, in the order of `--help`.
pub const FORMATS: &[ReportFormat] = &[
    table::FORMAT,
    json::FORMAT,
    junit::FORMAT,
    csv::FORMAT,
    markdown::FORMAT,
    html::FORMAT,
    gradescope::FORMAT,
    canvas::FORMAT,
    moodle::FORMAT,
];

/// The format that a file's extension stands for.
pub fn format_of_path(path: &Path) -> Option<ReportFormat> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let mut formats = FORMATS.iter().copied();
    formats.find(|format| format.extensions.contains(&extension.as_str()))
}

impl Default for ReportFormat {
    fn default() -> Self {
        table::FORMAT
    }
}

impl ValueEnum for ReportFormat {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.help))
    }
}
