//! Renders a results document, one file for each format.
//!
//! A saved document may have been edited, or hold only the required fields, so nothing here trusts its indexes,
//! its order or its summaries to be there.

mod annotations;
mod changes;
mod class;
mod csv;
mod diff;
mod feedback;
#[cfg(test)]
mod fixtures;
mod gradebook;
mod gradescope;
mod health;
mod hidden;
mod html;
mod json;
mod junit;
mod listing;
mod markdown;
mod markup;
mod mistakes;
mod regen;
mod show;
pub mod similarity;
mod stress;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod wording;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::results::{Document, Gradebook, Verdict};
use gradebook::Platform;

pub use annotations::annotations;
pub use changes::changes;
pub use feedback::{feedback, moodle_feedback};
pub use gradebook::{ROSTER_FITS_NO_ONE, fills_in, replaced_grades};
pub use health::health;
pub use json::write as json;
pub use listing::listing;
pub use mistakes::{consensus_warnings, is_consensus_warning};
pub use regen::regeneration;
pub use show::{short_diff, show};
pub use stress::stress;
pub use terminal::defuse;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Table,
    /// Everything; `grader report` turns it into any other format
    Json,
    /// JUnit XML, for a CI system
    Junit,
    /// A row for each student, for a spreadsheet
    Csv,
    /// For a job summary or a comment
    Markdown,
    /// One page with the class, its sources and plots, for the teacher
    Html,
    /// An autograder's results.json, for one student
    Gradescope,
    /// Canvas's gradebook, given with --roster, filled in
    Canvas,
    /// Moodle's grading worksheet, given with --roster, filled in
    Moodle,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Table),
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    fn platform(self) -> Option<Platform> {
        match self {
            Self::Canvas => Some(Platform::Canvas),
            Self::Moodle => Some(Platform::Moodle),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Of the terminal, in columns.
    pub width: usize,
    pub colour: bool,
    /// The gradebook's column that takes the total.
    pub column: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            width: 100,
            colour: false,
            column: None,
        }
    }
}

/// An error in writing to `out` stays an [`std::io::Error`]. `out` should be buffered.
pub fn write(
    format: Format,
    document: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<()> {
    match format {
        Format::Table => table::write(document, options, out)?,
        Format::Json => json::write(document, out)?,
        Format::Junit => junit::write(document, out)?,
        Format::Csv => csv::write(document, out)?,
        Format::Markdown => markdown::write(document, out)?,
        Format::Html => html::write(document, out)?,
        Format::Gradescope => gradescope::write(document, out)?,
        Format::Canvas => gradebook::write(Platform::Canvas, document, options, out)?,
        Format::Moodle => gradebook::write(Platform::Moodle, document, options, out)?,
    }
    Ok(())
}

/// Refuses, before anything is graded, a gradebook that [`write`] could not fill in.
pub fn check(
    format: Format,
    gradebook: Option<&Gradebook>,
    problems: &[&str],
    options: &Options,
) -> Result<()> {
    format.platform().map_or(Ok(()), |platform| {
        platform.targets(gradebook, problems, options).map(drop)
    })
}

/// What this format cannot say itself, and the teacher must not miss.
pub fn omissions(format: Format, document: &Document) -> Vec<String> {
    let mut omissions = format
        .platform()
        .map(|platform| gradebook::omissions(platform, document))
        .unwrap_or_default();
    if matches!(format, Format::Csv | Format::Canvas | Format::Moodle) {
        omissions.extend(document.incomplete.then(|| wording::INCOMPLETE.into()));
        let faults = document
            .results
            .iter()
            .filter(|result| result.verdict == Verdict::Je);
        omissions.extend(
            faults.map(|result| format!("JE in {}: {}", result.problem, wording::reason(result))),
        );
        omissions.extend(
            document
                .unmatched
                .iter()
                .map(|file| format!("{} was not graded: {}", file.path, file.reason)),
        );
    }
    omissions
}
