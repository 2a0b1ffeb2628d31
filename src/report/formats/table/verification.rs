//! Draws what `verify` found in each problem: its solutions' verdicts, its failed checks, and how
//! well its time limit separates the solutions.

use std::collections::HashSet;
use std::mem;

use anstyle::Style;

use super::test_matrix;
use crate::report::terminal::style::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW};
use crate::report::terminal::{Align, Line, Screen, Table, short_names};
use crate::report::wording::{count, failure_reason, non_blank, rounded, score_of, time};
use crate::results::{
    BROKEN_PROBLEM, Document, Finding, SolutionTime, SubmissionResult, Verdict, Verification,
};
use crate::text::{abbreviated_list, natural_order};

/// The most messages of failed checks that are shown for one problem.
const MAX_FINDINGS: usize = 30;
/// The most tests that are named for one failed check.
const MAX_NAMED_TESTS: usize = 10;
/// The most lines that are shown of one message.
const MAX_MESSAGE_LINES: usize = 20;
/// The terminal columns that a label such as "Time limit" takes.
const LABEL_WIDTH: usize = 18;
/// The terminal columns that the table of solutions needs besides their names.
const WIDTH_BESIDE_NAMES: usize = 44;
/// A solution's name is never cut to fewer terminal columns than this.
const MIN_NAME_WIDTH: usize = 16;
/// A smaller ratio between the too slow and the accepted solutions' times is highlighted.
const SAFE_MARGIN: f64 = 3.0;

pub fn draw(document: &Document, screen: &mut Screen) {
    let mut problems = Vec::from_iter(document.results.iter().map(|result| &result.problem));
    for verification in &document.verifications {
        problems.push(&verification.problem);
    }
    problems.sort_by(|a, b| natural_order(a, b));
    problems.dedup();
    for problem in problems {
        draw_problem(document, problem, screen);
        screen.blank_line();
    }
    draw_summary(document, screen);
}

fn draw_problem(document: &Document, problem: &str, screen: &mut Screen) {
    let results = document.results.iter();
    let solutions: Vec<_> = results.filter(|result| result.problem == problem).collect();
    if solutions.is_empty() {
        screen.paragraph(BOLD, problem);
    } else if let [broken] = solutions[..]
        && broken.student == BROKEN_PROBLEM
    {
        screen.paragraph(BOLD, problem);
        let mut prefix = label(RED.bold(), "Judge error");
        for line in non_blank(&broken.message)
            .unwrap_or_default()
            .lines()
            .take(MAX_MESSAGE_LINES)
        {
            screen.wrapped(
                mem::replace(&mut prefix, Line::spaces(LABEL_WIDTH)),
                RED,
                line,
            );
        }
    } else {
        let findings = document.findings().filter(|own| own.problem == problem);
        let explained = findings.map(|own| &*own.message).collect();
        draw_solutions(problem, &solutions, explained, screen);
        test_matrix::draw(&solutions, screen);
    }

    let mut verifications = document.verifications.iter();
    let Some(verification) = verifications.find(|checked| checked.problem == problem) else {
        return;
    };
    let summary = document.problem(problem);
    let inputs = match verification.valid_inputs.zip(summary) {
        Some((valid, summary)) => format!("{valid} of {} valid", summary.tests.len()),
        None => "not checked by a validator".into(),
    };
    screen.blank_line();
    if !verification.only_unit_tests {
        screen.wrapped(label(DIM, "Inputs"), PLAIN, inputs);
    }
    draw_time("Slowest accepted", &verification.slowest_accepted, screen);
    draw_time("Fastest too slow", &verification.fastest_too_slow, screen);
    if let Some(summary) = summary {
        draw_time_limit(verification, summary.time_limit_ms, screen);
    }
    draw_findings(&verification.findings, screen);
}

fn draw_summary(document: &Document, screen: &mut Screen) {
    let solutions = count(document.results.len(), "solution");
    let mut summary = match document.unexpected_results().count() {
        0 => format!("{solutions} as expected"),
        unexpected => format!("{unexpected} of {solutions} not as expected"),
    };
    let failed_checks = document.findings().count();
    if failed_checks > 0 {
        summary += &format!("; {} failed", count(failed_checks, "check"));
    }
    let passes = document.passes_verification();
    screen.paragraph(if passes { GREEN } else { RED }, summary);
}

/// A message that is among those `explained`, or that an earlier solution has, is not repeated.
fn draw_solutions<'a>(
    problem: &str,
    solutions: &[&'a SubmissionResult],
    mut explained: HashSet<&'a str>,
    screen: &mut Screen,
) {
    let names: Vec<&str> = solutions.iter().map(|result| &*result.student).collect();
    let name_width = screen.width.saturating_sub(WIDTH_BESIDE_NAMES);
    let names = short_names(&names, name_width.max(MIN_NAME_WIDTH));
    let titles = [problem, "Verdict", "Score", "Slowest", "Expected"];
    let mut table = Table::new(&titles).align_right(&[2, 3]);
    let mut matrix_column = 0;
    for (result, name) in solutions.iter().zip(names) {
        let mut verdict = Line::verdict(result.verdict);
        if test_matrix::is_caught(result) {
            matrix_column += 1;
            verdict = verdict.with(DIM, format!(" #{matrix_column}"));
        }
        let score = Line::plain(score_of(result));
        let slowest = Line::new(DIM, result.slowest_ms().map(time).unwrap_or_default());
        let as_expected = match result.as_expected {
            Some(true) => Line::new(GREEN, "yes"),
            Some(false) => Line::new(RED.bold(), "NO"),
            None => Line::default(),
        };
        // The file's extension does not say this.
        let is_pypy = result.language.as_deref() == Some("pypy");
        let name = Line::plain(name).with(DIM, if is_pypy { " (PyPy)" } else { "" });
        table.push([name, verdict, score, slowest, as_expected]);
    }
    for (line, result) in table.draw_titles(screen).into_iter().zip(solutions) {
        screen.line(line);
        if !result.is_unexpected() {
            continue;
        }
        let message = non_blank(&result.message).unwrap_or_default();
        let is_judge_error = result.verdict == Verdict::Je;
        if is_judge_error && !explained.insert(message) {
            continue;
        }
        for line in message.lines().take(MAX_MESSAGE_LINES) {
            screen.indented(4, RED, line);
        }
        let deciding = result.deciding_test();
        if deciding.is_some_and(|test| test.message.as_deref() != Some(message)) {
            screen.indented(4, PLAIN, failure_reason(result));
        }
    }
}

fn label(style: Style, title: &str) -> Line {
    Line::new(style, title).padded(LABEL_WIDTH, Align::Left)
}

/// The word to put before a figure that comes from this time, if the time is only a lower bound.
fn lower_bound_prefix(measured: &SolutionTime) -> &'static str {
    if measured.at_least { "over " } else { "" }
}

fn draw_time(title: &str, measured: &Option<SolutionTime>, screen: &mut Screen) {
    let Some(measured) = measured else { return };
    let over = lower_bound_prefix(measured);
    let SolutionTime { solution, test, .. } = measured;
    let text = format!("{over}{}, {solution} on test {test}", time(measured.cpu_ms));
    screen.wrapped(label(DIM, title), PLAIN, text);
}

fn draw_time_limit(verification: &Verification, limit_ms: f64, screen: &mut Screen) {
    let Some(accepted) = &verification.slowest_accepted else {
        return;
    };
    if let Some(too_slow) = &verification.fastest_too_slow
        && !accepted.at_least
    {
        let margin = too_slow.cpu_ms / accepted.cpu_ms.max(0.1);
        let places = if margin < 10.0 { 1 } else { 0 };
        let text = format!(
            "{}{}×",
            lower_bound_prefix(too_slow),
            rounded(margin, places)
        );
        let style = if margin < SAFE_MARGIN { YELLOW } else { PLAIN };
        screen.wrapped(label(DIM, "Margin"), style, text);
    }
    let seconds = |milliseconds: f64| rounded(milliseconds / 1000.0, 3);
    let advice = match verification.suggested_time_limit_ms {
        Some(suggested) => format!("{} s is suggested for this machine", seconds(suggested)),
        None => "no limit to suggest, since none was found that tells the solutions apart".into(),
    };
    let is_tight = accepted.cpu_ms > limit_ms / 2.0;
    let style = if is_tight { YELLOW } else { PLAIN };
    let text = format!("{} s; {advice}", seconds(limit_ms));
    screen.wrapped(label(DIM, "Time limit"), style, text);
}

/// Findings that follow each other with the same message are shown once, with all their tests.
fn draw_findings(findings: &[Finding], screen: &mut Screen) {
    let mut groups = findings.chunk_by(|a, b| a.message == b.message);
    for group in groups.by_ref().take(MAX_FINDINGS) {
        let tests = group.iter().filter_map(|finding| finding.test.as_deref());
        let tests = Vec::from_iter(tests);
        let first = &group[0];
        let mut text = first.message.clone();
        if !tests.is_empty() {
            text = format!("test {}: {text}", abbreviated_list(&tests, MAX_NAMED_TESTS));
        }
        let title = if first.judge_error {
            "Judge error"
        } else {
            "Failed"
        };
        let mut prefix = label(RED.bold(), title);
        for line in text.lines().take(MAX_MESSAGE_LINES) {
            let prefix = mem::replace(&mut prefix, Line::spaces(LABEL_WIDTH));
            screen.wrapped(prefix, RED, line);
        }
    }
    let omitted = groups.flatten().count();
    if omitted > 0 {
        let notice = format!("and {omitted} more; --format json has them all");
        screen.indented(LABEL_WIDTH, RED, notice);
    }
}
