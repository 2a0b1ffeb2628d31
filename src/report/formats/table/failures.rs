//! Draws, for each problem, the reason for each result that is not `AC`.

use std::collections::BTreeMap;

use crate::report::class_grid::ClassGrid;
use crate::report::terminal::Align::{Left, Right};
use crate::report::terminal::style::{DIM, PLAIN};
use crate::report::terminal::{COLUMN_GAP, Line, Screen, align_columns, short_names};
use crate::report::wording::{failure_reason, full_list, non_blank, points_or_blank};
use crate::results::{SubmissionResult, Verdict};
use crate::text::shorten;

/// The most characters of a reason. It is wrapped at the edge of the screen rather than cut there,
/// since its end is often what matters.
const MAX_REASON_CHARS: usize = 140;

pub fn draw(class: &ClassGrid, screen: &mut Screen) {
    let names = short_names(&class.students(), screen.width / 4);
    for (index, problem) in class.problems.iter().enumerate() {
        let mut graded = Vec::new();
        let mut ungraded = Vec::new();
        for (row, name) in class.rows.iter().zip(&names) {
            let Some(result) = row.cells[index] else {
                continue;
            };
            match result.verdict {
                Verdict::Ac => {}
                Verdict::Je | Verdict::Missing => ungraded.push(result),
                _ => graded.push((name.as_str(), result)),
            }
        }
        if !graded.is_empty() || !ungraded.is_empty() {
            screen.heading(problem);
            draw_graded(&graded, screen);
            draw_ungraded(&ungraded, screen);
        }
    }
}

/// Draws a line for each result, which comes with the student's short name.
fn draw_graded(results: &[(&str, &SubmissionResult)], screen: &mut Screen) {
    let mut rows = Vec::new();
    for (name, result) in results {
        let name = Line::spaces(2).with(PLAIN, name);
        let score = Line::new(DIM, points_or_blank(result.score));
        rows.push(vec![name, Line::verdict(result.verdict), score]);
    }
    let lines = align_columns(rows, &[Left, Left, Right], COLUMN_GAP);
    for (line, (_, result)) in lines.into_iter().zip(results) {
        let reason = shorten(&failure_reason(result), MAX_REASON_CHARS);
        screen.wrapped(line.with_spaces(COLUMN_GAP), PLAIN, reason);
    }
}

/// Groups `JE` and `MISSING` by their cause, since a missing compiler or file tends to affect many
/// students. Each cause is given once and in full, because it names the remedy.
fn draw_ungraded(results: &[&SubmissionResult], screen: &mut Screen) {
    let mut students_by_cause: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for result in results {
        let mut cause = String::new();
        if result.verdict == Verdict::Je || non_blank(&result.message).is_some() {
            cause = format!(": {}", failure_reason(result));
        }
        let students = students_by_cause.entry((result.verdict, cause));
        students.or_default().push(&result.student);
    }
    for ((verdict, cause), students) in students_by_cause {
        let prefix = Line::spaces(2).append(Line::verdict(verdict));
        screen.wrapped(prefix.with_spaces(2), PLAIN, full_list(&students) + &cause);
    }
}
