//! The `canvas` format: chooses the columns of a Canvas gradebook that take the scores.

use anyhow::Result;

use crate::report::format::ReportFormat;
use crate::report::gradebook::canvas_layout::{
    has_assignment_id, points_possible, split_assignment_header,
};
use crate::report::gradebook::{GradebookFormat, Sheet, TargetColumn, Targets, parse_number};
use crate::text::name_key;

pub const FORMAT: ReportFormat = ReportFormat {
    cannot_show_warnings: true,
    needs_all_results: true,
    platform: Some(GRADEBOOK),
    ..ReportFormat::new(
        "canvas",
        "Canvas's gradebook, given with --roster, filled in",
        |document, options, out| GRADEBOOK.write(document, options, out),
    )
};

const GRADEBOOK: GradebookFormat = GradebookFormat {
    recognises: is_canvas_export,
    choose_columns,
    comment_column: None,
};

/// The titles of the columns that describe a student.
const STUDENT_COLUMNS: [&str; 10] = [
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

fn is_canvas_export(sheet: Sheet) -> bool {
    let has_column = |title| !sheet.columns_named(title).is_empty();
    has_column("ID") && (has_column("Student") || has_column("LastName"))
}

/// Applies the first rule that fits: the column named with `--column` takes the total; each problem
/// fills the assignment of its name, or a new one; the only assignment takes the total.
fn choose_columns(sheet: Option<Sheet>, problems: &[&str], name: Option<&str>) -> Result<Targets> {
    let assignments = sheet.and_then(Assignments::find);
    let column_named = |name: &str| match &assignments {
        Some(assignments) => assignments.named(name),
        None => Ok(TargetColumn::New(name.into())),
    };
    if let Some(name) = name {
        return column_named(name).map(Targets::Total);
    }
    if let Some(assignments) = &assignments
        && !problems.iter().any(|name| assignments.has_title(name))
    {
        let column = assignments.only(&assignments.columns, "that could take the scores")?;
        return Ok(Targets::Total(column));
    }
    let columns = problems.iter().map(|name| column_named(name));
    Ok(Targets::PerProblem(columns.collect::<Result<_>>()?))
}

/// The columns of a gradebook that are assignments.
struct Assignments<'a> {
    sheet: Sheet<'a>,
    columns: Vec<usize>,
}

impl<'a> Assignments<'a> {
    /// Returns `None` if there is no assignment.
    fn find(sheet: Sheet<'a>) -> Option<Self> {
        // In an export every assignment has an id, which tells it from a column of notes.
        let has_ids = sheet.header.iter().any(|title| has_assignment_id(title));
        let columns = sheet.columns_where(|column| {
            let title = sheet.header[column].trim();
            let possible = points_possible(sheet, column);
            let could_be_graded = !has_ids || parse_number(possible).is_some();
            let is_assignment = has_assignment_id(title) || (could_be_graded && is_custom(title));
            is_assignment && !possible.contains("read only")
        });
        (!columns.is_empty()).then_some(Self { sheet, columns })
    }

    /// Ids do not count here: a problem called `77` is not the assignment with that id.
    fn has_title(&self, name: &str) -> bool {
        self.columns.iter().any(|&column| {
            let header = self.sheet.header[column].as_str();
            let title = split_assignment_header(header).map_or(header, |(title, _)| title);
            name_key(title) == name_key(name)
        })
    }

    /// The one assignment whose title, id or whole header is `name`.
    fn named(&self, name: &str) -> Result<TargetColumn> {
        let key = name_key(name);
        let mut matches = self.columns.clone();
        matches.retain(|&column| {
            let header = &self.sheet.header[column];
            let parts = split_assignment_header(header);
            name_key(header) == key
                || parts.is_some_and(|(title, id)| id == name || name_key(title) == key)
        });
        self.only(&matches, &format!("named `{name}`"))
    }

    fn only(&self, matches: &[usize], description: &str) -> Result<TargetColumn> {
        let sheet = self.sheet;
        let column = sheet.only_column(matches, description, &self.columns)?;
        let possible = points_possible(sheet, column);
        Ok(TargetColumn::Existing(column, possible.into()))
    }
}

/// Whether a column's title is the teacher's own. Canvas itself adds the columns that describe a
/// student, and totals such as "Final Score" for the course and for each group of assignments.
fn is_custom(title: &str) -> bool {
    let title = title.to_lowercase();
    let words: Vec<&str> = title.split(' ').collect();
    let is_total = words.windows(2).any(|pair| {
        ["current", "final", "override"].contains(&pair[0])
            && ["score", "points", "grade"].contains(&pair[1])
    });
    let is_title = |known: &&str| known.eq_ignore_ascii_case(&title);
    !title.is_empty() && !is_total && !STUDENT_COLUMNS.iter().any(is_title)
}
