//! The flags of a command that has one report, which is either text or JSON, and the writing of
//! that report.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::console;
use super::report_name::warn_if_misleading;
use super::table_or_json::TableOrJson;
use crate::course::Inputs;
use crate::files::write_atomically;
use crate::report::{RenderOptions, Screen, format_of_path, write_json, write_screen};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reports")]
pub struct SummaryFlags {
    /// The format of the report [default: by the file's extension, else table]
    #[arg(long, value_enum)]
    format: Option<TableOrJson>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl SummaryFlags {
    /// Refuses a report that would replace an input.
    pub fn check(&self, inputs: &Inputs) -> Result<()> {
        self.file()
            .map_or(Ok(()), |file| inputs.ensure_spared(file))
    }

    fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    /// Writes `summary` as JSON, or as the text that `draw` makes of it.
    pub fn deliver<T: Serialize>(&self, summary: &T, draw: fn(&T, &mut Screen)) -> Result<()> {
        let file = self.file().inspect(|file| warn_if_misleading(file));
        let format = self.format.unwrap_or(match file.and_then(format_of_path) {
            Some(format) if format.name == "json" => TableOrJson::Json,
            _ => TableOrJson::Table,
        });
        let write = |options: RenderOptions, out: &mut dyn Write| match format {
            TableOrJson::Json => write_json(summary, out),
            TableOrJson::Table => write_screen(&options, out, |screen| draw(summary, screen)),
        };
        match file {
            Some(path) => write_atomically(path, |out| write(RenderOptions::default(), out)),
            None => console::print(|out| Ok(write(console::screen(), out)?)),
        }
    }
}
