//! Which columns of a Canvas gradebook take the scores.

use anyhow::Result;

use super::{Place, Sheet, Target, number};
use crate::report::class::Class;
use crate::report::csv::text_cell;
use crate::report::wording::points;
use crate::results::{Document, Gradebook};
use crate::text::name_key;

const POINTS_POSSIBLE: &str = "Points Possible";
const ABOUT_THE_STUDENT: [&str; 10] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
    "Notes",
];
/// Canvas adds these itself, for the course and for each group of assignments.
const TOTALS: [&str; 3] = ["current", "final", "override"];

pub(super) fn is_export(sheet: Sheet) -> bool {
    let has = |title| !sheet.columns_named(title).is_empty();
    has("ID") && (has("Student") || has("LastName"))
}

/// A column for each problem where each has one of its name; otherwise one for their total.
pub(super) fn targets(
    sheet: Option<Sheet>,
    problems: &[&str],
    wanted: Option<&str>,
) -> Result<Vec<Target>> {
    let Some((sheet, choices)) = sheet
        .map(|sheet| (sheet, assignments(sheet)))
        .filter(|(_, all)| !all.is_empty())
    else {
        let new = |title: &str, problem| Target {
            column: Place::New {
                title: title.into(),
            },
            problem,
        };
        return Ok(match wanted {
            Some(title) => vec![new(title, None)],
            None => problems
                .iter()
                .zip(0..)
                .map(|(title, index)| new(title, Some(index)))
                .collect(),
        });
    };
    let titled = |name: &str| -> Vec<usize> {
        let is_match = |&column: &usize| {
            let (title, id) = title_and_id(&sheet.header[column]);
            id == Some(name)
                || [title, &sheet.header[column]]
                    .iter()
                    .any(|title| name_key(title) == name_key(name))
        };
        choices.iter().copied().filter(is_match).collect()
    };
    let target = |matches: &[usize], wanted: &str, problem| {
        let index = sheet.only(matches, wanted, &choices)?;
        Ok(Target {
            column: Place::Existing {
                index,
                possible: points_possible(sheet, index).cloned(),
            },
            problem,
        })
    };
    let named = |name: &str, problem| target(&titled(name), &format!("named `{name}`"), problem);
    // A problem called `77` is not the assignment with that id.
    let has_own_column = |problem: &&str| {
        choices
            .iter()
            .any(|&column| name_key(title_and_id(&sheet.header[column]).0) == name_key(problem))
    };
    match wanted {
        Some(name) => Ok(vec![named(name, None)?]),
        None if problems.iter().any(has_own_column) => problems
            .iter()
            .zip(0..)
            .map(|(name, index)| named(name, Some(index)))
            .collect(),
        None => Ok(vec![target(&choices, "that could take the scores", None)?]),
    }
}

fn assignments(sheet: Sheet) -> Vec<usize> {
    let is_total = |title: &str| {
        let words: Vec<String> = title.split(' ').map(str::to_lowercase).collect();
        words.windows(2).any(|pair| {
            TOTALS.contains(&&*pair[0]) && ["score", "points", "grade"].contains(&&*pair[1])
        })
    };
    // In an export every assignment has its id, which tells it from a column of the teacher's notes.
    let has_ids = sheet.header.iter().any(|title| has_id(title));
    let is_assignment = |&column: &usize| {
        let (title, possible) = (sheet.header[column].trim(), points_possible(sheet, column));
        let is_read_only = possible.is_some_and(|cell| cell.contains("read only"));
        let is_other = ABOUT_THE_STUDENT
            .iter()
            .any(|known| known.eq_ignore_ascii_case(title))
            || is_total(title);
        let could_be = !has_ids || possible.is_some_and(|cell| number(cell).is_some());
        !is_read_only && (has_id(title) || (could_be && !is_other && !title.is_empty()))
    };
    (0..sheet.header.len()).filter(is_assignment).collect()
}

/// `Homework 1 (77)`.
fn title_and_id(header: &str) -> (&str, Option<&str>) {
    let parts = header
        .trim()
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("));
    let parts =
        parts.filter(|(_, id)| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()));
    parts.map_or((header, None), |(title, id)| (title, Some(id)))
}

pub(super) fn has_id(header: &str) -> bool {
    title_and_id(header).1.is_some()
}

fn is_points_row(row: &[String]) -> bool {
    row.first()
        .is_some_and(|cell| cell.trim().eq_ignore_ascii_case(POINTS_POSSIBLE))
}

fn points_possible(sheet: Sheet<'_>, column: usize) -> Option<&String> {
    sheet
        .below
        .iter()
        .find(|row| is_points_row(row))?
        .get(column)
}

/// The least that Canvas imports. It finds a student by id, or failing that by name.
pub(super) fn new_book(document: &Document, class: &Class) -> (Gradebook, Vec<Option<usize>>) {
    let mut rows = vec![
        ["Student", "ID", "Section"].map(String::from),
        [POINTS_POSSIBLE, "", ""].map(String::from),
    ];
    let places = (rows.len()..).take(class.rows.len()).map(Some).collect();
    for row in &class.rows {
        let identity = document
            .students
            .get(row.student)
            .filter(|known| known.platform.as_deref() == Some("canvas"));
        let id = identity
            .and_then(|identity| identity.id.as_deref())
            .unwrap_or_default();
        rows.push([text_cell(row.student), text_cell(id), String::new()]);
    }
    (
        Gradebook {
            delimiter: ',',
            header_row: Some(0),
            rows: rows.into_iter().map(Vec::from).collect(),
        },
        places,
    )
}

/// Canvas makes an assignment of a column that it does not know. Returns the column's index.
pub(super) fn add_column(book: &mut Gradebook, title: &str, max_score: f64) -> usize {
    let column = book.rows.iter().map(Vec::len).max().unwrap_or(0);
    for (index, row) in book.rows.iter_mut().enumerate() {
        row.resize(column, String::new());
        row.push(match is_points_row(row) {
            true => points(max_score),
            false if Some(index) == book.header_row => text_cell(title),
            false => String::new(),
        });
    }
    column
}
