//! A line for each result that is not `AC`, by problem.

use std::collections::BTreeMap;
use std::io;

use crate::report::class::Class;
use crate::report::terminal::{Align, DIM, Line, PLAIN, Screen, columns, cut_names};
use crate::report::wording::{all_of, filled, points, reason};
use crate::results::{SubmissionResult, Verdict};
use crate::text::shorten;

/// A reason that meets the edge goes on underneath, since its end is often what matters.
const MAX_REASON: usize = 140;

pub fn write(class: &Class, screen: &mut Screen) -> io::Result<()> {
    let students: Vec<&str> = class.rows.iter().map(|row| row.student).collect();
    let names: BTreeMap<&str, String> = students
        .iter()
        .copied()
        .zip(cut_names(&students, screen.width / 4))
        .collect();
    for (index, problem) in class.problems.iter().enumerate() {
        let failures = class
            .column(index)
            .filter(|result| result.verdict != Verdict::Ac);
        let (ungraded, graded): (Vec<_>, Vec<_>) =
            failures.partition(|result| matches!(result.verdict, Verdict::Je | Verdict::Missing));
        if ungraded.is_empty() && graded.is_empty() {
            continue;
        }
        screen.heading(problem)?;
        let row = |result: &&SubmissionResult| {
            vec![
                Line::spaces(2).with(PLAIN, &names[result.student.as_str()]),
                Line::verdict(result.verdict),
                Line::new(DIM, &result.score.map(points).unwrap_or_default()),
            ]
        };
        let leads = columns(
            graded.iter().map(row).collect(),
            &[Align::Left, Align::Left, Align::Right],
            2,
        );
        for (lead, result) in leads.into_iter().zip(graded) {
            screen.wrapped(
                lead.then(Line::spaces(2)),
                PLAIN,
                &shorten(&reason(result), MAX_REASON),
            )?;
        }
        by_cause(&ungraded, screen)?;
    }
    Ok(())
}

/// A missing compiler or an absent file tends to strike many alike. Its remedy is given once, and never cut short.
fn by_cause(results: &[&SubmissionResult], screen: &mut Screen) -> io::Result<()> {
    let mut causes: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for result in results {
        let cause = (result.verdict == Verdict::Je || filled(&result.message).is_some())
            .then(|| reason(result));
        causes
            .entry((result.verdict, cause))
            .or_default()
            .push(&result.student);
    }
    for ((verdict, cause), students) in causes {
        let lead = Line::spaces(2)
            .then(Line::verdict(verdict))
            .then(Line::spaces(2));
        let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        screen.wrapped(lead, PLAIN, &(all_of(&students) + &cause))?;
    }
    Ok(())
}
