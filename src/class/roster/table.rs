//! Splits a roster into cells, whichever delimiter the spreadsheet chose.

use anyhow::{Result, ensure};

use super::header::count_titles;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Maximum number of rows in a roster.
const MAX_ROWS: usize = 100_000;
/// Maximum number of cells in one row.
const MAX_COLUMNS: usize = 2_000;
/// Maximum number of delimiters in a roster. An empty cell takes one byte in the file, but dozens
/// in memory.
const MAX_DELIMITERS: usize = 2_000_000;
/// The number of rows from which the delimiter is guessed.
const SAMPLE_ROWS: usize = 100;

/// Returns the delimiter and the rows.
pub fn split(text: &str) -> Result<(char, Vec<Vec<String>>)> {
    ensure!(
        !text.starts_with("PK\x03\x04") && !text.starts_with("%PDF") && !text.contains('\0'),
        "it is not text; in the spreadsheet, save it as CSV"
    );
    let declared = split_declared_delimiter(text);
    for delimiter in DELIMITERS.into_iter().chain(declared.map(|(own, _)| own)) {
        ensure!(
            memchr::memchr_iter(delimiter, text.as_bytes()).count() <= MAX_DELIMITERS,
            "it is past the limit of {MAX_DELIMITERS} delimiters; delete the columns that are not \
             needed"
        );
    }
    let (delimiter, text) = declared.unwrap_or_else(|| (guess_delimiter(text), text));
    let rows: Vec<_> = parse_rows(text, delimiter).take(MAX_ROWS + 1).collect();
    ensure!(
        rows.len() <= MAX_ROWS,
        "it is past the limit of {MAX_ROWS} rows; check that it is the right file"
    );
    ensure!(
        rows.iter().all(|row| row.len() <= MAX_COLUMNS),
        "it is past the limit of {MAX_COLUMNS} columns; delete those that are not needed"
    );
    let last_cell = rows.last().and_then(|row| row.last());
    ensure!(
        !last_cell.is_some_and(|cell| has_unclosed_quote(cell, text)),
        "a quotation mark in row {} is never closed; close or remove it",
        rows.len()
    );
    Ok((delimiter.into(), rows))
}

/// Splits off a first line such as `sep=;`, which is Excel's way to declare the delimiter.
fn split_declared_delimiter(text: &str) -> Option<(u8, &str)> {
    let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
    let declared = first_line.trim_matches('"').strip_prefix("sep=")?;
    Some((declared.bytes().next().filter(u8::is_ascii)?, rest))
}

/// A quote that is left open makes all later rows part of the last cell.
fn has_unclosed_quote(last_cell: &str, text: &str) -> bool {
    let closed = format!("{}\"", last_cell.replace('"', "\"\""));
    last_cell.trim_end().contains('\n') && !text.contains(&closed)
}

fn parse_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let mut options = csv::ReaderBuilder::new();
    options.delimiter(delimiter).has_headers(false);
    // A flexible reader of text in memory cannot fail, so no error is lost here.
    let reader = options.flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        let cells = record.iter().take(MAX_COLUMNS + 1);
        cells.map(Into::into).collect()
    })
}

/// The delimiter that reveals the most known titles, or else splits the most rows.
fn guess_delimiter(text: &str) -> u8 {
    let score = |&delimiter: &u8| {
        let sample = parse_rows(text, delimiter).take(SAMPLE_ROWS);
        let split_rows: Vec<_> = sample.filter(|row| row.len() > 1).collect();
        let titles = split_rows.iter().map(|row| count_titles(row)).max();
        // Names contain commas, so the comma loses a tie. If nothing splits a row, it wins.
        let wins_tie = split_rows.is_empty() == (delimiter == b',');
        (titles.unwrap_or(0), split_rows.len(), wins_tie)
    };
    DELIMITERS.into_iter().max_by_key(score).unwrap_or(b',')
}
