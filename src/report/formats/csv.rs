//! The `csv` format: a row for each student, or in `verify` for each solution.

use std::io::Write;

use anyhow::Result;

use crate::report::changes::ScoreChange;
use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::csv_writer::{text_cell, write_csv};
use crate::report::format::ReportFormat;
use crate::report::marks::mark_texts;
use crate::report::options::RenderOptions;
use crate::report::wording::points_or_blank;
use crate::results::{Document, Identity, Verdict};

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["csv"],
    write_changes: Some(write_changes),
    cannot_show_warnings: true,
    ..ReportFormat::new("csv", "A row for each student, for a spreadsheet", write)
};

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let rows = if document.is_verification() {
        solution_rows(document)
    } else {
        student_rows(document)
    };
    write_csv(&rows, b',', out)
}

fn student_rows(document: &Document) -> Vec<Vec<String>> {
    let class = ClassGrid::new(document);
    let identities = &document.students;
    let has_ids = identities
        .values()
        .any(|identity| identity.shown_id().is_some());
    let has_late_work = document.results.iter().any(|result| result.late.is_some());
    let has_reviews = document.needs_review();
    let has_marks = document
        .results
        .iter()
        .any(|result| !result.marks.is_empty());
    let problem_titles = |suffix: &'static str| {
        let problems = class.problems.iter();
        problems.map(move |problem| text_cell(&format!("{problem}{suffix}")))
    };

    let mut header = vec!["student".to_string()];
    if has_ids {
        header.push("id".into());
    }
    header.extend(problem_titles(""));
    header.push("total".into());
    header.extend(problem_titles(" verdict"));
    if has_late_work {
        header.extend(problem_titles(" before penalty"));
    }
    if has_reviews {
        header.push("review".into());
    }
    if has_marks {
        header.extend(problem_titles(" marks"));
    }

    let mut rows = vec![header];
    for row in &class.rows {
        let identity = identities.get(row.student);
        let name = identity.and_then(|identity| identity.roster_name.as_deref());
        let mut cells = vec![text_cell(name.unwrap_or(row.student))];
        if has_ids {
            let id = identity.and_then(Identity::shown_id);
            cells.push(text_cell(id.unwrap_or_default()));
        }
        cells.extend(row.map_cells(|result| points_or_blank(result.score_unless_judge_error())));
        cells.push(points_or_blank(row.total()));
        cells.extend(row.map_cells(|result| result.verdict.to_string()));
        if has_late_work {
            cells.extend(row.map_cells(|result| points_or_blank(result.score_before_penalty())));
        }
        if has_reviews {
            cells.push(review_cell(row));
        }
        if has_marks {
            cells.extend(
                row.map_cells(|result| {
                    text_cell(&mark_texts(result).join(" | ").replace('\n', " "))
                }),
            );
        }
        rows.push(cells);
    }
    rows
}

/// Each of the student's review marks once.
fn review_cell(row: &StudentRow) -> String {
    let mut messages: Vec<&str> = Vec::new();
    for review in row.results().flat_map(|result| &result.review) {
        if !messages.contains(&review.message.as_str()) {
            messages.push(&review.message);
        }
    }
    text_cell(&messages.join(" | "))
}

fn solution_rows(document: &Document) -> Vec<Vec<String>> {
    let mut rows = vec![header("solution,problem,verdict,score,as_expected")];
    for result in &document.results {
        let as_expected = result.as_expected.as_ref().map(bool::to_string);
        rows.push(vec![
            text_cell(&result.student),
            text_cell(&result.problem),
            result.verdict.to_string(),
            points_or_blank(result.score_unless_judge_error()),
            as_expected.unwrap_or_default(),
        ]);
    }
    rows
}

fn write_changes(changes: &[ScoreChange], _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let titles = "student,problem,old_score,new_score,old_verdict,new_verdict,tests";
    let mut rows = vec![header(titles)];
    for change in changes {
        rows.push(vec![
            text_cell(change.student),
            text_cell(change.problem),
            points_or_blank(change.old_score),
            points_or_blank(change.new_score),
            change.old_verdict.map_or("", Verdict::code).into(),
            change.new_verdict.map_or("", Verdict::code).into(),
            // Without the arrow the file can stay ASCII, and needs no byte order mark.
            text_cell(&change.describe_tests().replace('→', "to")),
        ]);
    }
    write_csv(&rows, b',', out)
}

fn header(titles: &str) -> Vec<String> {
    titles.split(',').map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{class, render};

    #[test]
    fn a_judge_error_leaves_its_score_and_the_total_blank() {
        let expected = "\u{feff}student,maze,sum,total,maze verdict,sum verdict,\
                        maze before penalty,sum before penalty\n\
                        ada,66.67,80,146.67,TLE,AC,66.67,100\n\
                        bo,0,50,50,CE,WA,0,50\n\
                        山田,0,,,MISSING,JE,0,\n";
        assert_eq!(render(FORMAT, &class()), expected);
    }
}
