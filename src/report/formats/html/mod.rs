//! The `html` format: one self-contained page for the teacher, with the class grid, shared
//! mistakes and plots. A click on a result opens a dialog with its tests and sources.

mod details;
mod grid;
mod plots;
#[cfg(test)]
mod tests;

use std::io::Write;

use anyhow::Result;
use maud::{Markup, html};

use crate::report::class_grid::ClassGrid;
use crate::report::format::ReportFormat;
use crate::report::markup::{Page, write_html};
use crate::report::mistakes::shared_mistakes;
use crate::report::options::RenderOptions;
use crate::report::review::{self, review_groups};
use crate::report::roster_names::with_roster_names;
use crate::report::wording::{INCOMPLETE, count, failure_reason, full_list, out_of};
use crate::results::{Document, Verdict, consensus_warnings};
use crate::text::abbreviated_list;

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["html", "htm"],
    ..ReportFormat::new(
        "html",
        "One page with the class, its sources and plots, for the teacher",
        write,
    )
};

/// The most shared mistakes that are listed.
const MAX_MISTAKES: usize = 20;
/// The most problems that the title names.
const MAX_PROBLEMS_IN_TITLE: usize = 3;

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let document = &*with_roster_names(document);
    let class = ClassGrid::new(document);
    let title = match class.problems[..] {
        [] => "Results".into(),
        _ => abbreviated_list(&class.problems, MAX_PROBLEMS_IN_TITLE),
    };
    let page = Page {
        title: &title,
        style: include_str!("report.css"),
        script: Some(concat!(include_str!("details.js"), include_str!("grid.js"))),
    };
    page.write_start(out)?;
    write_html(body(&title, document, &class), out)?;
    details::write(&class, out)?;
    Ok(page.write_end(out)?)
}

fn body(title: &str, document: &Document, class: &ClassGrid) -> Markup {
    let row_noun = if document.is_verification() {
        "Solution"
    } else {
        "Student"
    };
    let warnings = Vec::from_iter(document.warnings_except_consensus());
    html! {
        header { h1 { (title) } button #theme .plain { "Light / dark" } }
        p .muted .figures { (key_figures(document, class, row_noun)) }
        @for alert in alerts(document) { p .alert { (alert) } }
        main {
            (list_section(review::TITLE, &review_groups(document)))
            div .columns {
                (grid::section(class, row_noun))
                aside { (plots::score_section(class)) (mistakes_section(document)) }
            }
            (plots::problem_sections(document, class))
            (list_section("Not graded", &document.unmatched))
            (list_section("Warnings", &warnings))
        }
        dialog aria-labelledby="shown" {}
    }
}

fn key_figures(document: &Document, class: &ClassGrid, row_noun: &str) -> String {
    let rows = count(class.rows.len(), &row_noun.to_lowercase());
    let accepted = document.with_verdict(Verdict::Ac).count();
    let mut text = format!("{rows} · {accepted} of {} accepted", document.results.len());
    let mut totals = class.totals();
    if !totals.is_empty() {
        totals.sort_by(f64::total_cmp);
        let median = totals[(totals.len() - 1) / 2].midpoint(totals[totals.len() / 2]);
        let median = out_of(Some(median), class.max_total());
        text += &format!(" · median total {median}");
    }
    text
}

/// What the teacher must see before trusting the scores.
fn alerts(document: &Document) -> Vec<String> {
    let mut alerts = Vec::new();
    if document.incomplete {
        alerts.push(INCOMPLETE.into());
    }
    let judge_errors = document.with_verdict(Verdict::Je).count();
    if judge_errors > 0 {
        let submissions = count(judge_errors, "submission");
        alerts.push(submissions + " could not be graded (JE), which leaves totals open.");
    }
    // These are worked out again, because the results may have been filtered since the run.
    alerts.extend(consensus_warnings(document));
    alerts.extend(document.findings().map(ToString::to_string));
    alerts
}

fn mistakes_section(document: &Document) -> Markup {
    let mistakes = shared_mistakes(document);
    if mistakes.is_empty() {
        return Markup::default();
    }
    let omitted = mistakes.len().saturating_sub(MAX_MISTAKES);
    html! {
        section {
            h2 { "What went wrong in this class" }
            div .scroll {
                @for mistake in mistakes.iter().take(MAX_MISTAKES) {
                    details {
                        summary {
                            strong { (count(mistake.students.len(), "student")) }
                            " · " (mistake.example.problem) " · " (mistake.describe())
                        }
                        p { (failure_reason(mistake.example)) }
                        p .muted { (full_list(&mistake.students)) }
                    }
                }
                @if omitted > 0 { p .muted { "and " (count(omitted, "further group")) } }
            }
        }
    }
}

fn list_section(title: &str, items: &[impl ToString]) -> Markup {
    html! {
        @if !items.is_empty() {
            section {
                h2 { (title) }
                ul .scroll { @for item in items { li { (item.to_string()) } } }
            }
        }
    }
}
