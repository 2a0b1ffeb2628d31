//! Draws one submission in full: its tests, and the evidence for a failure. This is the output of
//! `grader show`, and a part of the table, the feedback files and the CI reports.

use std::io::Write;

use anyhow::Result;

use super::evidence::{Body, Section, sections};
use super::excerpt::{DIFF_HEADING, draw_diff, draw_excerpt, draw_verbatim};
use super::hints::hints;
use super::marks::mark_texts;
use super::options::RenderOptions;
use super::terminal::style::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW};
use super::terminal::{COLUMN_GAP, Line, Screen, Table, short_names, write_screen};
use super::wording::{lateness, memory, non_blank, score_of, time, verdict_name};
use crate::results::{Evidence, Excerpt, Explanation, SubmissionResult, TestResult, Verdict};

/// Shows `test` in full. Without one, it lists all the tests and shows the deciding one in full.
pub fn show(
    result: &SubmissionResult,
    test: Option<&TestResult>,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> Result<()> {
    write_screen(options, out, |screen| {
        match test {
            Some(_) => draw_title(result, screen),
            None => draw_overview(result, screen),
        }
        if let Some(test) = test.or(result.deciding_test()) {
            draw_test(test, screen);
        }
        if test.is_none() {
            let deciding = result.deciding_test().map(|test| &test.name);
            draw_other_hints(result, |test| Some(&test.name) == deciding, screen);
        }
        if let Some(explanation) = &result.explanation {
            draw_explanation(explanation, screen);
        }
    })?;
    Ok(())
}

/// A verdict's code and its name, to be followed by more text.
pub fn verdict_with_name(verdict: Verdict) -> Line {
    Line::verdict(verdict).with(DIM, format!(" {}  ", verdict_name(verdict)))
}

fn draw_title(result: &SubmissionResult, screen: &mut Screen) {
    let mut title = format!("{} · {}", result.student, result.problem);
    if let Some(language) = &result.language {
        title += &format!(" ({language})");
    }
    screen.paragraph(BOLD, title);
    let is_unchecked = !result.tests.is_empty() && result.tests.iter().all(|test| test.unchecked);
    screen.line(match result.verdict {
        Verdict::Ac if is_unchecked => {
            Line::new(YELLOW, "ran").with(DIM, " but no test has an expected output")
        }
        verdict => verdict_with_name(verdict).with(BOLD, score_of(result)),
    });
    if let Some(lateness) = lateness(result) {
        screen.paragraph(YELLOW, lateness);
    }
    for line in mark_texts(result).iter().flat_map(|text| text.lines()) {
        screen.paragraph(PLAIN, line);
    }
    for review in &result.review {
        screen.paragraph(YELLOW, format!("To review: {}", review.message));
    }
}

/// Draws the verdict, any message, and a row for each test.
pub fn draw_overview(result: &SubmissionResult, screen: &mut Screen) {
    draw_title(result, screen);
    if let Some(message) = non_blank(&result.message) {
        screen.blank_line();
        draw_verbatim(message, screen);
    }
    if !result.tests.is_empty() {
        screen.blank_line();
        draw_test_table(&result.tests, screen);
    }
}

fn test_verdict(test: &TestResult) -> Line {
    match test.verdict {
        Verdict::Ac if test.unchecked => Line::new(YELLOW, "ran"),
        verdict => Line::verdict(verdict),
    }
}

/// Draws the overview, the output of each unchecked test, and the first failure unless it is hidden.
pub fn draw_with_first_failure(result: &SubmissionResult, screen: &mut Screen) {
    draw_overview(result, screen);
    let unchecked = result
        .tests
        .iter()
        .filter(|test| test.unchecked && test.verdict == Verdict::Ac);
    let failure = result
        .deciding_test()
        .filter(|test| test.verdict.is_failure());
    for test in unchecked.chain(failure) {
        if !test.hidden && test.evidence.is_some() {
            draw_test(test, screen);
        }
    }
}

fn draw_test_table(tests: &[TestResult], screen: &mut Screen) {
    let names: Vec<&str> = tests.iter().map(|test| &*test.name).collect();
    let mut table = Table::new(&["Test", "Verdict", "Time", "Memory"]).align_right(&[2, 3]);
    for (test, name) in tests.iter().zip(short_names(&names, screen.width / 3)) {
        let [time, memory] = if test.is_measured() {
            [time(test.cpu_ms), memory(test.memory_kib)].map(Line::plain)
        } else {
            Default::default()
        };
        table.push([Line::plain(name), test_verdict(test), time, memory]);
    }
    for (line, test) in table.draw_titles(screen).into_iter().zip(tests) {
        let message = non_blank(&test.message).unwrap_or_default();
        match message.trim_start().lines().next() {
            Some(first_line) => screen.wrapped(line.with_spaces(COLUMN_GAP), PLAIN, first_line),
            None => screen.line(line),
        }
    }
}

/// Draws one test with its usage, its whole message and its evidence.
pub fn draw_test(test: &TestResult, screen: &mut Screen) {
    screen.blank_line();
    let title = Line::new(BOLD, format!("Test {}  ", test.name)).append(test_verdict(test));
    let mut usage = String::new();
    if test.is_measured() {
        let [cpu, wall] = [test.cpu_ms, test.wall_ms].map(time);
        let memory = memory(test.memory_kib);
        usage = format!("{cpu} of CPU, {wall} on the clock, {memory}");
    }
    screen.wrapped(title.with_spaces(2), DIM, usage);
    for line in non_blank(&test.message).unwrap_or_default().lines() {
        screen.paragraph(PLAIN, line);
    }
    if let Some(hint) = &test.hint {
        draw_hint(&format!("Hint: {}", hint.trim()), screen);
    }
    if let Some(evidence) = &test.evidence {
        draw_evidence(test, evidence, screen);
    }
}

/// Draws the hints of the tests for which [`draw_test`] has not been called.
pub fn draw_other_hints(
    result: &SubmissionResult,
    is_drawn: impl Fn(&TestResult) -> bool,
    screen: &mut Screen,
) {
    let (drawn, mut others): (Vec<_>, Vec<_>) =
        result.tests.iter().partition(|test| is_drawn(test));
    others.retain(|test| drawn.iter().all(|other| other.hint != test.hint));
    for hint in hints(others.into_iter()) {
        screen.blank_line();
        draw_hint(&hint, screen);
    }
}

fn draw_hint(hint: &str, screen: &mut Screen) {
    for line in hint.trim().lines() {
        screen.paragraph(YELLOW, line);
    }
}

fn draw_evidence(test: &TestResult, evidence: &Evidence, screen: &mut Screen) {
    if let Some(hint) = &evidence.hint {
        screen.paragraph(YELLOW, hint);
    }
    for Section { title, body } in sections(test, evidence) {
        match body {
            Body::Text(text) => {
                screen.heading(&title);
                draw_verbatim(&text, screen);
            }
            Body::Lines(excerpt) => draw_excerpt(&title, excerpt, screen),
            Body::Diff { expected, actual } => {
                screen.blank_line();
                let heading = Line::new(BOLD, title + "  ");
                screen.line(heading.with(GREEN, "- expected  ").with(RED, "+ actual"));
                draw_diff(expected, actual, screen);
                if actual.text.is_empty() && actual.lines_before == 0 && evidence.compared.is_none()
                {
                    screen.line(Line::new(DIM, "  (the program printed nothing)"));
                }
            }
        }
    }
}

/// Draws what `--explain` found.
pub fn draw_explanation(explanation: &Explanation, screen: &mut Screen) {
    if let Some(example) = &explanation.smallest_input {
        let verdict = verdict_name(example.verdict);
        let heading = format!("A small input on which it fails ({verdict})");
        draw_excerpt(&heading, &Excerpt::whole(&example.input), screen);
        screen.heading(DIFF_HEADING);
        let expected = Excerpt::whole(&example.expected);
        draw_diff(&expected, &Excerpt::whole(&example.actual), screen);
    }
    if let Some(report) = non_blank(&explanation.sanitizer) {
        screen.heading("Where it crashes");
        draw_verbatim(report, screen);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::graded;

    #[test]
    fn a_failure_is_shown_with_its_evidence() {
        let result = graded("bo", "sum", &[Verdict::Ac, Verdict::Wa]);
        let mut out = Vec::new();
        show(&result, None, &RenderOptions::default(), &mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        let start = "bo · sum (c)\nWA wrong answer  50/100\n";
        let end = "Input\n      1 │ 3 4\n\n\
                   Output  - expected  + actual\n-     1 │ 7\n+     1 │ 8\n\n\
                   Standard error\n  debug\n";
        assert!(text.starts_with(start) && text.ends_with(end), "{text}");
    }
}
