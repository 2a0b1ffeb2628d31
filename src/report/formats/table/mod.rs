//! The `table` format, for a terminal: the class grid, and under it what needs attention.

mod changes;
mod failures;
mod grid;
mod test_matrix;
#[cfg(test)]
mod tests;
mod verification;

use std::io::Write;

use anyhow::Result;

use crate::report::class_grid::ClassGrid;
use crate::report::format::ReportFormat;
use crate::report::marks::{marked_results, unmarked_notice};
use crate::report::mistakes::shared_mistakes;
use crate::report::options::RenderOptions;
use crate::report::review::{self, review_groups};
use crate::report::roster_names::with_roster_names;
use crate::report::stress::draw_mutation;
use crate::report::submission::{draw_explanation, draw_with_first_failure};
use crate::report::terminal::style::{ALARM, BOLD, DIM, PLAIN};
use crate::report::terminal::{Line, Screen, write_screen};
use crate::report::wording::{INCOMPLETE, count, lateness};
use crate::results::Document;
use crate::text::abbreviated_list;

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["txt"],
    write_changes: Some(changes::write),
    ..ReportFormat::new("table", "For a terminal", write)
};

/// The most shared mistakes that are listed.
const MAX_MISTAKES: usize = 10;
/// The most students that are named for one shared mistake.
const MAX_NAMED_STUDENTS: usize = 8;

fn write(document: &Document, options: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let document = &*with_roster_names(document);
    Ok(write_screen(options, out, |screen| draw(document, screen))?)
}

fn draw(document: &Document, screen: &mut Screen) {
    match document.results.as_slice() {
        _ if document.is_verification() => verification::draw(document, screen),
        [] => screen.paragraph(PLAIN, "No submissions were graded."),
        [only] => draw_with_first_failure(only, screen),
        _ => {
            let class = ClassGrid::new(document);
            grid::draw(&class, screen);
            screen.list(review::TITLE, &review_groups(document));
            failures::draw(&class, screen);
            draw_shared_mistakes(document, screen);
            draw_late_work(&class, screen);
            screen.list("Marks", &marked_results(document));
            if let Some(notice) = unmarked_notice(document) {
                screen.blank_line();
                screen.paragraph(PLAIN, notice);
            }
        }
    }
    for mutation in &document.mutations {
        draw_mutation(mutation, screen);
    }
    draw_explanations(document, screen);
    screen.list("Not graded", &document.unmatched);
    if document.incomplete {
        screen.blank_line();
        screen.paragraph(ALARM, INCOMPLETE);
    }
}

fn draw_explanations(document: &Document, screen: &mut Screen) {
    for result in &document.results {
        if let Some(explanation) = &result.explanation {
            if document.results.len() > 1 {
                screen.heading(format!(
                    "Why {} fails on {}",
                    result.student, result.problem
                ));
            }
            draw_explanation(explanation, screen);
        }
    }
}

fn draw_shared_mistakes(document: &Document, screen: &mut Screen) {
    let mistakes = shared_mistakes(document);
    if !mistakes.is_empty() {
        screen.heading("What went wrong in this class");
    }
    for mistake in mistakes.iter().take(MAX_MISTAKES) {
        let how_many = Line::spaces(2).with(BOLD, count(mistake.students.len(), "student"));
        let description = format!("{}: {}", mistake.example.problem, mistake.describe());
        screen.wrapped(how_many.with_spaces(2), PLAIN, description);
        screen.line(Line::spaces(4).with(PLAIN, mistake.reason()));
        let students = abbreviated_list(&mistake.students, MAX_NAMED_STUDENTS);
        screen.indented(4, DIM, students);
    }
    if mistakes.len() > MAX_MISTAKES {
        let rest = count(mistakes.len() - MAX_MISTAKES, "further group");
        screen.line(Line::spaces(2).with(DIM, format!("and {rest}")));
    }
}

fn draw_late_work(class: &ClassGrid, screen: &mut Screen) {
    if class.results().any(|result| result.late.is_some()) {
        screen.heading("Late");
    }
    for result in class.results() {
        if let Some(lateness) = lateness(result) {
            let student = Line::spaces(2).with(PLAIN, &result.student);
            let prefix = student.with(DIM, format!("  {}  ", result.problem));
            screen.wrapped(prefix, PLAIN, lateness);
        }
    }
}
