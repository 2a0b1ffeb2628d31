//! Which test catches which of the setter's solutions.

use std::collections::HashMap;
use std::io;

use crate::report::terminal::{Align, BOLD, DIM, Line, PLAIN, Screen, columns};
use crate::report::wording::count;
use crate::results::{SubmissionResult, Verdict};
use crate::text::abbreviated_list;

const MAX_ROWS: usize = 40;
const MAX_NAMED: usize = 6;
/// `PARTIAL` aside, and with the gap.
const COLUMN_WIDTH: usize = 5;

/// The solutions that some test catches. Their places in this list are their numbers, from 1.
pub fn caught<'a>(solutions: &[&'a SubmissionResult]) -> Vec<&'a SubmissionResult> {
    solutions
        .iter()
        .copied()
        .filter(|result| result.tests.iter().any(|test| is_catch(test.verdict)))
        .collect()
}

fn is_catch(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::Je
}

pub fn write(caught: &[&SubmissionResult], screen: &mut Screen) -> io::Result<()> {
    let at_once = screen.width / 2 / COLUMN_WIDTH;
    for (part, solutions) in caught.chunks(at_once).enumerate() {
        let (groups, idle) = alike_tests(solutions);
        let numbers = (1..=solutions.len()).map(|step| format!("#{}", part * at_once + step));
        let mut rows = vec![
            numbers
                .chain(["Caught by".into()])
                .map(|title| Line::new(BOLD, &title))
                .collect(),
        ];
        rows.extend(
            groups
                .iter()
                .take(MAX_ROWS)
                .map(|(_, verdicts)| verdicts.iter().copied().map(cell).collect()),
        );
        screen.blank()?;
        let lines = screen.header(columns(rows, &vec![Align::Left; solutions.len() + 1], 2))?;
        for (line, (names, _)) in lines.zip(&groups) {
            screen.wrapped(
                line.then(Line::spaces(2)),
                PLAIN,
                &abbreviated_list(names, MAX_NAMED),
            )?;
        }
        if let unshown @ 1.. = groups
            .iter()
            .skip(MAX_ROWS)
            .map(|(names, _)| names.len())
            .sum()
        {
            screen.paragraph(
                DIM,
                &format!(
                    "and {}; --format json has them all",
                    count(unshown, "more test")
                ),
            )?;
        }
        if idle > 0 {
            screen.paragraph(
                DIM,
                &format!("{} caught none of these", count(idle, "other test")),
            )?;
        }
    }
    Ok(())
}

type Alike<'a> = (Vec<&'a str>, Vec<Verdict>);

/// The tests that give the same verdicts share a row. Those that catch nothing are only counted.
fn alike_tests<'a>(solutions: &[&'a SubmissionResult]) -> (Vec<Alike<'a>>, usize) {
    let (mut groups, mut places, mut idle) = (Vec::<Alike>::new(), HashMap::new(), 0);
    for (index, test) in solutions[0].tests.iter().enumerate() {
        let verdict_of = |result: &&SubmissionResult| {
            result
                .tests
                .get(index)
                .map_or(Verdict::Skipped, |it| it.verdict)
        };
        let verdicts: Vec<_> = solutions.iter().map(verdict_of).collect();
        if !verdicts.iter().copied().any(is_catch) {
            idle += 1;
            continue;
        }
        let place = *places.entry(verdicts.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((Vec::new(), verdicts));
        }
        groups[place].0.push(&test.name);
    }
    (groups, idle)
}

fn cell(verdict: Verdict) -> Line {
    match verdict {
        Verdict::Ac => Line::new(DIM, "·"),
        Verdict::Skipped => Line::default(),
        _ => Line::verdict(verdict),
    }
}
