//! The report of `grader list`: the problems, the submissions, and the files that match nothing.

use std::io::{self, Write};

use super::options::RenderOptions;
use super::roster_names::roster_names;
use super::terminal::style::{ALARM, DIM, PLAIN};
use super::terminal::{Line, Screen, Table, write_screen};
use super::wording::{memory, time};
use crate::results::{ListedProblem, Listing, Verdict};

pub fn listing(listing: &Listing, options: &RenderOptions, out: &mut dyn Write) -> io::Result<()> {
    write_screen(options, out, |screen| {
        draw_problems(&listing.problems, screen);
        if !listing.submissions.is_empty() {
            screen.blank_line();
            if !listing.layouts.is_empty() {
                screen.paragraph(
                    PLAIN,
                    format!("Layout: {}", listing.layouts.join(", mixed with ")),
                );
                screen.blank_line();
            }
            draw_submissions(listing, screen);
        }
        if !listing.unmatched.is_empty() {
            screen.heading("Not matched");
        }
        for file in &listing.unmatched {
            screen.uncut_line(Line::plain(&file.path).with(DIM, format!("  {}", file.reason)));
        }
    })
}

fn draw_problems(problems: &[ListedProblem], screen: &mut Screen) {
    let titles = ["Problem", "Format", "Tests", "Time", "Memory"];
    let mut table = Table::new(&titles).align_right(&[2, 3, 4]);
    for problem in problems {
        let format = problem.format.unwrap_or("broken");
        let mut cells = vec![problem.name.clone(), format.into()];
        if problem.fault.is_none() {
            cells.push(match (&problem.framework, problem.tests) {
                (None, count) => count.to_string(),
                (Some(framework), 0) => framework.clone(),
                (Some(framework), count) => format!("{count} + {framework}"),
            });
            cells.push(problem.time_limit_ms.map_or("derived".into(), time));
            cells.push(memory(problem.memory_limit_kib.unwrap_or(0)));
        }
        table.push(cells.iter().map(Line::plain));
    }
    table.draw(screen);
    for ListedProblem { name, fault, .. } in problems {
        if let Some(fault) = fault {
            screen.wrapped(Line::new(ALARM, format!("{name}  ")), PLAIN, fault);
        }
    }
}

fn draw_submissions(listing: &Listing, screen: &mut Screen) {
    let submissions = &listing.submissions;
    let names = roster_names(
        submissions.iter().map(|own| &own.student),
        &listing.students,
    );
    let mut table = Table::new(&["Student", "Problem", "File"]);
    for submission in submissions {
        let file = match (&submission.path, &submission.reason) {
            (path, reason) if submission.verdict == Some(Verdict::Je) => {
                let path = path
                    .as_ref()
                    .map_or(String::new(), |path| format!("{path}  "));
                let reason = reason.as_deref().unwrap_or("a judge error");
                Line::plain(path).with(ALARM, format!("JE: {reason}"))
            }
            (Some(path), _) => Line::plain(path),
            (None, Some(reason)) => Line::new(DIM, format!("missing: {reason}")),
            (None, None) => Line::new(DIM, "missing"),
        };
        let student = Line::plain(
            names
                .get(&*submission.student)
                .unwrap_or(&&*submission.student),
        );
        table.push([student, Line::plain(&submission.problem), file]);
    }
    table.draw(screen);
}
