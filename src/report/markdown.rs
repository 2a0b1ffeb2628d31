//! Markdown for a job summary: the grid, and each failure folded away under its reason.

use std::io::{self, Write};

use super::class::{Class, Row};
use super::markup::Escaped;
use super::terminal::plain_text;
use super::wording::{INCOMPLETE, filled, lateness, out_of, reason};
use super::{hidden, show};
use crate::results::{Document, SubmissionResult, Verdict};
use crate::text::{one_line, shorten};

/// GitHub drops a summary of over 1 MiB. The grid, the failures and three lists stay under it together.
const GRID_BYTES: usize = 500_000;
const FAILURE_BYTES: usize = 300_000;
const LIST_BYTES: usize = 50_000;
const MAX_DETAILS: usize = 4_000;

pub fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let results = &document.results;
    let (passed, what) = match document.is_verification() {
        true => (
            results
                .iter()
                .filter(|result| result.as_expected != Some(false))
                .count(),
            "as expected",
        ),
        false => (
            results
                .iter()
                .filter(|result| result.verdict == Verdict::Ac)
                .count(),
            "accepted",
        ),
    };
    writeln!(out, "## {passed} of {} {what}\n", results.len())?;
    if document.incomplete {
        writeln!(out, "**{INCOMPLETE}**\n")?;
    }
    if document.is_verification() {
        solutions(results, out)?;
        section(
            "Failed checks",
            document
                .findings()
                .map(|finding| item(&finding.to_string())),
            LIST_BYTES,
            out,
        )?;
        section(
            "Warnings",
            document.warnings.iter().map(|warning| item(warning)),
            LIST_BYTES,
            out,
        )?;
    } else if !results.is_empty() {
        grid(&Class::of(document), out)?;
    }
    let failures = results.iter().filter(|result| result.needs_attention());
    section(
        "Failures",
        failures.map(|result| failure(&hidden::for_ci(result, document))),
        FAILURE_BYTES,
        out,
    )?;
    let late = results.iter().filter_map(|result| {
        let late = lateness(result.late.as_ref()?, result.trusted_score());
        Some(item(&format!(
            "{}, {}: {late}",
            result.student, result.problem
        )))
    });
    section("Late", late, LIST_BYTES, out)?;
    let unmatched = document
        .unmatched
        .iter()
        .map(|file| item(&format!("{}: {}", file.path, file.reason)));
    section("Not graded", unmatched, LIST_BYTES, out)
}

fn grid(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let cell = |result: &SubmissionResult| {
        let mark = mark(result.verdict == Verdict::Ac);
        format!(
            "{mark} {} {}",
            result.verdict,
            out_of(result.trusted_score(), result.max_score)
        )
    };
    let row = |row: &Row| {
        let cells = row
            .cells
            .iter()
            .map(|result| result.map(cell).unwrap_or_default());
        [row.student.into()]
            .into_iter()
            .chain(cells)
            .chain([out_of(row.total(), class.max_total())])
            .collect()
    };
    table(
        &[&["Student"], class.problems.as_slice(), &["Total"]].concat(),
        class.rows.iter().map(row),
        out,
    )
}

fn solutions(results: &[SubmissionResult], out: &mut dyn Write) -> io::Result<()> {
    let row = |result: &SubmissionResult| {
        let mark = mark(result.as_expected != Some(false));
        vec![
            result.problem.clone(),
            result.student.clone(),
            result.verdict.to_string(),
            mark.into(),
        ]
    };
    table(
        &["Problem", "Solution", "Verdict", "As expected"],
        results.iter().map(row),
        out,
    )
}

fn mark(is_good: bool) -> &'static str {
    if is_good { "✅" } else { "❌" }
}

fn failure(result: &SubmissionResult) -> String {
    let summary = format!(
        "{} · {} · {} · {}",
        result.student,
        result.problem,
        result.verdict,
        reason(result)
    );
    let details = match result.deciding_test() {
        Some(test) => plain_text(|screen| show::detail(test, screen)),
        None => String::new(),
    };
    let details = format!("{}\n{details}", filled(&result.message).unwrap_or_default());
    format!(
        "<details><summary>{}</summary>\n\n<pre>{}</pre>\n\n</details>\n",
        Escaped(&shorten(&one_line(&summary), 300)),
        Escaped(&shorten(details.trim_matches('\n'), MAX_DETAILS))
    )
}

/// The cells are escaped here.
pub fn table(
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let line = |cells: Vec<String>| {
        format!(
            "| {} |",
            cells
                .iter()
                .map(|cell| text(cell))
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    let head = [
        line(header.iter().map(ToString::to_string).collect()),
        "|---".repeat(header.len()) + "|",
    ];
    within(GRID_BYTES, head.into_iter().chain(rows.map(line)), out)
}

fn section(
    title: &str,
    blocks: impl Iterator<Item = String>,
    budget: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut blocks = blocks.peekable();
    if blocks.peek().is_none() {
        return Ok(());
    }
    writeln!(out, "\n### {title}\n")?;
    within(budget, blocks, out)
}

fn within(
    mut budget: usize,
    mut blocks: impl Iterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    while let Some(block) = blocks.next() {
        let Some(left) = budget.checked_sub(block.len() + 1) else {
            return writeln!(
                out,
                "\n{} more are left out for length; the JSON report has them.",
                1 + blocks.count()
            );
        };
        budget = left;
        writeln!(out, "{block}")?;
    }
    Ok(())
}

fn item(line: &str) -> String {
    // A bullet or number at its start would open a list of its own.
    let is_marker = line.starts_with(|letter: char| !letter.is_alphabetic());
    format!("- {}{}", if is_marker { "&#8203;" } else { "" }, text(line))
}

/// One line that renders as itself.
fn text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text).replace("://", ":\u{200b}//").chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use crate::report::Format;
    use crate::report::fixtures::{class, document, graded, render};
    use crate::results::Verdict::Wa;

    #[test]
    fn it_has_the_grid_and_the_reasons() {
        let text = render(Format::Markdown, &class());
        let start = "## 1 of 6 accepted\n\n| Student | maze | sum | Total |\n|---|---|---|---|\n";
        assert!(
            text.starts_with(start) && text.contains("| ❌ JE ?/100 | ?/200 |"),
            "{text}"
        );
        assert!(
            ["expected 7, got 8", "100 → 80", "notes.py"]
                .iter()
                .all(|part| text.contains(part)),
            "{text}"
        );
    }

    #[test]
    fn a_name_cannot_leave_its_cell() {
        assert_eq!(
            super::text("a|b\n[c](d) <i> \\"),
            r"a\|b\\n\[c\](d) &lt;i&gt; \\"
        );
    }

    #[test]
    fn a_huge_class_stays_under_the_limit_and_says_what_is_left_out() {
        let class =
            document((0..3000).map(|number| graded(&format!("{number:x>300}"), "sum", &[Wa])));
        let text = render(Format::Markdown, &class);
        assert!(text.len() < 1 << 20 && text.matches("more are left out").count() == 2);
    }
}
