//! Reads a settings file as a plain table, from which an export keeps some keys.

use std::path::Path;

use anyhow::Result;
use toml::Table;

use crate::files::in_any_case;
use crate::text::read_text;

/// The file may have its name in any letter case, or be absent.
pub fn read_table(folder: &Path, name: &str) -> Result<Table> {
    let path = in_any_case(folder, name);
    match path.exists() {
        true => Ok(toml::from_str(&read_text(&path)?)?),
        false => Ok(Table::new()),
    }
}
