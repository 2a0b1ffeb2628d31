//! Draws the scores that differ between two runs, for `grader report --since`.

use std::io::Write;

use anyhow::Result;

use crate::report::changes::ScoreChange;
use crate::report::options::RenderOptions;

use crate::report::terminal::style::{DIM, GREEN, PLAIN, RED};
use crate::report::terminal::{COLUMN_GAP, Line, Screen, Table, short_names_by_name, write_screen};
use crate::report::wording::count;

pub fn write(changes: &[ScoreChange], options: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    Ok(write_screen(options, out, |screen| {
        if !changes.is_empty() {
            draw_table(changes, screen);
            screen.blank_line();
        }
        screen.paragraph(PLAIN, count(changes.len(), "score") + " changed");
    })?)
}

fn draw_table(changes: &[ScoreChange], screen: &mut Screen) {
    let students = changes.iter().map(|change| change.shown_name);
    let short_names = short_names_by_name(students, screen.width / 3);
    let mut table = Table::new(&["Student", "Problem", "Before", "After"]);
    for change in changes {
        let is_better = change.new_score > change.old_score;
        table.push([
            Line::plain(&short_names[change.shown_name]),
            Line::plain(change.problem),
            Line::plain(change.describe_old()),
            Line::new(if is_better { GREEN } else { RED }, change.describe_new()),
        ]);
    }
    for (line, change) in table.draw_titles(screen).into_iter().zip(changes) {
        screen.wrapped(line.with_spaces(COLUMN_GAP), DIM, change.describe_tests());
    }
}
