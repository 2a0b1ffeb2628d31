//! Collects lines of text, cut or wrapped to the width of a terminal.

use std::io::{self, Write};
use std::mem;

use anstyle::Style;

use super::line::Line;
use super::style::{BOLD, DIM};
use super::width::wrap;
use crate::report::options::RenderOptions;

/// Text is laid out for at least this many columns, even in a narrower terminal.
const MIN_WIDTH: usize = 30;

/// Writes to `out` what `draw` puts on a screen.
pub fn write_screen(
    options: &RenderOptions,
    out: &mut dyn Write,
    draw: impl FnOnce(&mut Screen),
) -> io::Result<()> {
    let mut screen = Screen::new(options);
    draw(&mut screen);
    out.write_all(screen.text.as_bytes())
}

/// Returns what `draw` puts on a screen of the default width, with no colour.
pub fn plain_text(draw: impl FnOnce(&mut Screen)) -> String {
    let mut screen = Screen::new(&RenderOptions::default());
    draw(&mut screen);
    screen.text
}

/// Breaks up what a CI runner would obey in its log: `::` at the start of a line, and `##[` or
/// `##vso[` anywhere.
pub fn escape_ci_commands(line: &str) -> String {
    let line = line.replace("##[", "##\\[").replace("##vso[", "##vso\\[");
    if line.trim_start().starts_with("::") {
        return line.replacen("::", "\\::", 1);
    }
    line
}

pub struct Screen {
    /// The width in columns.
    pub width: usize,
    colour: bool,
    text: String,
}

impl Screen {
    fn new(options: &RenderOptions) -> Self {
        Self {
            width: options.width.max(MIN_WIDTH),
            colour: options.colour,
            text: String::new(),
        }
    }

    /// Adds a line, cut short at the edge of the screen.
    pub fn line(&mut self, line: Line) {
        self.uncut_line(line.truncated(self.width));
    }

    /// Adds a line, however long it is.
    pub fn uncut_line(&mut self, line: Line) {
        let text = if self.colour {
            line.to_styled_text()
        } else {
            line.to_plain_text()
        };
        self.text += &escape_ci_commands(text.trim_end());
        self.text.push('\n');
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    /// Adds a blank line and a bold title.
    pub fn heading(&mut self, title: impl AsRef<str>) {
        self.blank_line();
        self.line(Line::new(BOLD, title));
    }

    /// Adds a horizontal line of up to `width` columns.
    pub fn rule(&mut self, width: usize) {
        self.line(Line::new(DIM, "─".repeat(width.min(self.width))));
    }

    /// Adds a line with a rule of the same width under it.
    pub fn underlined(&mut self, line: Line) {
        let width = line.width();
        self.line(line);
        self.rule(width);
    }

    /// Adds `text` after `prefix`, wrapped with a hanging indent. A prefix that leaves too little
    /// room gets a line of its own.
    pub fn wrapped(&mut self, mut prefix: Line, style: Style, text: impl AsRef<str>) {
        if prefix.width() > self.width * 2 / 3 {
            self.line(prefix);
            prefix = Line::spaces(4);
        }
        let indent = prefix.width();
        for part in wrap(text.as_ref(), self.width - indent) {
            let start = mem::replace(&mut prefix, Line::spaces(indent));
            self.uncut_line(start.with(style, part));
        }
    }

    pub fn paragraph(&mut self, style: Style, text: impl AsRef<str>) {
        self.wrapped(Line::default(), style, text);
    }

    /// Adds a paragraph that is indented by `indent` columns.
    pub fn indented(&mut self, indent: usize, style: Style, text: impl AsRef<str>) {
        self.wrapped(Line::spaces(indent), style, text);
    }

    /// Adds a heading and a paragraph for each item, or nothing if there are no items.
    pub fn list(&mut self, title: &str, items: &[impl ToString]) {
        if !items.is_empty() {
            self.heading(title);
        }
        for item in items {
            self.indented(2, Style::new(), item.to_string());
        }
    }
}
