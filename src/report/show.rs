//! One submission in full: its tests, and the evidence for a failure.

use std::io::{self, Write};

use super::Options;
use super::diff::{self, Side};
use super::terminal::{
    self, Align, BOLD, DIM, GREEN, Line, PLAIN, RED, Screen, YELLOW, columns, cut_names,
    verdict_style,
};
use super::wording::{filled, lateness, meaning, memory, out_of, time};
use crate::results::{Evidence, Excerpt, Explanation, SubmissionResult, TestResult, Verdict};
use crate::text::escape_invalid;

/// Shows `test`, or with none a row for each test and then the one that decided the verdict.
pub fn show(
    result: &SubmissionResult,
    test: Option<&TestResult>,
    options: &Options,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let screen = &mut Screen::new(options, out);
    match test {
        Some(_) => title(result, screen)?,
        None => overview(result, screen)?,
    }
    if let Some(test) = test.or(result.deciding_test()) {
        detail(test, screen)?;
    }
    if let Some(found) = &result.explanation {
        explanation(found, screen)?;
    }
    Ok(())
}

/// A few lines around the first difference, each ending in a line break. Empty if there is none.
pub fn short_diff(old: &[u8], new: &[u8], options: &Options) -> String {
    const LINES: usize = 6;
    const REACH: usize = 1000;
    if old == new {
        return String::new();
    }
    let differs_at = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let line_start = memchr::memrchr_iter(b'\n', &old[..differs_at])
        .nth(1)
        .map_or(0, |at| at + 1);
    let start = line_start.max(differs_at.saturating_sub(REACH));
    let lines_before = memchr::memchr_iter(b'\n', &old[..start]).count() as u64;
    let excerpt = |bytes: &[u8]| {
        let near = &bytes[start..bytes.len().min(differs_at + REACH)];
        let length = memchr::memchr_iter(b'\n', near)
            .nth(LINES - 1)
            .map_or(near.len(), |at| at + 1);
        Excerpt {
            text: escape_invalid(&near[..length]),
            lines_before,
            cut: start + length < bytes.len(),
        }
    };
    terminal::text(options, |screen| {
        difference(&excerpt(old), &excerpt(new), screen)
    })
}

fn title(result: &SubmissionResult, screen: &mut Screen) -> io::Result<()> {
    let language = result
        .language
        .as_ref()
        .map(|language| format!(" ({language})"))
        .unwrap_or_default();
    screen.paragraph(
        BOLD,
        &format!("{} · {}{language}", result.student, result.problem),
    )?;
    let verdict =
        Line::verdict(result.verdict).with(DIM, &format!(" {}  ", meaning(result.verdict)));
    screen.line(verdict.with(BOLD, &out_of(result.trusted_score(), result.max_score)))?;
    match &result.late {
        Some(late) => screen.paragraph(YELLOW, &lateness(late, result.trusted_score())),
        None => Ok(()),
    }
}

/// The verdict, any message, and a row for each test.
pub(super) fn overview(result: &SubmissionResult, screen: &mut Screen) -> io::Result<()> {
    title(result, screen)?;
    if let Some(message) = filled(&result.message) {
        screen.blank()?;
        verbatim(message, screen)?;
    }
    if result.tests.is_empty() {
        return Ok(());
    }
    let names: Vec<&str> = result.tests.iter().map(|test| &*test.name).collect();
    let mut rows = vec![
        ["Test", "Verdict", "Time", "Memory"]
            .map(|title| Line::new(BOLD, title))
            .to_vec(),
    ];
    for (test, name) in result.tests.iter().zip(cut_names(&names, screen.width / 3)) {
        let measured = |text: String| Line::plain(if was_measured(test) { &text } else { "" });
        let (time, memory) = (
            measured(time(test.cpu_ms)),
            measured(memory(test.memory_kib)),
        );
        rows.push(vec![
            Line::plain(&name),
            Line::verdict(test.verdict),
            time,
            memory,
        ]);
    }
    screen.blank()?;
    let lines = screen.header(columns(
        rows,
        &[Align::Left, Align::Left, Align::Right, Align::Right],
        2,
    ))?;
    for (line, test) in lines.zip(&result.tests) {
        let message = filled(&test.message).and_then(|message| message.trim_start().lines().next());
        match message {
            Some(message) => screen.wrapped(line.then(Line::spaces(2)), PLAIN, message)?,
            None => screen.line(line)?,
        }
    }
    Ok(())
}

fn was_measured(test: &TestResult) -> bool {
    test.cpu_ms > 0.0 || test.wall_ms > 0.0 || test.memory_kib > 0
}

pub(super) fn detail(test: &TestResult, screen: &mut Screen) -> io::Result<()> {
    screen.blank()?;
    let lead = Line::new(BOLD, &format!("Test {}  ", test.name))
        .with(verdict_style(test.verdict), test.verdict.code());
    let usage = format!(
        "{} of CPU, {} on the clock, {}",
        time(test.cpu_ms),
        time(test.wall_ms),
        memory(test.memory_kib)
    );
    screen.wrapped(
        lead.then(Line::spaces(2)),
        DIM,
        if was_measured(test) { &usage } else { "" },
    )?;
    for line in filled(&test.message).unwrap_or_default().lines() {
        screen.paragraph(PLAIN, line)?;
    }
    test.evidence
        .as_deref()
        .map_or(Ok(()), |found| evidence(found, test.verdict, screen))
}

fn evidence(evidence: &Evidence, verdict: Verdict, screen: &mut Screen) -> io::Result<()> {
    if let Some(hint) = &evidence.hint {
        screen.paragraph(YELLOW, hint)?;
    }
    screen.heading("Input")?;
    numbered(&evidence.input, screen)?;
    let (expected, actual) = (&evidence.expected, &evidence.actual);
    if let Some(transcript) = filled(&evidence.transcript) {
        screen.heading("Dialogue (> program, < interactor)")?;
        verbatim(transcript, screen)?;
    } else if expected.text.is_empty() || verdict == Verdict::Ac {
        screen.heading("Output")?;
        numbered(actual, screen)?;
    } else {
        screen.blank()?;
        screen.line(
            Line::new(BOLD, "Output  ")
                .with(GREEN, "- expected  ")
                .with(RED, "+ actual"),
        )?;
        difference(expected, actual, screen)?;
        if actual.text.is_empty() && actual.lines_before == 0 {
            screen.line(Line::new(DIM, "  (the program printed nothing)"))?;
        }
    }
    if !evidence.stderr.trim().is_empty() {
        screen.heading("Standard error")?;
        verbatim(&evidence.stderr, screen)?;
    }
    Ok(())
}

pub(super) fn explanation(explanation: &Explanation, screen: &mut Screen) -> io::Result<()> {
    let whole = |text: &str| Excerpt {
        text: text.into(),
        ..Excerpt::default()
    };
    if let Some(found) = &explanation.smallest_input {
        screen.heading(&format!(
            "A small input on which it fails ({})",
            meaning(found.verdict)
        ))?;
        numbered(&whole(&found.input), screen)?;
        screen.heading("Output  - expected  + actual")?;
        difference(&whole(&found.expected), &whole(&found.actual), screen)?;
    }
    if let Some(fault) = filled(&explanation.sanitizer) {
        screen.heading("Where it crashes")?;
        verbatim(fault, screen)?;
    }
    Ok(())
}

/// Not wrapped, so that a compiler's `^` stays under its place.
fn verbatim(text: &str, screen: &mut Screen) -> io::Result<()> {
    text.trim_end().lines().try_for_each(|line| {
        screen.whole(&Line::spaces(2).with(PLAIN, &line.replace('\t', "    ")))
    })
}

fn gutter(number: u64) -> Line {
    Line::new(DIM, &format!("{number:>5} │ "))
}

fn more(is_cut: bool, screen: &mut Screen) -> io::Result<()> {
    if is_cut {
        screen.line(Line::new(DIM, "      … │"))
    } else {
        Ok(())
    }
}

pub(super) fn numbered(excerpt: &Excerpt, screen: &mut Screen) -> io::Result<()> {
    if excerpt.text.is_empty() {
        return screen.line(Line::new(DIM, "  (empty)"));
    }
    for (line, step) in excerpt.text.split_terminator('\n').zip(1..) {
        let number = excerpt.lines_before.saturating_add(step);
        screen.line(
            Line::spaces(2)
                .then(gutter(number))
                .with(PLAIN, &diff::visible(line)),
        )?;
    }
    more(excerpt.cut, screen)
}

pub(super) fn difference(
    expected: &Excerpt,
    actual: &Excerpt,
    screen: &mut Screen,
) -> io::Result<()> {
    for diff::Row {
        side,
        number,
        parts: [before, differing, after],
    } in diff::rows(expected, actual)
    {
        let (sign, style) = match side {
            Side::Both => ("  ", PLAIN),
            Side::Expected => ("- ", GREEN),
            Side::Actual => ("+ ", RED),
        };
        let text = Line::new(style, &before)
            .with(style.bold().underline(), &differing)
            .with(style, &after);
        screen.line(Line::new(style, sign).then(gutter(number)).then(text))?;
    }
    more(expected.cut || actual.cut, screen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures;

    #[test]
    fn a_failure_is_shown_with_its_evidence() {
        let mut out = Vec::new();
        show(
            &fixtures::graded("bo", "sum", &[Verdict::Ac, Verdict::Wa]),
            None,
            &Options::default(),
            &mut out,
        )
        .unwrap();
        let text = String::from_utf8(out).unwrap();
        let end = "Input\n      1 │ 3 4\n\nOutput  - expected  + actual\n-     1 │ 7\n+     1 │ 8\n\nStandard error\n  debug\n";
        assert!(
            text.starts_with("bo · sum (c)\nWA wrong answer  50/100\n") && text.ends_with(end),
            "{text}"
        );
    }

    #[test]
    fn a_short_diff_of_huge_files_is_short_and_at_the_right_line() {
        let old = "1\n".repeat(1_000_000);
        let new = "1\n".repeat(500_000) + &"2\n".repeat(500_000);
        let text = short_diff(old.as_bytes(), new.as_bytes(), &Options::default());
        assert!(
            text.contains("+ 500001 │ 2\n") && text.lines().count() < 15,
            "{text}"
        );
        assert_eq!(short_diff(b"1", b"1", &Options::default()), "");
    }
}
