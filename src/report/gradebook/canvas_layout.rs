//! The layout of a Canvas gradebook: how assignments are titled, where their points are, and how
//! to make a gradebook or a column that Canvas imports.

use super::sheet::Sheet;
use crate::report::csv_writer::text_cell;
use crate::report::wording::points;
use crate::results::{Document, Gradebook};

/// The first cell of the row that holds each assignment's maximum.
const POINTS_POSSIBLE: &str = "Points Possible";

/// Splits an assignment's header, such as `Homework 1 (77)`, into its title and its id.
pub fn split_assignment_header(header: &str) -> Option<(&str, &str)> {
    let (title, id) = header.trim().strip_suffix(')')?.rsplit_once(" (")?;
    let is_number = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some((title, id))
}

pub fn has_assignment_id(header: &str) -> bool {
    split_assignment_header(header).is_some()
}

/// The column's cell in the row "Points Possible", or the empty string if there is none.
pub fn points_possible(sheet: Sheet<'_>, column: usize) -> &str {
    let row = sheet.body.iter().find(|row| is_points_row(row));
    let cell = row.and_then(|row| row.get(column));
    cell.map_or("", String::as_str)
}

fn is_points_row(row: &[String]) -> bool {
    let first = row.first();
    first.is_some_and(|cell| cell.trim().eq_ignore_ascii_case(POINTS_POSSIBLE))
}

/// The smallest gradebook that Canvas imports, with the students in the last rows. Canvas finds a
/// student by id, or else by name.
pub fn new_gradebook(document: &Document, students: &[&str]) -> Gradebook {
    let mut rows = vec![
        vec!["Student".into(), "ID".into(), "Section".into()],
        vec![POINTS_POSSIBLE.into(), String::new(), String::new()],
    ];
    for &student in students {
        let id = canvas_id(document, student).unwrap_or_default();
        rows.push(vec![text_cell(student), text_cell(id), String::new()]);
    }
    Gradebook {
        delimiter: ',',
        header_row: Some(0),
        rows,
        has_byte_order_mark: false,
    }
}

pub fn canvas_id<'a>(document: &'a Document, student: &str) -> Option<&'a str> {
    let identity = document.students.get(student)?;
    match identity.platform.as_deref() {
        Some("canvas") => identity.id.as_deref(),
        _ => None,
    }
}

/// Adds a column and returns its index. Canvas makes a new assignment of it on import.
pub fn add_column(gradebook: &mut Gradebook, title: &str, max_score: f64) -> usize {
    let column = gradebook.rows.iter().map(Vec::len).max().unwrap_or(0);
    for (index, row) in gradebook.rows.iter_mut().enumerate() {
        row.resize(column + 1, String::new());
        if is_points_row(row) {
            row[column] = points(max_score);
        } else if gradebook.header_row == Some(index) {
            row[column] = text_cell(title);
        }
    }
    column
}
