//! `marks.csv` as rows of cells. Writing it back keeps the teacher's other rows and columns.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files::{in_any_case, write_atomically};
use crate::text::{LegacyEncoding, decode_as, is_one_of, read_small_file};

const FILE_NAME: &str = "marks.csv";
const TITLES: [&str; 5] = ["student", "problem", "item", "points", "comment"];
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The most rows that may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;
const MAX_ROWS: usize = 200_000;
const MAX_DELIMITERS: usize = 4_000_000;

pub struct Sheet {
    pub path: PathBuf,
    delimiter: u8,
    /// The rows above the header, and the header.
    head: Vec<Row>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub struct Row {
    /// The line of the file on which it starts, or 0 if it is new.
    pub line: usize,
    cells: Vec<String>,
}

/// The workspace's `marks.csv` in any letter case, whether it exists or not.
pub fn default_path(root: &Path) -> PathBuf {
    in_any_case(root, FILE_NAME)
}

impl Sheet {
    /// A file that is absent or blank has no rows. The result is `None` if it has no `item` column.
    pub fn read(path: &Path, encoding: Option<LegacyEncoding>) -> Result<Option<Self>> {
        let exists = !path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let text = if exists {
            decode_as(&read_small_file(path)?, encoding)
        } else {
            String::new()
        };
        let text = if text.trim().is_empty() {
            TITLES.join(",")
        } else {
            text
        };
        let is_header = |row: &Row| row.cells.iter().any(|cell| is_title(cell, "item"));
        let shown = path.display();
        ensure!(
            !text.starts_with("PK\x03\x04"),
            "{shown} is not text; in the spreadsheet, save it as CSV"
        );
        let delimiters = text
            .bytes()
            .filter(|byte| DELIMITERS.contains(byte))
            .count();
        ensure!(
            delimiters <= MAX_DELIMITERS,
            "{shown} is past the limit of {MAX_DELIMITERS} delimiters; delete its empty columns"
        );
        let found = DELIMITERS.into_iter().find_map(|delimiter| {
            let index = parse(&text, delimiter)
                .take(MAX_ROWS_ABOVE_HEADER + 1)
                .position(|row| is_header(&row));
            Some((delimiter, index?))
        });
        let Some((delimiter, header)) = found else {
            return Ok(None);
        };
        let mut head = Vec::from_iter(parse(&text, delimiter).take(MAX_ROWS + 1));
        ensure!(
            head.len() <= MAX_ROWS,
            "{shown} is past the limit of {MAX_ROWS} rows; split it"
        );
        let rows = head.split_off(header + 1);
        let sheet = Self {
            path: path.into(),
            delimiter,
            head,
            rows,
        };
        for title in ["student", "points"] {
            ensure!(
                sheet.column(title).is_some(),
                "{shown} has no column `{title}`; its columns must be {}",
                TITLES.join(", ")
            );
        }
        for title in TITLES {
            let count = sheet
                .header()
                .iter()
                .filter(|cell| is_title(cell, title))
                .count();
            ensure!(
                count <= 1,
                "{shown} has {count} columns `{title}`; rename or remove all but one"
            );
        }
        sheet.check_cells(&text)?;
        Ok(Some(sheet))
    }

    /// A stray quote joins rows, and a delimiter outside quotes moves cells. Either would lose a mark.
    fn check_cells(&self, text: &str) -> Result<()> {
        let lines = Vec::from_iter(text.split('\n'));
        for row in &self.rows {
            let is_closed = |cell: &String| {
                let own_lines = row
                    .cells
                    .iter()
                    .map(|own| own.matches('\n').count())
                    .sum::<usize>()
                    + 1;
                let written =
                    Vec::from_iter(lines.iter().skip(row.line - 1).take(own_lines).copied())
                        .join("\n");
                written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            };
            if !row
                .cells
                .iter()
                .filter(|cell| cell.contains('\n'))
                .all(is_closed)
                || self.holds_another_row(row)
            {
                bail!(self.error_at(
                    row.line,
                    "a quotation mark is never closed; close or remove it"
                ));
            }
            let extra = row.cells.get(self.header().len()..).unwrap_or_default();
            let is_whole = |title| self.cell(row, title).parse::<i32>().is_ok();
            if self.delimiter == b',' && is_whole("points") && is_whole("comment") {
                bail!(self.error_at(row.line, "its comment may be the decimals of its points; write those as 12.5, or add a word to the comment"));
            }
            if extra.iter().any(|cell| !cell.trim().is_empty()) {
                let delimiter = char::from(self.delimiter);
                let cause = format!(
                    "it has more cells than the header; put quotation marks around a cell that holds {delimiter:?}"
                );
                bail!(self.error_at(row.line, &cause));
            }
        }
        Ok(())
    }

    /// Whether a cell has a line that would be a row with points, as between two stray quotes.
    fn holds_another_row(&self, row: &Row) -> bool {
        let mut lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        lines.any(|line| {
            let cells = line
                .split(char::from(self.delimiter))
                .map(Into::into)
                .collect();
            let inner = Row { line: 0, cells };
            inner.cells.len() >= self.header().len().min(TITLES.len())
                && self.cell(&inner, "points").parse::<f64>().is_ok()
                && (is_one_of(self.cell(&inner, "item"), "adjust override")
                    || self.cell(&inner, "item") == self.cell(row, "item"))
        })
    }

    /// The message for a fault of the row on this line.
    pub fn error_at(&self, line: usize, cause: &str) -> String {
        match line {
            0 => cause.into(),
            _ => format!("{}:{line}: {cause}", self.path.display()),
        }
    }

    /// The text of a cell, which is empty if there is no such column.
    pub fn cell<'a>(&self, row: &'a Row, title: &str) -> &'a str {
        let cell = self.column(title).and_then(|index| row.cells.get(index));
        let text = cell.map_or("", |own| own.trim());
        text.strip_prefix('\'')
            .filter(|_| looks_like_formula(text))
            .unwrap_or(text)
    }

    /// Adds a row with these titles and texts, and any column that it needs.
    pub fn insert(&mut self, index: usize, cells: &[(&str, String)]) {
        let mut row = Row::default();
        for (title, text) in cells.iter().filter(|(_, text)| !text.is_empty()) {
            let title = *title;
            let column = self.column(title).unwrap_or(self.header().len());
            if let Some(header) = self.head.last_mut().filter(|own| own.cells.len() == column) {
                header.cells.push(title.into());
            }
            row.cells
                .resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = match title {
                // A spreadsheet that writes semicolons reads a decimal point as a part of a date.
                "points" if self.delimiter == b';' => text.replace('.', ","),
                _ if title != "points" && looks_like_formula(text) => format!("'{text}"),
                _ => text.into(),
            };
        }
        self.rows.insert(index, row);
    }

    pub fn save(&self) -> Result<()> {
        let rows = || self.head.iter().chain(&self.rows);
        // Excel reads UTF-8 only after a byte order mark.
        let is_ascii = rows()
            .flat_map(|row| &row.cells)
            .all(|cell| cell.is_ascii());
        write_atomically(&self.path, |out| {
            out.write_all(if is_ascii { "" } else { "\u{feff}" }.as_bytes())?;
            let mut writer = csv::WriterBuilder::new()
                .delimiter(self.delimiter)
                .flexible(true)
                .from_writer(out);
            for row in rows() {
                let padding =
                    std::iter::repeat_n("", self.header().len().saturating_sub(row.cells.len()));
                writer.write_record(row.cells.iter().map(String::as_str).chain(padding))?;
            }
            writer.flush()
        })
    }

    fn header(&self) -> &[String] {
        self.head.last().map_or(&[], |row| &row.cells)
    }

    fn column(&self, title: &str) -> Option<usize> {
        self.header().iter().position(|cell| is_title(cell, title))
    }
}

/// A title may be in the singular or in the plural.
fn is_title(cell: &str, title: &str) -> bool {
    cell.trim()
        .trim_end_matches(['s', 'S'])
        .eq_ignore_ascii_case(title.trim_end_matches('s'))
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .starts_with(['=', '+', '-', '@'])
}

fn parse(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut options = csv::ReaderBuilder::new();
    // A flexible reader of text in memory cannot fail, so no error is lost here.
    let reader = options
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        // The position is that before any empty lines.
        let (byte, line) = record
            .position()
            .map_or((0, 1), |own| (own.byte() as usize, own.line() as usize));
        let skipped = text.as_bytes()[byte..]
            .iter()
            .take_while(|own| b"\r\n".contains(own));
        Row {
            line: line + skipped.filter(|own| **own == b'\n').count(),
            cells: record.iter().map(Into::into).collect(),
        }
    })
}
