//! Where a command's one report goes, if that is only ever text or JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::console;
use super::list::TableOrJson;
use crate::files::write_atomically;
use crate::report::{Format, Options, json};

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
    pub fn deliver<T: Serialize>(
        &self,
        summary: &T,
        draw: impl Fn(&T, &Options, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let file = self
            .output
            .as_deref()
            .filter(|path| *path != Path::new("-"));
        let is_named_json = file.and_then(Format::of_path) == Some(Format::Json);
        let is_json = self
            .format
            .map_or(is_named_json, |format| format == TableOrJson::Json);
        let write = |options: Options, out: &mut dyn Write| match is_json {
            true => Ok(json(summary, out)?),
            false => Ok(draw(summary, &options, out)?),
        };
        match file {
            Some(path) => write_atomically(path, |out| {
                write(Options::default(), out).map_err(io::Error::other)
            }),
            None => console::print(|out| write(console::screen(), out)),
        }
    }
}
