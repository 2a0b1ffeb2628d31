//! The `moodle` format: chooses the column of a Moodle grading worksheet that takes the total.
//!
//! The headers are in the teacher's language, but the maximum always follows the grade.

use anyhow::{Context, Result, ensure};

use crate::report::format::ReportFormat;
use crate::report::gradebook::{GradebookFormat, Sheet, TargetColumn, Targets, parse_number};

pub const FORMAT: ReportFormat = ReportFormat {
    cannot_show_warnings: true,
    needs_all_results: true,
    platform: Some(GRADEBOOK),
    ..ReportFormat::new(
        "moodle",
        "Moodle's grading worksheet, given with --roster, filled in",
        |document, options, out| GRADEBOOK.write(document, options, out),
    )
};

const GRADEBOOK: GradebookFormat = GradebookFormat {
    // No title is the same in every language, so any table may be a worksheet.
    recognises: |_| true,
    choose_columns,
    comment_column: Some(comment_column),
};

/// Titles of the grade's column, for a worksheet whose contents do not show which column it is.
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

/// Parts of the title of the column for comments, in several languages.
const COMMENT_WORDS: [&str; 9] = [
    "feedback",
    "comment",
    "coment",
    "komment",
    "koment",
    "отзыв",
    "コメント",
    "评语",
    "피드백",
];

fn choose_columns(sheet: Option<Sheet>, _: &[&str], wanted: Option<&str>) -> Result<Targets> {
    let sheet = sheet.context(
        "--format moodle fills in Moodle's own file: turn on the assignment's offline grading \
         worksheet, download it, and give it with --roster",
    )?;
    let (matches, description) = match wanted {
        Some(title) => (sheet.columns_named(title), format!("named `{title}`")),
        None => (grade_columns(sheet), "that could take the grades".into()),
    };
    let all_columns = Vec::from_iter(0..sheet.header.len());
    let column = sheet.only_column(&matches, &description, &all_columns)?;

    // A scale takes the place of the maximum, with a line for each of its values.
    let next_column = column + 1;
    let is_scale = sheet.columns_named("Scale") == [next_column]
        || cells(sheet, next_column).any(|cell| cell.contains('\n'));
    ensure!(
        !is_scale,
        "this Moodle assignment is graded on a scale; set its grade type to points and download \
         again"
    );
    let named_maximum = sheet.columns_named("Maximum Grade").first().copied();
    let maximum = constant_number(sheet, named_maximum.unwrap_or(next_column));
    let maximum = maximum.unwrap_or_default().into();
    Ok(Targets::Total(TargetColumn::Existing(column, maximum)))
}

/// An assignment has this column only if its feedback comments are turned on.
fn comment_column(sheet: Sheet) -> Option<usize> {
    let is_comment = |title: &String| {
        COMMENT_WORDS
            .iter()
            .any(|word| title.to_lowercase().contains(word))
    };
    sheet.header.iter().rposition(is_comment)
}

/// The columns that may be the grade's. Of three searches, the first that finds exactly one
/// decides, or else the first that finds any.
fn grade_columns(sheet: Sheet) -> Vec<usize> {
    let is_grade = |cell| matches!(cell, "" | "-") || parse_number(cell).is_some();
    let by_contents = sheet.columns_where(|column| {
        cells(sheet, column).all(is_grade) && constant_number(sheet, column + 1).is_some()
    });
    let translations = GRADE_IN_OTHER_LANGUAGES.map(|title| sheet.columns_named(title));
    let searches = [
        sheet.columns_named("Grade"),
        by_contents,
        translations.concat(),
    ];
    let unique = searches.iter().find(|columns| columns.len() == 1);
    let ambiguous = searches.iter().find(|columns| !columns.is_empty());
    unique.or(ambiguous).cloned().unwrap_or_default()
}

/// The trimmed cells of a column, leaving out the header and empty rows.
fn cells(sheet: Sheet<'_>, column: usize) -> impl Iterator<Item = &str> {
    let rows = sheet.body.iter();
    rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
        .map(move |row| row.get(column).map_or("", |cell| cell.trim()))
}

/// The column's first cell, if every row holds the same positive number.
fn constant_number(sheet: Sheet<'_>, column: usize) -> Option<&str> {
    let first = cells(sheet, column).next()?;
    let number = parse_number(first)?;
    let is_constant = cells(sheet, column).all(|cell| parse_number(cell) == Some(number));
    (number > 0.0 && is_constant).then_some(first)
}
