//! The report for a terminal: the class grid, and under it what needs attention.

mod failures;
mod grid;
mod solutions;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use super::class::Class;
use super::terminal::{ALARM, DIM, Line, PLAIN, Screen};
use super::{Options, show, wording};
use crate::model::results::Document;

pub fn write(document: &Document, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(options, out);
    match document.results.as_slice() {
        [] => screen.paragraph(PLAIN, "No submissions were graded.")?,
        _ if document.is_verification() => solutions::write(&document.results, screen)?,
        [only] => show::overview(only, screen)?,
        _ => {
            let class = Class::of(document);
            grid::write(&class, screen)?;
            failures::write(&class, screen)?;
            late_work(&class, screen)?;
        }
    }
    if !document.unmatched.is_empty() {
        screen.heading("Not graded")?;
    }
    for file in &document.unmatched {
        screen.wrapped(Line::spaces(2), PLAIN, &format!("{}: {}", file.path, file.reason))?;
    }
    if document.incomplete {
        screen.blank()?;
        screen.paragraph(ALARM, wording::INCOMPLETE)?;
    }
    Ok(())
}

fn late_work(class: &Class, screen: &mut Screen) -> io::Result<()> {
    let results = class.rows.iter().flat_map(|row| row.results());
    for (index, (result, late)) in results.filter_map(|result| Some((result, result.late.as_ref()?))).enumerate() {
        if index == 0 {
            screen.heading("Late")?;
        }
        let lead = Line::spaces(2).with(PLAIN, &result.student).with(DIM, &format!("  {}  ", result.problem));
        screen.wrapped(lead, PLAIN, &wording::lateness(late, result.trusted_score()))?;
    }
    Ok(())
}
