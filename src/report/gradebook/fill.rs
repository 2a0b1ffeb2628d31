//! Writes each student's scores into their row of a gradebook, in the columns that the platform
//! chooses.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, ensure};
use maud::html;

use super::canvas_layout::{add_column, canvas_id, has_assignment_id, new_gradebook};
use super::numbers::{format_grade, parse_number};
use super::sheet::Sheet;
use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::csv_writer::{text_cell, write_rows};
use crate::report::marks::mark_texts;
use crate::report::markup::sanitize;
use crate::report::options::RenderOptions;
use crate::results::{Document, Gradebook, MissingReason, ReviewReason, SubmissionResult, Verdict};
use crate::text::one_line;

pub const ROSTER_FITS_NO_ONE: &str = "no one who handed in work is on the roster, so the gradebook \
    would get only zeros; check that the submissions and the file given with --roster are this \
    assignment's";

const NO_CANVAS_IDS: &str = "the file given with --roster is not a Canvas gradebook, so the report \
    for Canvas has no student ids; give Canvas's export, or choose the format moodle or csv";

/// Chooses columns from the platform's gradebook if one was given, the problems' names, and the
/// value of `--column`.
type ChooseColumns = fn(Option<Sheet>, &[&str], Option<&str>) -> Result<Targets>;

/// What differs between the gradebooks of course platforms.
#[derive(Clone, Copy, Debug)]
pub struct GradebookFormat {
    /// Whether a roster is a gradebook of this platform.
    pub recognises: fn(Sheet) -> bool,
    pub choose_columns: ChooseColumns,
    /// Finds the column for comments, if the platform has one.
    pub comment_column: Option<fn(Sheet) -> Option<usize>>,
}

/// The columns to fill in.
pub enum Targets {
    Total(TargetColumn),
    /// One column for each problem, in the same order as the problems.
    PerProblem(Vec<TargetColumn>),
}

pub enum TargetColumn {
    /// A column's index, and its points possible as the gradebook writes them, which may be blank.
    Existing(usize, String),
    /// The title of a column to add.
    New(String),
}

impl GradebookFormat {
    /// Fails if the gradebook cannot be filled in, which can be known before anything is graded.
    pub fn target_columns(
        self,
        roster: Option<&Gradebook>,
        problems: &[&str],
        wanted: Option<&str>,
    ) -> Result<Targets> {
        let sheet = roster.and_then(|roster| self.own_sheet(roster));
        (self.choose_columns)(sheet, problems, wanted)
    }

    /// The roster as a sheet, if it is a gradebook of this platform.
    pub fn own_sheet(self, roster: &Gradebook) -> Option<Sheet<'_>> {
        Sheet::new(roster).filter(|&sheet| (self.recognises)(sheet))
    }

    pub fn write(
        self,
        document: &Document,
        options: &RenderOptions,
        out: &mut dyn Write,
    ) -> Result<()> {
        let gradebook = self.fill(document, options)?.gradebook;
        let delimiter = match gradebook.delimiter {
            delimiter @ (';' | '\t' | '|') => delimiter as u8,
            _ => b',',
        };
        // Canvas compares the first title exactly, so the file starts as its export did.
        write_rows(
            &gradebook.rows,
            delimiter,
            gradebook.has_byte_order_mark,
            out,
        )
    }

    /// A warning for each student who gets no grade, and each column in which grades change.
    pub fn warnings(self, document: &Document, options: &RenderOptions) -> Vec<String> {
        let class = ClassGrid::new(document);
        let mut warnings = Vec::new();
        let row_indexes = self.prepare(document, &class).row_indexes;
        for (row, index) in class.rows.iter().zip(row_indexes) {
            let warning = match (index, row.total()) {
                (None, _) => "has no row in the gradebook; enter that grade by hand",
                (_, None) => {
                    "has work that could not be graded, so its cell in the gradebook stays as it was"
                }
                _ if row.awaits_marks() => {
                    "has work that is not fully marked, so its cell in the gradebook stays as it was"
                }
                _ if row.results().any(SubmissionResult::has_stale_marks) => {
                    "has marks for a source that has changed since; look at them again"
                }
                _ => continue,
            };
            warnings.push(format!("{} {warning}", row.student));
        }
        // If the gradebook cannot be filled in, `write` reports why.
        if let Ok(filled) = self.fill(document, options) {
            warnings.extend(filled.warnings);
            let has_id = |student: &&str| canvas_id(document, student).is_some();
            if document
                .gradebook
                .as_ref()
                .is_some_and(|own| own.header_row.is_some() && self.own_sheet(own).is_none())
                && !class.students().iter().any(has_id)
            {
                warnings.push(NO_CANVAS_IDS.into());
            }
        }
        warnings
    }

    fn fill(self, document: &Document, options: &RenderOptions) -> Result<GradebookEditor> {
        ensure!(!roster_fits_no_one(document), ROSTER_FITS_NO_ONE);
        let class = ClassGrid::new(document);
        let roster = document.gradebook.as_ref();
        let targets =
            match self.target_columns(roster, &class.problems, options.column.as_deref())? {
                Targets::Total(column) => vec![(column, None)],
                Targets::PerProblem(columns) => columns.into_iter().zip((0..).map(Some)).collect(),
            };
        let mut editor = self.prepare(document, &class);
        // The columns that describe the students are those before any assignment or grade.
        let titles = editor.header().iter();
        let mut student_columns = titles.take_while(|title| !has_assignment_id(title)).count();
        for (column, problem) in targets {
            student_columns = student_columns.min(editor.fill_column(
                column,
                problem,
                &class,
                document.unscaled_grades,
            ));
        }
        if let Some((find, sheet)) = self.comment_column.zip(roster.and_then(Sheet::new)) {
            editor.fill_comments(find(sheet), &class);
        }
        editor.escape_first_columns(student_columns);
        Ok(editor)
    }

    /// Starts from the teacher's gradebook or, without one, from a new gradebook for Canvas.
    fn prepare(self, document: &Document, class: &ClassGrid) -> GradebookEditor {
        let students = class.students();
        if let Some(roster) = &document.gradebook
            && let Some(sheet) = self.own_sheet(roster)
        {
            return GradebookEditor::new(roster.clone(), find_rows(document, sheet, &students));
        }
        let gradebook = new_gradebook(document, &students);
        let end = gradebook.rows.len();
        GradebookEditor::new(gradebook, (end - students.len()..end).map(Some).collect())
    }
}

/// Each student's row. It does not count if it is outside the sheet's body, or if another student
/// has it too.
fn find_rows(document: &Document, sheet: Sheet, students: &[&str]) -> Vec<Option<usize>> {
    let row_of = |student: &&str| document.students.get(*student)?.gradebook_row;
    let mut students_per_row: HashMap<usize, usize> = HashMap::new();
    for row in students.iter().filter_map(row_of) {
        *students_per_row.entry(row).or_default() += 1;
    }
    let body = sheet.header_row + 1..=sheet.header_row + sheet.body.len();
    let is_usable = |row: &usize| body.contains(row) && students_per_row[row] == 1;
    let rows = students.iter().map(row_of);
    rows.map(|row| row.filter(is_usable)).collect()
}

/// Whether everyone who has a row submitted nothing, and all the work is by students without a
/// row. `run` refuses this before it grades, so the check is for saved results.
fn roster_fits_no_one(document: &Document) -> bool {
    let count_missing = |reason: MissingReason| {
        let reasons = document.results.iter().map(|result| &result.missing[..]);
        reasons.filter(|&all| all == [reason.clone()]).count()
    };
    let has_row = |result: &&SubmissionResult| {
        let identity = document.students.get(&result.student);
        identity.is_some_and(|identity| identity.gradebook_row.is_some())
    };
    let with_row = document.results.iter().filter(has_row).count();
    (1..document.results.len()).contains(&with_row)
        && count_missing(MissingReason::NothingSubmitted) == with_row
        && count_missing(MissingReason::UncertainMatch) == 0
}

/// A copy of a gradebook, into which grades are being written.
struct GradebookEditor {
    gradebook: Gradebook,
    /// For each row of the class grid, the index of the student's row in the gradebook.
    row_indexes: Vec<Option<usize>>,
    /// For each column, the earlier grades that were changed and the cells that were left alone.
    warnings: Vec<String>,
}

impl GradebookEditor {
    fn new(gradebook: Gradebook, row_indexes: Vec<Option<usize>>) -> Self {
        Self {
            gradebook,
            row_indexes,
            warnings: Vec::new(),
        }
    }

    fn header(&self) -> &[String] {
        &self.gradebook.rows[self.gradebook.header_row.unwrap_or(0)]
    }

    /// Writes every student's score for the problem with this index, or else their total, into one
    /// column. Returns the column's index.
    fn fill_column(
        &mut self,
        column: TargetColumn,
        problem: Option<usize>,
        class: &ClassGrid,
        is_unscaled: bool,
    ) -> usize {
        let max_score = problem.map_or(class.max_total(), |index| class.max_score(index));
        let (column, points_possible) = match column {
            TargetColumn::Existing(index, points_possible) => (index, points_possible),
            TargetColumn::New(title) => (
                add_column(&mut self.gradebook, &title, max_score),
                "".into(),
            ),
        };
        let (mut changed, mut withheld) = (Vec::new(), Vec::new());
        for (row, &index) in class.rows.iter().zip(&self.row_indexes) {
            let Some(index) = index else { continue };
            let cells = &mut self.gradebook.rows[index];
            cells.resize(cells.len().max(column + 1), String::new());
            let is_excused = cells[column].trim().eq_ignore_ascii_case("EX");
            if is_excused && submitted_nothing(row, problem) {
                continue;
            }
            let score = problem.map_or(row.total(), |index| {
                row.cells[index]?.score_unless_judge_error()
            });
            let awaits_marks = problem.map_or(row.awaits_marks(), |index| {
                row.cells[index].is_some_and(SubmissionResult::awaits_marks)
            });
            let Some(score) = score.filter(|_| !awaits_marks) else {
                continue;
            };
            let grade = format_grade(
                score,
                Some(max_score).filter(|_| !is_unscaled),
                &points_possible,
            );
            let old = &mut cells[column];
            if is_in_doubt(row, problem) && !is_safe_in_doubt(old, &grade) {
                withheld.push(row.student);
                continue;
            }
            if holds_other_grade(old, &grade) {
                changed.push(format!("{} ({} to {grade})", row.student, one_line(old)));
            }
            *old = grade;
        }
        self.warn_of_cells(column, &changed, &withheld);
        column
    }

    /// Writes the marks of each student who has been given some. Moodle reads the cell as HTML.
    fn fill_comments(&mut self, column: Option<usize>, class: &ClassGrid) {
        let mut replaced = Vec::new();
        for (row, &index) in class.rows.iter().zip(&self.row_indexes) {
            let marked = Vec::from_iter(row.results().filter(|result| result.has_given_marks()));
            let Some(index) = index.filter(|_| !marked.is_empty() && !row.awaits_marks()) else {
                continue;
            };
            let Some(column) = column else {
                let warning = "the worksheet has no column for feedback comments, so it gets none; turn them on in the assignment";
                return self.warnings.push(warning.into());
            };
            let comment = html! {
                @for result in marked {
                    p {
                        @if class.problems.len() > 1 { b { (result.problem) } br; }
                        @for (number, line) in mark_texts(result).iter().flat_map(|text| text.lines()).enumerate() {
                            @if number > 0 { br; }
                            (line)
                        }
                    }
                }
            };
            let cells = &mut self.gradebook.rows[index];
            cells.resize(cells.len().max(column + 1), String::new());
            let old = std::mem::replace(&mut cells[column], sanitize(&comment.into_string()));
            if !old.trim().is_empty() && old != cells[column] {
                replaced.push(row.student);
            }
        }
        if !replaced.is_empty() {
            self.warnings.push(format!(
                "this replaces the feedback comments of: {}",
                replaced.join("; ")
            ));
        }
    }

    fn warn_of_cells(&mut self, column: usize, changed: &[String], withheld: &[&str]) {
        let title = one_line(self.header().get(column).map_or("", String::as_str));
        if !changed.is_empty() {
            self.warnings.push(format!(
                "the column `{title}` already holds grades, and this changes {} of them: {}",
                changed.len(),
                changed.join("; ")
            ));
        }
        if !withheld.is_empty() {
            self.warnings.push(format!(
                "the column `{title}` stays as it was for these students, until their review marks \
                 are settled: {}",
                withheld.join("; ")
            ));
        }
    }

    /// Makes the text in the first columns safe for a spreadsheet, since students choose their own
    /// names. A lone `-` stays, because it is how the platforms write "nothing".
    fn escape_first_columns(&mut self, count: usize) {
        for row in &mut self.gradebook.rows {
            for cell in row.iter_mut().take(count) {
                if cell.trim() != "-" && parse_number(cell).is_none() && !cell.contains('\n') {
                    *cell = text_cell(cell);
                }
            }
        }
    }
}

/// Whether the student has no submission for the problem or, without one, for any problem.
fn submitted_nothing(row: &StudentRow, problem: Option<usize>) -> bool {
    let is_missing = |result: &SubmissionResult| {
        result.verdict == Verdict::Missing && result.marks.iter().all(|mark| mark.points.is_none())
    };
    match problem {
        Some(index) => row.cells[index].is_none_or(is_missing),
        None => row.results().all(is_missing),
    }
}

/// Whether other work may count for the student, on the problem or, without one, on any problem.
fn is_in_doubt(row: &StudentRow, problem: Option<usize>) -> bool {
    let has_doubt = |result: &SubmissionResult| {
        result.review.iter().any(|review| match review.reason {
            ReviewReason::Identity | ReviewReason::Team | ReviewReason::Layout => true,
            ReviewReason::Extension => result.verdict == Verdict::Missing,
            _ => false,
        })
    };
    match problem {
        Some(index) => row.cells[index].is_some_and(has_doubt),
        None => row.results().any(has_doubt),
    }
}

/// A grade that is in doubt is written only if it is above 0, and not below what the cell holds.
fn is_safe_in_doubt(cell: &str, grade: &str) -> bool {
    let old = match cell.trim() {
        "" | "-" => Some(0.0),
        text => parse_number(text),
    };
    let grades = old.zip(parse_number(grade));
    grades.is_some_and(|(old, new)| new > 0.0 && new >= old)
}

fn holds_other_grade(cell: &str, new_grade: &str) -> bool {
    let is_blank = matches!(cell.trim(), "" | "-");
    !is_blank && parse_number(cell).is_none_or(|old| Some(old) != parse_number(new_grade))
}
