//! Reads a settings file as a plain table, from which an export keeps some keys.

use std::fs;
use std::path::Path;

use anyhow::Result;
use toml::Table;

use crate::text::read_text;

/// The file may have its name in any letter case, or be absent.
pub fn read_table(folder: &Path, name: &str) -> Result<Table> {
    let names = fs::read_dir(folder)?
        .flatten()
        .map(|entry| entry.file_name());
    // Of several spellings, the one in lower case sorts last.
    match names.filter(|own| own.eq_ignore_ascii_case(name)).max() {
        Some(name) => Ok(toml::from_str(&read_text(&folder.join(name))?)?),
        None => Ok(Table::new()),
    }
}
