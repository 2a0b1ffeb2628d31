//! The value of `--format` for the commands whose report is either a table or JSON.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use super::console;
use crate::report::{RenderOptions, write_json};

type WriteTable<T> = fn(&T, &RenderOptions, &mut dyn Write) -> io::Result<()>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum TableOrJson {
    #[default]
    Table,
    Json,
}

impl TableOrJson {
    /// Writes `report` to standard output in this format.
    pub fn print<T: Serialize>(self, report: &T, write_table: WriteTable<T>) -> Result<()> {
        console::print(|out| match self {
            Self::Table => Ok(write_table(report, &console::screen(), out)?),
            Self::Json => Ok(write_json(report, out)?),
        })
    }
}
