//! The page's class grid and its search box. `grid.js` adds searching, sorting and the keyboard.

use maud::{Markup, html};

use super::links::ResultIndexes;
use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::wording::{points, points_or_blank};
use crate::results::{SubmissionResult, Verdict};

/// About how many cells are shown at first, and at each scroll to the end. Laying out cells is what
/// makes a large page slow to open.
const CELLS_PER_BATCH: usize = 1_500;
/// The fewest rows in a batch, however many problems there are.
const MIN_ROWS_PER_BATCH: usize = 50;

/// `first_title` is the title of the column of names.
pub fn section(class: &ClassGrid, first_title: &str, indexes: &ResultIndexes) -> Markup {
    let titles = [&[first_title], &class.problems[..], &["Total"]].concat();
    let rows_per_batch = (CELLS_PER_BATCH / titles.len()).max(MIN_ROWS_PER_BATCH);
    html! {
        section .class {
            div .tools {
                input #search type="search" aria-label="Search"
                    placeholder="Name, problem, verdict or language  ( / )";
                span #found .muted role="status" {}
            }
            noscript { style { "#grid tr[hidden] { display: table-row }" } }
            div #viewport {
                table #grid data-batch=(rows_per_batch) {
                    thead { tr { @for title in titles { th scope="col" { button { (title) } } } } }
                    tbody {
                        @for (index, row) in class.rows.iter().enumerate() {
                            tr hidden[index >= rows_per_batch] {
                                (row_cells(row, indexes))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn row_cells(row: &StudentRow, indexes: &ResultIndexes) -> Markup {
    let total = row.total();
    html! {
        th scope="row" { (row.student) }
        @for cell in &row.cells {
            @match cell {
                Some(result) => (result_cell(result, indexes.get(&result.student, &result.problem))),
                None => td {},
            }
        }
        td data-score=(points_or_blank(total)) { (total.map_or("?".into(), points)) }
    }
}

fn result_cell(result: &SubmissionResult, index: usize) -> Markup {
    let verdict = result.verdict.code();
    let score = points_or_blank(result.score_unless_judge_error());
    let before_penalty = result.score_before_penalty();
    html! {
        td data-score=(score) {
            button class=(verdict) value=(index) tabindex="-1" {
                (verdict) " "
                span {
                    @if before_penalty.is_some() && before_penalty != result.score {
                        s title="before the late penalty" { (points_or_blank(before_penalty)) } " "
                    }
                    @if result.verdict != Verdict::Missing || score != "0" { (score) }
                    @if result.is_unexpected() { " unexpected" }
                    @if !result.review.is_empty() { " review" }
                    @if result.awaits_marks() { " (unmarked)" }
                }
            }
        }
    }
}
