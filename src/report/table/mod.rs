//! The report for a terminal: the class grid, and under it what needs attention.

mod catches;
mod failures;
mod grid;
mod solutions;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use super::class::Class;
use super::mistakes::shared_mistakes;
use super::terminal::{ALARM, BOLD, DIM, Line, PLAIN, Screen};
use super::{Options, show, stress, wording};
use crate::results::Document;
use crate::text::abbreviated_list;

const MAX_MISTAKES: usize = 10;

pub fn write(document: &Document, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(options, out);
    match document.results.as_slice() {
        _ if document.is_verification() => solutions::write(document, screen)?,
        [] => screen.paragraph(PLAIN, "No submissions were graded.")?,
        [only] => show::overview(only, screen)?,
        _ => {
            let class = Class::of(document);
            grid::write(&class, screen)?;
            failures::write(&class, screen)?;
            mistakes(document, screen)?;
            late_work(&class, screen)?;
        }
    }
    document
        .mutations
        .iter()
        .try_for_each(|mutation| stress::mutation(mutation, screen))?;
    explanations(document, screen)?;
    if !document.unmatched.is_empty() {
        screen.heading("Not graded")?;
    }
    for file in &document.unmatched {
        screen.wrapped(
            Line::spaces(2),
            PLAIN,
            &format!("{}: {}", file.path, file.reason),
        )?;
    }
    if document.incomplete {
        screen.blank()?;
        screen.paragraph(ALARM, wording::INCOMPLETE)?;
    }
    Ok(())
}

fn explanations(document: &Document, screen: &mut Screen) -> io::Result<()> {
    for (result, found) in document
        .results
        .iter()
        .filter_map(|result| Some((result, result.explanation.as_ref()?)))
    {
        if document.results.len() > 1 {
            screen.heading(&format!(
                "Why {} fails on {}",
                result.student, result.problem
            ))?;
        }
        show::explanation(found, screen)?;
    }
    Ok(())
}

fn mistakes(document: &Document, screen: &mut Screen) -> io::Result<()> {
    let mistakes = shared_mistakes(document);
    if !mistakes.is_empty() {
        screen.heading("What went wrong in this class")?;
    }
    for mistake in mistakes.iter().take(MAX_MISTAKES) {
        let lead = Line::spaces(2)
            .with(BOLD, &wording::count(mistake.students.len(), "student"))
            .then(Line::spaces(2));
        screen.wrapped(
            lead,
            PLAIN,
            &format!("{}: {}", mistake.example.problem, mistake.failures()),
        )?;
        screen.line(Line::spaces(4).with(PLAIN, &mistake.first_failure()))?;
        screen.wrapped(
            Line::spaces(4),
            DIM,
            &abbreviated_list(&mistake.students, 8),
        )?;
    }
    if mistakes.len() > MAX_MISTAKES {
        let rest = wording::count(mistakes.len() - MAX_MISTAKES, "further group");
        screen.line(Line::spaces(2).with(DIM, &format!("and {rest}")))?;
    }
    Ok(())
}

fn late_work(class: &Class, screen: &mut Screen) -> io::Result<()> {
    let results = class.rows.iter().flat_map(|row| row.results());
    for (index, (result, late)) in results
        .filter_map(|result| Some((result, result.late.as_ref()?)))
        .enumerate()
    {
        if index == 0 {
            screen.heading("Late")?;
        }
        let lead = Line::spaces(2)
            .with(PLAIN, &result.student)
            .with(DIM, &format!("  {}  ", result.problem));
        screen.wrapped(
            lead,
            PLAIN,
            &wording::lateness(late, result.trusted_score()),
        )?;
    }
    Ok(())
}
