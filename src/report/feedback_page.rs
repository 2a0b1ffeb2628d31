//! One student's feedback as an HTML page that has no script and loads nothing.

use std::io::{self, Write};

use maud::{Markup, html};

use super::class_grid::StudentRow;
use super::diff::{Side, diff_lines};
use super::evidence::{Body, Section, sections};
use super::hints::hints;
use super::marks::mark_title;
use super::markup::{BASE_STYLE, Page, write_html};
use super::redact;
use super::submission::draw_explanation;
use super::terminal::plain_text;
use super::wording::{lateness, non_blank, score_of, verdict_name};
use crate::results::{Document, Excerpt, Mark, SourceText, SubmissionResult, TestResult, Verdict};

/// `total` is the sentence about the student's total.
pub fn write(
    row: &StudentRow,
    title: &str,
    total: &str,
    document: &Document,
    out: &mut dyn Write,
) -> io::Result<()> {
    let page = Page {
        title,
        style: BASE_STYLE,
        script: None,
        may_connect: false,
    };
    page.write_start(out)?;
    let body = html! {
        main .feedback {
            div { h1 { (title) } p { (total) } }
            @for result in row.results() { (result_section(&redact::for_students(result, document))) }
        }
    };
    write_html(body, out)?;
    page.write_end(out)
}

fn result_section(result: &SubmissionResult) -> Markup {
    let is_beside_source = |mark: &Mark| {
        let has_line = |source: &SourceText| {
            (1..=source.text.lines().count()).any(|number| is_on_line(mark, source, number, result))
        };
        mark.line.is_some() && result.sources.iter().any(has_line)
    };
    html! {
        section {
            h2 { (result.problem) " · " (score_of(result)) }
            p { (badge(result.verdict)) " " (verdict_name(result.verdict)) }
            @if let Some(lateness) = lateness(result) { p .alert { (lateness) } }
            @for mark in result.marks.iter().filter(|own| !is_beside_source(own)) {
                p .comment { strong { (mark_title(mark)) } " " (mark.comment.as_deref().unwrap_or_default()) }
            }
            @if let Some(message) = non_blank(&result.message) { pre { (message) } }
            @for test in result.tests.iter().filter(|own| own.evidence.is_some()) { (failure(test)) }
            @for hint in hints(result.tests.iter()) { p .alert { (hint) } }
            @if let Some(found) = &result.explanation { pre { (plain_text(|screen| draw_explanation(found, screen))) } }
            @for source in &result.sources { (listing(source, result)) }
            @if !result.tests.is_empty() {
                h3 { "Tests" }
                table .tests {
                    @for test in &result.tests {
                        tr { td { (test.name) } td { (badge(test.verdict)) } td { (non_blank(&test.message).unwrap_or_default()) } }
                    }
                }
            }
        }
    }
}

fn badge(verdict: Verdict) -> Markup {
    html! { span class={ "badge " (verdict.code()) } { (verdict.code()) } }
}

fn failure(test: &TestResult) -> Markup {
    html! {
        h3 { "Test " (test.name) " " (badge(test.verdict)) }
        p { (non_blank(&test.message).unwrap_or_default()) }
        @if let Some(evidence) = &test.evidence {
            @if let Some(hint) = &evidence.hint { p { (hint) } }
            @for Section { title, body } in sections(test, evidence) {
                @match body {
                    Body::Text(text) => { h4 { (title) } pre { (text) } }
                    Body::Lines(excerpt) => { h4 { (title) } (numbered(excerpt)) }
                    Body::Diff { expected, actual } => { h4 { (title) " (− expected, + actual)" } (diff(expected, actual)) }
                }
            }
        }
    }
}

fn numbered(excerpt: &Excerpt) -> Markup {
    html! {
        pre {
            @for (line, offset) in excerpt.text.lines().zip(1..) {
                div data-number=(excerpt.lines_before.saturating_add(offset)) { (line) }
            }
            @if excerpt.cut { div data-number="…" {} }
        }
    }
}

fn diff(expected: &Excerpt, actual: &Excerpt) -> Markup {
    html! {
        pre {
            @for line in diff_lines(expected, actual) {
                @let (class, sign) = match line.side {
                    Side::Both => ("both", ""),
                    Side::Expected => ("expected", "− "),
                    Side::Actual => ("actual", "+ "),
                };
                div class=(class) data-number={ (sign) (line.number) } { (line.parts[0]) mark { (line.parts[1]) } (line.parts[2]) }
            }
        }
    }
}

fn listing(source: &SourceText, result: &SubmissionResult) -> Markup {
    html! {
        h3 { (source.name) }
        pre .source {
            @for (line, number) in source.text.lines().zip(1..) {
                div data-number=(number) { (line) }
                @for mark in result.marks.iter().filter(|own| is_on_line(own, source, number, result)) {
                    p .comment { (mark.comment.as_deref().unwrap_or_default()) }
                }
            }
        }
    }
}

/// A line without a file's name is one of the first file.
fn is_on_line(mark: &Mark, source: &SourceText, number: usize, result: &SubmissionResult) -> bool {
    let is_first = result
        .sources
        .first()
        .is_some_and(|own| own.name == source.name);
    mark.line.as_ref().is_some_and(|line| {
        line.number == number && (line.file == source.name || (line.file.is_empty() && is_first))
    })
}
