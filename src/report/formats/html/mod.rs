//! The `html` format: one self-contained page for the teacher, with the class grid, shared
//! mistakes and plots. A click on a result opens a dialog with its tests and sources.

mod details;
mod grid;
mod links;
mod plots;
mod state;
#[cfg(test)]
mod tests;

use std::io::Write;

use anyhow::Result;
use maud::{Markup, html};

use crate::report::class_grid::ClassGrid;
use crate::report::format::ReportFormat;
use crate::report::marks::unmarked_notice;
use crate::report::markup::{Page, write_html};
use crate::report::mistakes::shared_mistakes;
use crate::report::options::RenderOptions;
use crate::report::review::{self, review_groups};
use crate::report::roster_names::with_roster_names;
use crate::report::wording::{INCOMPLETE, count, out_of};
use crate::results::{Document, Verdict, consensus_warnings};
use crate::text::abbreviated_list;
use links::ResultIndexes;
pub use state::marking_states;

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

macro_rules! joined_files {
    ($start:literal, $($name:literal),+) => { concat!($start, $(include_str!($name)),+) };
}

const STYLE: &str = joined_files!(
    "",
    "../../base.css",
    "styles/page.css",
    "styles/dialog.css",
    "styles/print.css"
);
/// The files share one scope, and each uses only names from those before it.
const SCRIPT: &str = joined_files!(
    "\"use strict\";\n",
    "scripts/dom.js",
    "scripts/results.js",
    "scripts/address.js",
    "scripts/search.js",
    "scripts/grid.js",
    "scripts/source.js",
    "scripts/evidence.js",
    "scripts/saving.js",
    "scripts/form.js",
    "scripts/dialog.js",
    "scripts/page.js"
);

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    write_page(document, false, out)
}

/// The same page, with the form that sends marks to the server that it came from.
pub fn write_marking_page(document: &Document, out: &mut dyn Write) -> Result<()> {
    write_page(document, true, out)
}

fn write_page(original: &Document, is_marking: bool, out: &mut dyn Write) -> Result<()> {
    let document = &*with_roster_names(original);
    let class = ClassGrid::new(document);
    let indexes = ResultIndexes::of(document);
    let title = match class.problems[..] {
        [] => "Results".into(),
        _ => abbreviated_list(&class.problems, MAX_PROBLEMS_IN_TITLE),
    };
    let page = Page {
        title: &title,
        style: STYLE,
        script: Some(SCRIPT),
        may_connect: is_marking,
    };
    page.write_start(out)?;
    let header = html! {
        header {
            h1 { (title) }
            @if is_marking { button #next-unmarked .plain {} }
            button #anonymous .plain { "Hide names" }
            button #theme .plain { "Light / dark" }
        }
        @if let Some(notice) = unmarked_notice(document).filter(|_| !is_marking) { p .alert { (notice) } }
    };
    write_html(header, out)?;
    write_html(body(document, &class, &indexes), out)?;
    details::write(document, original, &indexes, is_marking, out)?;
    Ok(page.write_end(out)?)
}

fn body(document: &Document, class: &ClassGrid, indexes: &ResultIndexes) -> Markup {
    let row_noun = if document.is_verification() {
        "Solution"
    } else {
        "Student"
    };
    let warnings = Vec::from_iter(document.warnings_except_consensus());
    html! {
        p .muted .figures { (key_figures(document, class, row_noun)) }
        @for alert in alerts(document) { p .alert { (alert) } }
        main {
            (list_section(review::TITLE, &review_groups(document)))
            div .columns {
                (grid::section(class, row_noun, indexes))
                aside { (plots::score_section(class)) (mistakes_section(document, indexes)) }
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

fn mistakes_section(document: &Document, indexes: &ResultIndexes) -> Markup {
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
                        p { (mistake.reason()) }
                        p {
                            @for (number, student) in mistake.students.iter().enumerate() {
                                @if number > 0 { ", " }
                                (indexes.link(student, &mistake.example.problem))
                            }
                        }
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
            section .identifying {
                h2 { (title) }
                ul .scroll { @for item in items { li { (item.to_string()) } } }
            }
        }
    }
}
