//! Fills in the teacher's own gradebook, and keeps its other cells.

mod canvas;
mod moodle;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::class::{Class, Row};
use super::csv::{text_cell, write_rows};
use super::wording::points;
use super::{Format, Options};
use crate::results::{Document, Gradebook, MissingReason, Verdict};
use crate::text::{abbreviated_list, name_key, one_line};

pub const ROSTER_FITS_NO_ONE: &str = "no one who handed in work is on the roster, so the gradebook would get only zeros; \
    check that the submissions and the file given with --roster are this assignment's";

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Canvas,
    Moodle,
}

/// A column to fill in.
pub struct Target {
    column: Place,
    /// An index into the problems, or `None` for their total.
    problem: Option<usize>,
}

enum Place {
    /// With the points possible as the gradebook writes them.
    Existing {
        index: usize,
        possible: Option<String>,
    },
    New {
        title: String,
    },
}

/// A gradebook that has a header.
#[derive(Clone, Copy)]
struct Sheet<'a> {
    header: &'a [String],
    below: &'a [Vec<String>],
    header_row: usize,
}

impl<'a> Sheet<'a> {
    fn of(gradebook: &'a Gradebook) -> Option<Self> {
        let header_row = gradebook.header_row?;
        let (header, below) = gradebook.rows.get(header_row..)?.split_first()?;
        Some(Self {
            header,
            below,
            header_row,
        })
    }

    fn columns_named(self, title: &str) -> Vec<usize> {
        (0..self.header.len())
            .filter(|&column| name_key(&self.header[column]) == name_key(title))
            .collect()
    }

    /// The one column among `matches`, or an error that lists the `choices`.
    fn only(self, matches: &[usize], wanted: &str, choices: &[usize]) -> Result<usize> {
        let (trouble, listed) = match matches {
            &[column] => return Ok(column),
            [] => ("no column", choices),
            _ => ("more than one column", matches),
        };
        let titles: Vec<String> = listed
            .iter()
            .map(|&column| format!("`{}`", one_line(&self.header[column])))
            .collect();
        let titles = abbreviated_list(&titles.iter().map(String::as_str).collect::<Vec<_>>(), 40);
        bail!(
            "the gradebook given with --roster has {trouble} {wanted}; choose one with --column: {titles}"
        )
    }
}

impl Platform {
    pub fn targets(
        self,
        gradebook: Option<&Gradebook>,
        problems: &[&str],
        options: &Options,
    ) -> Result<Vec<Target>> {
        let (sheet, column) = (gradebook.and_then(Sheet::of), options.column.as_deref());
        match self {
            Self::Canvas => canvas::targets(
                sheet.filter(|&sheet| canvas::is_export(sheet)),
                problems,
                column,
            ),
            Self::Moodle => moodle::target(sheet, column).map(|target| vec![target]),
        }
    }

    fn own_sheet(self, gradebook: &Gradebook) -> Option<Sheet<'_>> {
        Sheet::of(gradebook).filter(|&sheet| self == Self::Moodle || canvas::is_export(sheet))
    }

    /// The teacher's file, with the row of each student who is in it. Canvas can do without one.
    fn book(self, document: &Document, class: &Class) -> (Gradebook, Vec<Option<usize>>) {
        let Some((book, sheet)) = document
            .gradebook
            .as_ref()
            .and_then(|book| Some((book, self.own_sheet(book)?)))
        else {
            return canvas::new_book(document, class);
        };
        let row_of = |row: &Row| document.students.get(row.student)?.gradebook_row;
        let mut claims: HashMap<usize, usize> = HashMap::new();
        class
            .rows
            .iter()
            .filter_map(row_of)
            .for_each(|index| *claims.entry(index).or_default() += 1);
        let is_sound = |index: &usize| {
            (sheet.header_row + 1..book.rows.len()).contains(index) && claims[index] == 1
        };
        (
            book.clone(),
            class
                .rows
                .iter()
                .map(|row| row_of(row).filter(is_sound))
                .collect(),
        )
    }
}

/// Whether the report is the roster itself, with grades added.
pub fn fills_in(format: Format, roster: &Gradebook) -> bool {
    format
        .platform()
        .is_some_and(|platform| platform.own_sheet(roster).is_some())
}

/// A warning for each column in which earlier grades change.
pub fn replaced_grades(format: Format, document: &Document, options: &Options) -> Vec<String> {
    let filled = format
        .platform()
        .and_then(|platform| fill(platform, document, options).ok());
    filled.map(|(_, warnings)| warnings).unwrap_or_default()
}

pub fn write(
    platform: Platform,
    document: &Document,
    options: &Options,
    out: &mut dyn Write,
) -> Result<()> {
    let (book, _) = fill(platform, document, options)?;
    let delimiter = u8::try_from(book.delimiter)
        .ok()
        .filter(|byte| b";\t|".contains(byte))
        .unwrap_or(b',');
    Ok(write_rows(&book.rows, delimiter, out)?)
}

/// For saved results: all the work is by students without a row, and all the rows are absentees'.
fn roster_fits_no_one(document: &Document) -> bool {
    let count = |reason: MissingReason| {
        document
            .results
            .iter()
            .filter(|result| result.message == Some(reason.to_string()))
            .count()
    };
    let has_row = |name: &String| {
        document
            .students
            .get(name)
            .is_some_and(|it| it.gradebook_row.is_some())
    };
    let (listed, absent) = (
        document
            .results
            .iter()
            .filter(|it| has_row(&it.student))
            .count(),
        count(MissingReason::NothingSubmitted),
    );
    absent > 0
        && listed == absent
        && listed < document.results.len()
        && count(MissingReason::UncertainMatch) == 0
}

/// Also gives the warnings of [`replaced_grades`].
fn fill(
    platform: Platform,
    document: &Document,
    options: &Options,
) -> Result<(Gradebook, Vec<String>)> {
    ensure!(!roster_fits_no_one(document), ROSTER_FITS_NO_ONE);
    let (class, mut warnings) = (Class::of(document), Vec::new());
    let targets = platform.targets(document.gradebook.as_ref(), &class.problems, options)?;
    let (mut book, places) = platform.book(document, &class);
    let header_row = book.header_row.unwrap_or(0);
    let name_columns = book.rows[header_row]
        .iter()
        .take_while(|title| !canvas::has_id(title))
        .count();
    let mut first_filled = name_columns;
    for Target { column, problem } in targets {
        let max_score = problem.map_or(class.max_total(), |index| class.max_score(index));
        let (column, possible) = match column {
            Place::Existing { index, possible } => (index, possible),
            Place::New { title } => (canvas::add_column(&mut book, &title, max_score), None),
        };
        first_filled = first_filled.min(column);
        let mut replaced = 0;
        for (row, place) in class.rows.iter().zip(&places) {
            let Some(cells) = place.and_then(|index| book.rows.get_mut(index)) else {
                continue;
            };
            let score = problem.map_or(row.total(), |index| row.cells[index]?.trusted_score());
            cells.resize(cells.len().max(column + 1), String::new());
            let is_excused = cells[column].trim().eq_ignore_ascii_case("EX");
            if !(is_excused && counted(row, problem).all(|verdict| verdict == Verdict::Missing)) {
                let new = score
                    .map(|score| grade(score, max_score, possible.as_deref()))
                    .unwrap_or_default();
                replaced += usize::from(is_other_grade(&cells[column], &new));
                cells[column] = new;
            }
        }
        if let Some(title) = book.rows[header_row].get(column).filter(|_| replaced > 0) {
            let title = one_line(title);
            warnings.push(format!(
                "the column `{title}` already holds grades, and this changes {replaced} of them"
            ));
        }
    }
    // Students choose their own names. A lone `-` is how the platforms write nothing.
    for cell in book
        .rows
        .iter_mut()
        .flat_map(|row| row.iter_mut().take(first_filled))
    {
        if cell.trim() != "-" && number(cell).is_none() && !cell.contains('\n') {
            *cell = text_cell(cell);
        }
    }
    Ok((book, warnings))
}

fn is_other_grade(old: &str, new: &str) -> bool {
    !matches!(old.trim(), "" | "-") && number(old).is_none_or(|old| Some(old) != number(new))
}

pub fn omissions(platform: Platform, document: &Document) -> Vec<String> {
    let class = Class::of(document);
    let (_, places) = platform.book(document, &class);
    let omission = |(row, place): (&Row, Option<usize>)| match (place, row.total()) {
        (None, _) => Some(format!(
            "{} has no row in the gradebook; enter that grade by hand",
            row.student
        )),
        (_, None) => Some(format!(
            "{} has a blank in the gradebook, as some work could not be graded",
            row.student
        )),
        _ => None,
    };
    class.rows.iter().zip(places).filter_map(omission).collect()
}

fn counted(row: &Row, problem: Option<usize>) -> impl Iterator<Item = Verdict> {
    let cells = row
        .cells
        .iter()
        .enumerate()
        .filter(move |&(index, _)| problem.is_none_or(|only| only == index));
    cells.filter_map(|(_, &cell)| Some(cell?.verdict))
}

/// Scaled to the points possible, and with their decimal mark.
fn grade(score: f64, max_score: f64, possible: Option<&str>) -> String {
    let scale = possible
        .and_then(number)
        .filter(|&possible| possible > 0.0 && max_score > 0.0);
    let grade = points(scale.map_or(score, |possible| score / max_score * possible));
    let has_comma = possible
        .is_some_and(|text| decimal_mark(text).is_some_and(|at| text[at..].starts_with(',')));
    if has_comma {
        grade.replace('.', ",")
    } else {
        grade
    }
}

/// Both platforms write two decimals, so three digits after the last mark are thousands.
fn decimal_mark(text: &str) -> Option<usize> {
    text.rfind(['.', ','])
        .filter(|&at| text[at + 1..].trim().len() != 3)
}

/// `100`, `100,00` or `1,000.00`.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) =
        decimal_mark(text).map_or((text, ""), |at| (&text[..at], text[at + 1..].trim()));
    let whole: String = whole
        .chars()
        .filter(|&letter| !".,".contains(letter) && !letter.is_whitespace())
        .collect();
    format!("{whole}.{fraction}").parse().ok()
}
