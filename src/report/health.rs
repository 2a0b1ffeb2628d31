//! What `grader doctor` prints.

use std::io::{self, Write};

use super::Options;
use super::listing::table;
use super::terminal::{Align, DIM, GREEN, Line, PLAIN, RED, Screen};
use crate::results::{Health, HealthCheck, State};

pub fn health(health: &Health, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let (screen, machine) = (&mut Screen::new(options, out), &health.machine);
    let summary = format!(
        "grader {} on Linux {}, sandbox: {}",
        machine.grader_version, machine.kernel, machine.sandbox
    );
    screen.paragraph(PLAIN, &summary)?;
    for (title, checkups) in [
        ("Language", &health.languages),
        ("Protection", &health.protections),
    ] {
        screen.blank()?;
        table(
            screen,
            &[title, "State", ""],
            &[Align::Left; 3],
            checkups.iter().map(row),
        )?;
    }
    Ok(())
}

fn row(checkup: &HealthCheck) -> Vec<Line> {
    let state = match checkup.state {
        State::Ok => Line::new(GREEN, "ok"),
        State::Absent => Line::new(DIM, "absent"),
        State::Fails => Line::new(RED, "FAILS"),
    };
    vec![
        Line::plain(&checkup.name),
        state,
        Line::new(DIM, &checkup.detail),
    ]
}
