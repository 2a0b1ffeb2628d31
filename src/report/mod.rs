//! Renders a results document, one file for each format.
//!
//! A saved document may have been edited, or hold only the required fields, so nothing here trusts its indexes,
//! its order or its summaries to be there.

mod class;
mod diff;
#[cfg(test)]
mod fixtures;
mod json;
mod show;
pub mod similarity;
mod table;
mod terminal;
mod wording;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::model::results::Document;

pub use show::{short_diff, show};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Table,
    /// Everything; `grader report` turns it into any other format
    Json,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Table),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Of the terminal, in columns.
    pub width: usize,
    pub colour: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: 100, colour: false }
    }
}

/// An error in writing to `out` stays an [`std::io::Error`]. `out` should be buffered.
pub fn write(format: Format, document: &Document, options: &Options, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Table => table::write(document, options, out)?,
        Format::Json => json::write(document, out)?,
    }
    Ok(())
}
