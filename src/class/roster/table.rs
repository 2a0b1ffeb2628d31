//! Splits a roster into cells, whichever delimiter the spreadsheet chose.

use anyhow::{Result, bail, ensure};

use super::columns::titles_in;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const MAX_ROWS: usize = 100_000;
const MAX_COLUMNS: usize = 2_000;
/// An empty cell takes one byte in the file, and dozens in memory.
const MAX_DELIMITERS: usize = 2_000_000;

pub fn split(text: &str) -> Result<(char, Vec<Vec<String>>)> {
    let is_binary =
        text.starts_with("PK\x03\x04") || text.starts_with("%PDF") || text.contains('\0');
    ensure!(
        !is_binary,
        "it is not text; in the spreadsheet, save it as CSV"
    );
    // Excel's own way to name the delimiter.
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let named = match first.trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, ..] if delimiter.is_ascii() => Some(*delimiter),
        _ => None,
    };
    let fits =
        |delimiter| memchr::memchr_iter(delimiter, text.as_bytes()).count() <= MAX_DELIMITERS;
    ensure!(
        DELIMITERS.into_iter().chain(named).all(fits),
        "it is past the limit of {MAX_DELIMITERS} delimiters; delete the columns that are not needed"
    );
    let (delimiter, text) = named.map_or_else(
        || (likeliest_delimiter(text), text),
        |delimiter| (delimiter, rest),
    );
    let rows: Vec<_> = rows_of(text, delimiter).take(MAX_ROWS + 1).collect();
    ensure!(
        rows.len() <= MAX_ROWS,
        "it is past the limit of {MAX_ROWS} rows; check that it is the right file"
    );
    let is_narrow = rows.iter().all(|row| row.len() <= MAX_COLUMNS);
    ensure!(
        is_narrow,
        "it is past the limit of {MAX_COLUMNS} columns; delete those that are not needed"
    );
    // A quote left open takes in all the rows after it.
    let runs_on = |cell: &String| {
        cell.trim_end().contains('\n')
            && !text.contains(&format!("{}\"", cell.replace('"', "\"\"")))
    };
    if rows.last().and_then(|row| row.last()).is_some_and(runs_on) {
        bail!(
            "a quotation mark in row {} is never closed; close or remove it",
            rows.len()
        );
    }
    Ok((delimiter.into(), rows))
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory, of any width, gives the reader no cause to fail.
    reader.into_records().flatten().map(|record| {
        record
            .iter()
            .take(MAX_COLUMNS + 1)
            .map(Into::into)
            .collect()
    })
}

/// The one that shows the most known titles, or else splits the most rows. Names hold commas, so they lose a tie.
fn likeliest_delimiter(text: &str) -> u8 {
    let merit = |&delimiter: &u8| {
        let rows: Vec<_> = rows_of(text, delimiter)
            .take(100)
            .filter(|row| row.len() > 1)
            .collect();
        let titles = rows.iter().map(|row| titles_in(row)).max().unwrap_or(0);
        (titles, rows.len(), rows.is_empty() == (delimiter == b','))
    };
    DELIMITERS.into_iter().max_by_key(merit).unwrap_or(b',')
}
