//! Lines up cells in columns.

use super::line::{Align, Line};
use super::screen::Screen;
use super::style::BOLD;

/// The usual number of spaces between two columns.
pub const COLUMN_GAP: usize = 2;

/// A table with a row of bold titles.
pub struct Table {
    aligns: Vec<Align>,
    /// The first row holds the titles.
    rows: Vec<Vec<Line>>,
}

impl Table {
    /// A table with these titles, whose columns are all aligned left.
    pub fn new(titles: &[impl AsRef<str>]) -> Self {
        Self {
            aligns: vec![Align::Left; titles.len()],
            rows: vec![titles.iter().map(|title| Line::new(BOLD, title)).collect()],
        }
    }

    /// Aligns the columns with these indexes right.
    pub fn align_right(mut self, columns: &[usize]) -> Self {
        for &column in columns {
            self.aligns[column] = Align::Right;
        }
        self
    }

    /// Adds a row, which may have fewer cells than there are titles.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Line>) {
        self.rows.push(Vec::from_iter(cells));
    }

    /// The line of titles, and then a line for each row.
    pub fn into_lines(self) -> Vec<Line> {
        align_columns(self.rows, &self.aligns, COLUMN_GAP)
    }

    /// Draws the titles over a rule, and returns the rows' lines for the caller to add to and draw.
    pub fn draw_titles(self, screen: &mut Screen) -> Vec<Line> {
        let mut lines = self.into_lines();
        screen.underlined(lines.remove(0));
        lines
    }

    /// Draws the whole table. No row is cut short, since a path or an error is of use only whole.
    pub fn draw(self, screen: &mut Screen) {
        for line in self.draw_titles(screen) {
            screen.uncut_line(line);
        }
    }
}

/// Joins the cells of each row into a line, with `gap` spaces between the columns.
pub fn align_columns(rows: Vec<Vec<Line>>, aligns: &[Align], gap: usize) -> Vec<Line> {
    let mut widths = vec![0; aligns.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let join = |row: Vec<Line>| {
        let mut line = Line::default();
        for (column, cell) in row.into_iter().enumerate() {
            if column > 0 {
                line = line.with_spaces(gap);
            }
            line = line.append(cell.padded(widths[column], aligns[column]));
        }
        line
    };
    rows.into_iter().map(join).collect()
}
