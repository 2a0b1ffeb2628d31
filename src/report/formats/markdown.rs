//! The `markdown` format, for a CI job's summary: the class grid, and each failure folded away
//! under its reason.

use std::io::Write;

use anyhow::Result;
use maud::html;

use crate::report::changes::ScoreChange;
use crate::report::class_grid::{ClassGrid, StudentRow};
use crate::report::format::ReportFormat;
use crate::report::marks::{marked_results, unmarked_notice};
use crate::report::markup::sanitize;
use crate::report::options::RenderOptions;
use crate::report::redact;
use crate::report::review::{self, review_groups};
use crate::report::roster_names::with_roster_names;
use crate::report::submission::draw_test;
use crate::report::terminal::plain_text;
use crate::report::wording::{
    INCOMPLETE, count, failure_reason, lateness, non_blank, out_of, score_of,
};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::{one_line, shorten};

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["md", "markdown"],
    write_changes: Some(write_changes),
    ..ReportFormat::new("markdown", "For a job summary or a comment", write)
};

// GitHub drops a summary of over 1 MiB. These limits on the size of the table, of the failures and
// of each list keep the whole report under that.
const MAX_TABLE_BYTES: usize = 500_000;
const MAX_FAILURES_BYTES: usize = 300_000;
const MAX_LIST_BYTES: usize = 50_000;
/// The most characters in the line that names a failure.
const MAX_SUMMARY_CHARS: usize = 300;
/// The most characters in the folded details of a failure.
const MAX_DETAILS_CHARS: usize = 4_000;

fn write(document: &Document, _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    let document = &*with_roster_names(document);
    let results = &document.results;
    let total = results.len();
    let mut text = if document.is_verification() {
        let as_expected = total - document.unexpected_results().count();
        format!("## {as_expected} of {total} as expected\n\n")
    } else {
        let accepted = document.with_verdict(Verdict::Ac).count();
        format!("## {accepted} of {total} accepted\n\n")
    };
    if document.incomplete {
        text += &format!("**{INCOMPLETE}**\n\n");
    }
    if document.is_verification() {
        text += &solution_table(results);
        text += &list("Failed checks", document.findings());
        text += &list("Warnings", document.warnings.iter());
    } else if !results.is_empty() {
        text += &class_table(&ClassGrid::new(document));
    }
    text += &list(review::TITLE, review_groups(document).iter());
    let failures = results.iter().filter(|result| result.needs_attention());
    let failures = failures.map(|result| failure_details(&redact::for_ci(result, document)));
    text += &section("Failures", &join_up_to(MAX_FAILURES_BYTES, failures));
    let late_work = results.iter().filter_map(|result| {
        lateness(result).map(|late| format!("{}, {}: {late}", result.student, result.problem))
    });
    text += &list("Late", late_work);
    text += &list(
        "Marks",
        unmarked_notice(document)
            .into_iter()
            .chain(marked_results(document)),
    );
    text += &list("Not graded", document.unmatched.iter());
    Ok(out.write_all(text.as_bytes())?)
}

fn write_changes(changes: &[ScoreChange], _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "## {} changed\n", count(changes.len(), "score"))?;
    if changes.is_empty() {
        return Ok(());
    }
    let row = |change: &ScoreChange| {
        let [old, new] = [change.describe_old(), change.describe_new()];
        let tests = change.describe_tests();
        table_row(&[change.shown_name, change.problem, &old, &new, &tests])
    };
    let titles = ["Student", "Problem", "Before", "After", "Tests"];
    Ok(out.write_all(table(&titles, changes.iter().map(row)).as_bytes())?)
}

fn class_table(class: &ClassGrid) -> String {
    let max_total = class.max_total();
    let cell = |result: &SubmissionResult| {
        let mark = check_mark(result.verdict == Verdict::Ac);
        let review = if result.review.is_empty() {
            ""
        } else {
            " (review)"
        };
        format!("{mark} {} {}{review}", result.verdict, score_of(result))
    };
    let row = |row: &StudentRow| {
        let mut cells = vec![row.student.to_string()];
        cells.extend(row.map_cells(cell));
        cells.push(out_of(row.total(), max_total));
        table_row(&cells)
    };
    let titles = [&["Student"], &class.problems[..], &["Total"]].concat();
    table(&titles, class.rows.iter().map(row))
}

fn solution_table(results: &[SubmissionResult]) -> String {
    let row = |result: &SubmissionResult| {
        let verdict = result.verdict.code();
        let mark = check_mark(!result.is_unexpected());
        table_row(&[&*result.problem, &result.student, verdict, mark])
    };
    let titles = ["Problem", "Solution", "Verdict", "As expected"];
    table(&titles, results.iter().map(row))
}

fn check_mark(passed: bool) -> &'static str {
    if passed { "✅" } else { "❌" }
}

fn failure_details(result: &SubmissionResult) -> String {
    let reason = failure_reason(result);
    let verdict = result.verdict.code();
    let summary = [&*result.student, &result.problem, verdict, &reason].join(" · ");
    let mut details = format!("{}\n", non_blank(&result.message).unwrap_or_default());
    if let Some(test) = result.deciding_test() {
        details += &plain_text(|screen| draw_test(test, screen));
    }
    // The blank lines make Markdown treat `pre` as a block of its own, which may hold blank lines.
    let block = html! {
        details {
            summary { (shorten(&one_line(&summary), MAX_SUMMARY_CHARS)) } "\n\n"
            pre { (shorten(details.trim_matches('\n'), MAX_DETAILS_CHARS)) } "\n\n"
        }
    };
    sanitize(&block.into_string()) + "\n"
}

fn table_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| escape(cell.as_ref())).collect();
    format!("| {} |", cells.join(" | "))
}

fn table(titles: &[&str], rows: impl Iterator<Item = String>) -> String {
    let header = [table_row(titles), "|---".repeat(titles.len()) + "|"];
    join_up_to(MAX_TABLE_BYTES, header.into_iter().chain(rows))
}

fn list(title: &str, items: impl Iterator<Item = impl ToString>) -> String {
    let items = items.map(|item| list_item(&item.to_string()));
    section(title, &join_up_to(MAX_LIST_BYTES, items))
}

/// The body under a heading, or nothing if the body is empty.
fn section(title: &str, body: &str) -> String {
    match body {
        "" => String::new(),
        _ => format!("\n### {title}\n\n{body}"),
    }
}

/// Joins as many blocks as fit in `max_bytes`, and says how many were left out.
fn join_up_to(max_bytes: usize, mut blocks: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(block) = blocks.next() {
        if text.len() + block.len() >= max_bytes {
            let omitted = 1 + blocks.count();
            text += &format!("\n{omitted} more are left out for length; ");
            return text + "the JSON report has them.\n";
        }
        text += &(block + "\n");
    }
    text
}

fn list_item(text: &str) -> String {
    // A zero-width space keeps a leading bullet or number from starting a nested list.
    let could_be_marker = text.starts_with(|first: char| !first.is_alphabetic());
    let guard = if could_be_marker { "&#8203;" } else { "" };
    format!("- {guard}{}", escape(text))
}

/// Turns text into one line of Markdown that renders as that text, with no link or markup.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).replace("://", ":\u{200b}//").chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if r"\`*_[]|~#$".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{assert_contains, class, document, graded, render};

    #[test]
    fn the_report_has_the_grid_and_the_reasons() {
        let text = render(FORMAT, &class());
        let start = "## 1 of 6 accepted\n\n| Student | maze | sum | Total |\n|---|---|---|---|\n";
        assert!(text.starts_with(start), "{text}");
        assert_contains(&text, &["| ❌ JE ?/100 | ?/200 |"]);
        assert_contains(&text, &["expected 7, got 8", "100 → 80", "notes.py"]);
    }

    #[test]
    fn a_name_cannot_leave_its_cell() {
        let escaped = escape("a|b\n[c](d) <i> \\");
        assert_eq!(escaped, r"a\|b\\n\[c\](d) &lt;i&gt; \\");
    }

    #[test]
    fn a_huge_class_stays_under_the_limit_and_says_what_is_left_out() {
        let result = |number| graded(&format!("{number:x>300}"), "sum", &[Verdict::Wa]);
        let text = render(FORMAT, &document((0..3000).map(result)));
        assert!(text.len() < 1 << 20);
        assert_eq!(text.matches("more are left out").count(), 2);
    }
}
