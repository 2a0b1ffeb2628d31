//! One line of styled text, measured in terminal columns.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{PLAIN, verdict_style};
use super::width::fitting_prefix;
use crate::results::Verdict;
use crate::text::one_line;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Control characters are escaped as text is added, so a line is safe to print whoever wrote it.
#[derive(Clone, Debug, Default)]
pub struct Line {
    spans: Vec<(Style, String)>,
}

impl Line {
    pub fn new(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().with(style, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::new(PLAIN, text)
    }

    pub fn spaces(count: usize) -> Self {
        Self::default().with_spaces(count)
    }

    /// The verdict's code, in the verdict's colour.
    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(verdict_style(verdict), verdict.code())
    }

    pub fn with(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.spans.push((style, one_line(text.as_ref())));
        self
    }

    pub fn with_spaces(mut self, count: usize) -> Self {
        self.spans.push((PLAIN, " ".repeat(count)));
        self
    }

    pub fn append(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    /// Adds spaces until the line is `width` columns wide.
    pub fn padded(self, width: usize, align: Align) -> Self {
        let padding = width.saturating_sub(self.width());
        match align {
            Align::Left => self.with_spaces(padding),
            Align::Right => Self::spaces(padding).append(self),
        }
    }

    /// Cuts the line to `width` columns. It ends in `…` if more than padding was cut.
    pub fn truncated(mut self, width: usize) -> Self {
        let is_padding = |(_, text): &(Style, String)| text.bytes().all(|byte| byte == b' ');
        while self.spans.last().is_some_and(is_padding) {
            self.spans.pop();
        }
        if self.width() <= width {
            return self;
        }
        let mut remaining = width.saturating_sub(1);
        let mut spans = Vec::new();
        for (style, text) in self.spans {
            if text.width() > remaining {
                spans.push((style, format!("{}…", fitting_prefix(&text, remaining))));
                break;
            }
            remaining -= text.width();
            spans.push((style, text));
        }
        Self { spans }
    }

    pub fn to_plain_text(&self) -> String {
        self.spans.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// The text with the ANSI escape sequences for its styles.
    pub fn to_styled_text(&self) -> String {
        let spans = self.spans.iter().filter(|(_, text)| !text.is_empty());
        let styled = spans.map(|(style, text)| format!("{style}{text}{style:#}"));
        styled.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_wide_characters_is_cut_by_columns() {
        let line = Line::plain("山田").with(PLAIN, "太郎");
        assert_eq!(line.truncated(6).to_plain_text(), "山田…");
    }
}
