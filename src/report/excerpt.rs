//! Draws parts of files in a terminal: with line numbers, as a diff, or verbatim.

use super::diff::{Side, diff_lines, visible};
use super::terminal::style::{DIM, GREEN, PLAIN, RED};
use super::terminal::{Line, Screen};
use crate::results::Excerpt;

pub const DIFF_HEADING: &str = "Output  - expected  + actual";

/// Draws a heading, and the excerpt with line numbers under it.
pub fn draw_excerpt(heading: &str, excerpt: &Excerpt, screen: &mut Screen) {
    screen.heading(heading);
    if excerpt.text.is_empty() {
        screen.line(Line::new(DIM, "  (empty)"));
        return;
    }
    for (line, offset) in excerpt.text.split_terminator('\n').zip(1..) {
        let number = line_number(excerpt.lines_before.saturating_add(offset));
        screen.line(Line::spaces(2).append(number).with(PLAIN, visible(line)));
    }
    if excerpt.cut {
        screen.line(ellipsis());
    }
}

pub fn draw_diff(expected: &Excerpt, actual: &Excerpt, screen: &mut Screen) {
    for line in diff_lines(expected, actual) {
        let (marker, style) = match line.side {
            Side::Both => ("  ", PLAIN),
            Side::Expected => ("- ", GREEN),
            Side::Actual => ("+ ", RED),
        };
        let [before, differing, after] = line.parts;
        let line = Line::new(style, marker)
            .append(line_number(line.number))
            .with(style, before)
            .with(style.bold().underline(), differing)
            .with(style, after);
        screen.line(line);
    }
    if expected.cut || actual.cut {
        screen.line(ellipsis());
    }
}

/// Draws text indented but never wrapped, so that a compiler's `^` stays under its column.
pub fn draw_verbatim(text: &str, screen: &mut Screen) {
    for line in text.trim_end().lines() {
        screen.uncut_line(Line::spaces(2).with(PLAIN, line.replace('\t', "    ")));
    }
}

fn line_number(number: u64) -> Line {
    Line::new(DIM, format!("{number:>5} │ "))
}

fn ellipsis() -> Line {
    Line::new(DIM, "      … │")
}
