//! Where the reports go, and in which formats.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use crate::files::write_atomically;
use crate::model::results::{Document, Gradebook};
use crate::report::{self, Format};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reports")]
pub struct OutputFlags {
    /// The format of the report [default: by the file's extension, else table]
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<Format>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl OutputFlags {
    /// Refuses, before anything is graded, what could not be written afterwards.
    pub fn check(&self, gradebook: Option<&Gradebook>, problems: &[String]) -> Result<()> {
        let problems: Vec<_> = problems.iter().map(String::as_str).collect();
        report::check(self.format(), gradebook, &problems, &report::Options::default())
    }

    /// Prints the warnings, and writes the reports.
    pub fn deliver(&self, document: &Document) -> Result<()> {
        document.warnings.iter().for_each(|warning| console::warn(warning));
        match &self.output {
            Some(path) => write_atomically(path, |out| {
                report::write(self.format(), document, &report::Options::default(), out).map_err(io::Error::other)
            }),
            None => console::print(|out| report::write(self.format(), document, &console::screen(), out)),
        }
    }

    fn format(&self) -> Format {
        self.format.or_else(|| Format::of_path(self.output.as_ref()?)).unwrap_or_default()
    }
}
