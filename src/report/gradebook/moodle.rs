//! Which column of a Moodle grading worksheet takes the total.
//!
//! The headers are in the teacher's language, but the maximum always follows the grade.

use anyhow::{Context, Result, ensure};

use super::{Place, Sheet, Target, number};

/// For a worksheet whose shape does not tell.
const GRADE_IN_OTHER_LANGUAGES: [&str; 12] = [
    "Bewertung",
    "Note",
    "Calificación",
    "Nota",
    "Valutazione",
    "Cijfer",
    "Ocena",
    "Betyg",
    "Оценка",
    "評点",
    "成绩",
    "성적",
];

pub(super) fn target(sheet: Option<Sheet>, wanted: Option<&str>) -> Result<Target> {
    let sheet = sheet.context(
        "--format moodle fills in Moodle's own file: turn on the assignment's offline grading worksheet, \
         download it, and give it with --roster",
    )?;
    let all: Vec<usize> = (0..sheet.header.len()).collect();
    let index = match wanted {
        Some(title) => sheet.only(
            &sheet.columns_named(title),
            &format!("named `{title}`"),
            &all,
        )?,
        None => sheet.only(&candidates(sheet), "that could take the grades", &all)?,
    };
    let is_scale = sheet.columns_named("Scale") == [index + 1]
        || cells(sheet, index + 1).any(|cell| cell.contains('\n'));
    ensure!(
        !is_scale,
        "this Moodle assignment is graded on a scale; set its grade type to points and download again"
    );
    let maximum = sheet
        .columns_named("Maximum Grade")
        .first()
        .copied()
        .unwrap_or(index + 1);
    Ok(Target {
        column: Place::Existing {
            index,
            possible: constant(sheet, maximum).map(Into::into),
        },
        problem: None,
    })
}

fn candidates(sheet: Sheet) -> Vec<usize> {
    let holds_grades = |column| {
        cells(sheet, column).all(|cell| matches!(cell, "" | "-") || number(cell).is_some())
    };
    let by_shape = (0..sheet.header.len())
        .filter(|&column| holds_grades(column) && constant(sheet, column + 1).is_some());
    let by_name = GRADE_IN_OTHER_LANGUAGES
        .iter()
        .flat_map(|title| sheet.columns_named(title));
    let ways = [
        sheet.columns_named("Grade"),
        by_shape.collect(),
        by_name.collect(),
    ];
    let decisive = ways.iter().find(|columns| columns.len() == 1);
    decisive
        .or(ways.iter().find(|columns| !columns.is_empty()))
        .cloned()
        .unwrap_or_default()
}

fn cells(sheet: Sheet<'_>, column: usize) -> impl Iterator<Item = &str> {
    let filled = sheet
        .below
        .iter()
        .filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
    filled.map(move |row| row.get(column).map_or("", |cell| cell.trim()))
}

/// The positive number that a column holds in every row.
fn constant(sheet: Sheet<'_>, column: usize) -> Option<&str> {
    let first = cells(sheet, column)
        .next()
        .filter(|cell| number(cell).is_some_and(|value| value > 0.0))?;
    cells(sheet, column)
        .all(|cell| number(cell) == number(first))
        .then_some(first)
}
