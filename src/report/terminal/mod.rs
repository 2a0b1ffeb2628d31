//! Text for a terminal or a log: styled lines that know their width, and that cannot act as commands.

mod line;
mod names;

use std::io::{self, Write};

use anstyle::{AnsiColor, Color, Style};

use super::Options;
use crate::results::Verdict;

pub use line::Line;
pub use names::cut_names;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = coloured(AnsiColor::Green);
pub const RED: Style = coloured(AnsiColor::Red);
pub const YELLOW: Style = coloured(AnsiColor::Yellow);
pub const ALARM: Style = coloured(AnsiColor::Magenta).bold();

const NARROWEST: usize = 30;

const fn coloured(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(Color::Ansi(colour)))
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Re => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Partial => YELLOW,
        Verdict::Ce => coloured(AnsiColor::Cyan),
        Verdict::Skipped | Verdict::Missing => DIM,
        Verdict::Je => ALARM,
    }
}

/// Breaks up what a CI runner would obey in its log: `::` opening a line, and `##[` or `##vso[` anywhere.
pub fn defuse(line: &str) -> String {
    let line = line.replace("##[", "##\\[").replace("##vso[", "##vso\\[");
    if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line
    }
}

/// What `draw` puts on a screen with no colour.
pub fn plain_text(draw: impl FnOnce(&mut Screen) -> io::Result<()>) -> String {
    text(&Options::default(), draw)
}

pub fn text(options: &Options, draw: impl FnOnce(&mut Screen) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = draw(&mut Screen::new(options, &mut bytes));
    String::from_utf8_lossy(&bytes).into()
}

pub struct Screen<'a> {
    pub width: usize,
    colour: bool,
    out: &'a mut dyn Write,
}

impl<'a> Screen<'a> {
    pub fn new(options: &Options, out: &'a mut dyn Write) -> Self {
        Self {
            width: options.width.max(NARROWEST),
            colour: options.colour,
            out,
        }
    }

    /// However long it is.
    pub fn whole(&mut self, line: &Line) -> io::Result<()> {
        writeln!(self.out, "{}", defuse(line.render(self.colour).trim_end()))
    }

    /// Cut short at the edge.
    pub fn line(&mut self, line: Line) -> io::Result<()> {
        self.whole(&line.clipped(self.width))
    }

    pub fn blank(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.blank()?;
        self.line(Line::new(BOLD, text))
    }

    pub fn rule(&mut self, width: usize) -> io::Result<()> {
        self.line(Line::new(DIM, &"─".repeat(width.min(self.width))))
    }

    /// Draws the first line over a rule, and returns the others.
    pub fn header(&mut self, lines: Vec<Line>) -> io::Result<impl Iterator<Item = Line> + use<>> {
        let mut lines = lines.into_iter();
        let header = lines.next().unwrap_or_default();
        let width = header.width();
        self.line(header)?;
        self.rule(width)?;
        Ok(lines)
    }

    /// `text` after `lead`, and continued under itself.
    pub fn wrapped(&mut self, mut lead: Line, style: Style, text: &str) -> io::Result<()> {
        if lead.width() > self.width * 2 / 3 {
            self.line(std::mem::replace(&mut lead, Line::spaces(4)))?;
        }
        let indent = lead.width();
        for piece in line::wrap(text, self.width - indent) {
            self.whole(&std::mem::replace(&mut lead, Line::spaces(indent)).with(style, &piece))?;
        }
        Ok(())
    }

    pub fn paragraph(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.wrapped(Line::default(), style, text)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

/// Lines up rows of cells, with `gap` spaces between columns.
pub fn columns(rows: Vec<Vec<Line>>, aligns: &[Align], gap: usize) -> Vec<Line> {
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(Line::width)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..aligns.len()).map(widest).collect();
    let join = |row: Vec<Line>| {
        let cells = row
            .into_iter()
            .zip(&widths)
            .zip(aligns)
            .map(|((cell, &width), &align)| cell.padded(width, align));
        cells
            .reduce(|line, cell| line.then(Line::spaces(gap)).then(cell))
            .unwrap_or_default()
    };
    rows.into_iter().map(join).collect()
}
