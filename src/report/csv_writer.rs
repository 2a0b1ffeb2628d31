//! Writes CSV that is safe to open in a spreadsheet, for the `csv` format and the gradebooks.

use std::io::Write;

use anyhow::Result;

use super::terminal::escape_ci_commands;
use crate::text::one_line;

/// Turns a user's text into a cell that no spreadsheet, terminal or CI runner will act on.
pub fn text_cell(text: &str) -> String {
    let text = escape_ci_commands(&one_line(text));
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text }
}

pub fn write_csv(rows: &[Vec<String>], delimiter: u8, out: &mut dyn Write) -> Result<()> {
    // Excel reads UTF-8 only after a byte order mark.
    let is_ascii = rows.iter().flatten().all(|cell| cell.is_ascii());
    write_rows(rows, delimiter, !is_ascii, out)
}

pub fn write_rows(
    rows: &[Vec<String>],
    delimiter: u8,
    has_byte_order_mark: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let byte_order_mark = if has_byte_order_mark { "\u{feff}" } else { "" };
    // The rows go to memory first, because the crate wraps a failed write in an error of its own,
    // which would hide a closed pipe.
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .from_writer(Vec::from(byte_order_mark));
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()?;
    Ok(out.write_all(writer.get_ref())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_never_become_formulas() {
        assert_eq!(
            ["=1", " +1", "-x", "@x", "\t=1", "a-b"].map(text_cell),
            ["'=1", "' +1", "'-x", "'@x", "\\t=1", "a-b"]
        );
    }
}
