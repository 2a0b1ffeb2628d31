//! The page's class grid and its search box. `grid.js` adds searching, sorting and the keyboard.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::wording::{points, points_or_blank};
use crate::results::{SubmissionResult, Verdict};

/// About how many cells are shown at first, and at each scroll to the end. Laying out cells is what
/// makes a large page slow to open.
const CELLS_PER_BATCH: usize = 1_500;
/// The fewest rows in a batch, however many problems there are.
const MIN_ROWS_PER_BATCH: usize = 50;

/// `first_title` is the title of the column of names.
pub fn section(class: &ClassGrid, first_title: &str) -> Markup {
    let titles = [&[first_title], &class.problems[..], &["Total"]].concat();
    let rows_per_batch = (CELLS_PER_BATCH / titles.len()).max(MIN_ROWS_PER_BATCH);
    let mut result_indexes = 0..;
    html! {
        section .class {
            div .tools {
                input #search type="search" aria-label="Search"
                    placeholder="Search by name, verdict or language  ( / )";
                span #found .muted role="status" {}
            }
            noscript { style { "#grid tr[hidden] { display: table-row }" } }
            div #viewport {
                table #grid data-batch=(rows_per_batch) {
                    thead { tr { @for title in titles { th scope="col" { button { (title) } } } } }
                    tbody {
                        @for (index, row) in class.rows.iter().enumerate() {
                            tr data-words=(search_words(row)) hidden[index >= rows_per_batch] {
                                (row_cells(row, &mut result_indexes))
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The verdicts and languages by which the search finds a row, and `late` and `review`.
fn search_words(row: &StudentRow) -> String {
    let mut words = BTreeSet::new();
    for result in row.results() {
        let language = result.language.as_deref().unwrap_or_default();
        let late = if result.late.is_some() { " late" } else { "" };
        let review = if result.review.is_empty() {
            ""
        } else {
            " review"
        };
        words.insert(format!("{} {language}{late}{review}", result.verdict));
    }
    Vec::from_iter(words).join(" ")
}

/// Each result takes the next of `result_indexes`, by which the page finds its details.
fn row_cells(row: &StudentRow, result_indexes: &mut impl Iterator<Item = usize>) -> Markup {
    let total = row.total();
    html! {
        th scope="row" { (row.student) }
        @for cell in &row.cells {
            @match cell {
                Some(result) => (result_cell(result, result_indexes.next().unwrap_or_default())),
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
                    @if result.verdict != Verdict::Missing { (score) }
                    @if result.is_unexpected() { " unexpected" }
                    @if !result.review.is_empty() { " review" }
                }
            }
        }
    }
}
