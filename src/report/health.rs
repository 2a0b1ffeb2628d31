//! The report of `grader doctor`: tables of languages, frameworks and sandbox protections.

use std::io::{self, Write};

use super::options::RenderOptions;
use super::terminal::style::{DIM, GREEN, PLAIN, RED};
use super::terminal::{Line, Screen, Table, write_screen};
use crate::results::{Health, HealthCheck, HealthStatus};

pub fn health(health: &Health, options: &RenderOptions, out: &mut dyn Write) -> io::Result<()> {
    let machine = &health.machine;
    let summary = format!(
        "grader {} on Linux {}, sandbox: {}",
        machine.grader_version, machine.kernel, machine.sandbox
    );
    write_screen(options, out, |screen| {
        screen.paragraph(PLAIN, summary);
        draw_checks("Language", &health.languages, screen);
        draw_checks("Unit tests", &health.frameworks, screen);
        draw_checks("Protection", &health.protections, screen);
    })
}

fn draw_checks(title: &str, checks: &[HealthCheck], screen: &mut Screen) {
    let mut table = Table::new(&[title, "State", ""]);
    for check in checks {
        let status = match check.state {
            HealthStatus::Ok => Line::new(GREEN, "ok"),
            HealthStatus::Absent => Line::new(DIM, "absent"),
            HealthStatus::Fails => Line::new(RED, "FAILS"),
        };
        let detail = Line::new(DIM, &check.detail);
        table.push([Line::plain(&check.name), status, detail]);
    }
    screen.blank_line();
    table.draw(screen);
}
