//! What `verify` found: a row for each of the setter's solutions.

use std::io;

use crate::model::results::SubmissionResult;
use crate::report::terminal::{Align, BOLD, DIM, GREEN, Line, PLAIN, RED, Screen, columns, cut_names};
use crate::report::wording::{count, filled, out_of, reason, time};

pub fn write(results: &[SubmissionResult], screen: &mut Screen) -> io::Result<()> {
    let mut results: Vec<&SubmissionResult> = results.iter().collect();
    results.sort_by_key(|result| &result.problem);
    for solutions in results.chunk_by(|a, b| a.problem == b.problem) {
        problem(solutions, screen)?;
        screen.blank()?;
    }
    let all = count(results.len(), "solution");
    match results.iter().filter(|result| result.as_expected == Some(false)).count() {
        0 => screen.paragraph(GREEN, &format!("{all} as expected")),
        surprises => screen.paragraph(RED, &format!("{surprises} of {all} not as expected")),
    }
}

fn problem(solutions: &[&SubmissionResult], screen: &mut Screen) -> io::Result<()> {
    const OTHER_COLUMNS: usize = 42;
    let names: Vec<&str> = solutions.iter().map(|result| result.student.as_str()).collect();
    let names = cut_names(&names, screen.width.saturating_sub(OTHER_COLUMNS).max(16));
    let header = [solutions[0].problem.as_str(), "Verdict", "Score", "Slowest", "Expected"];
    let mut rows = vec![header.map(|title| Line::new(BOLD, title)).to_vec()];
    for (result, name) in solutions.iter().zip(&names) {
        let slowest = result.tests.iter().map(|test| test.cpu_ms).reduce(f64::max);
        rows.push(vec![
            Line::plain(name),
            Line::verdict(result.verdict),
            Line::plain(&out_of(result.trusted_score(), result.max_score)),
            Line::new(DIM, &slowest.map(time).unwrap_or_default()),
            match result.as_expected {
                Some(true) => Line::new(GREEN, "yes"),
                Some(false) => Line::new(RED.bold(), "NO"),
                None => Line::default(),
            },
        ]);
    }
    let lines =
        screen.header(columns(rows, &[Align::Left, Align::Left, Align::Right, Align::Right, Align::Left], 2))?;
    for (line, result) in lines.zip(solutions) {
        screen.line(line)?;
        if result.as_expected != Some(false) {
            continue;
        }
        for line in filled(&result.message).unwrap_or_default().lines().take(20) {
            screen.wrapped(Line::spaces(4), RED, line)?;
        }
        if result.deciding_test().is_some() {
            screen.wrapped(Line::spaces(4), PLAIN, &reason(result))?;
        }
    }
    Ok(())
}
