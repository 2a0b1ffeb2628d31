//! What `grader list` prints.

use std::io::{self, Write};

use super::Options;
use super::terminal::{ALARM, Align, BOLD, DIM, Line, PLAIN, Screen, columns};
use super::wording::{memory, time};
use crate::results::Listing;

pub fn listing(listing: &Listing, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(options, out);
    let problems = listing.problems.iter().map(|problem| {
        let limit = problem.time_limit_ms.map_or("derived".into(), time);
        let facts = [
            problem.tests.to_string(),
            limit,
            memory(problem.memory_limit_kib.unwrap_or(0)),
        ];
        let row = [problem.name.as_str(), problem.format.unwrap_or("broken")].into_iter();
        row.chain(
            facts
                .iter()
                .map(String::as_str)
                .filter(|_| problem.fault.is_none()),
        )
        .map(Line::plain)
        .collect()
    });
    let aligns = [
        Align::Left,
        Align::Left,
        Align::Right,
        Align::Right,
        Align::Right,
    ];
    table(
        screen,
        &["Problem", "Format", "Tests", "Time", "Memory"],
        &aligns,
        problems,
    )?;
    for (name, fault) in listing
        .problems
        .iter()
        .filter_map(|problem| Some((&problem.name, problem.fault.as_ref()?)))
    {
        screen.wrapped(Line::new(ALARM, &format!("{name}  ")), PLAIN, fault)?;
    }
    if !listing.submissions.is_empty() {
        screen.blank()?;
        let submissions = listing.submissions.iter().map(|found| {
            let absence = found
                .reason
                .as_ref()
                .map_or("missing".into(), |reason| format!("missing: {reason}"));
            let file = found
                .path
                .as_deref()
                .map_or_else(|| Line::new(DIM, &absence), Line::plain);
            vec![
                Line::plain(&found.student),
                Line::plain(&found.problem),
                file,
            ]
        });
        table(
            screen,
            &["Student", "Problem", "File"],
            &[Align::Left; 3],
            submissions,
        )?;
    }
    if !listing.unmatched.is_empty() {
        screen.heading("Not matched")?;
    }
    listing.unmatched.iter().try_for_each(|file| {
        screen.whole(&Line::plain(&file.path).with(DIM, &format!("  {}", file.reason)))
    })
}

/// Rows are never cut, since a path is of use only whole.
pub(super) fn table(
    screen: &mut Screen,
    titles: &[&str],
    aligns: &[Align],
    rows: impl Iterator<Item = Vec<Line>>,
) -> io::Result<()> {
    let titles = titles.iter().map(|title| Line::new(BOLD, title)).collect();
    screen
        .header(columns(
            [titles].into_iter().chain(rows).collect(),
            aligns,
            2,
        ))?
        .try_for_each(|line| screen.whole(&line))
}
