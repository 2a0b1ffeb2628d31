//! One line of styled text, measured in terminal columns.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Align, PLAIN, verdict_style};
use crate::results::Verdict;
use crate::text::one_line;

/// Control characters are escaped as text is added, so a line is safe to print whoever wrote it.
#[derive(Clone, Debug, Default)]
pub struct Line {
    spans: Vec<(Style, String)>,
}

impl Line {
    pub fn new(style: Style, text: &str) -> Self {
        Self::default().with(style, text)
    }

    pub fn plain(text: &str) -> Self {
        Self::new(PLAIN, text)
    }

    pub fn spaces(count: usize) -> Self {
        Self {
            spans: vec![(PLAIN, " ".repeat(count))],
        }
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(verdict_style(verdict), verdict.code())
    }

    pub fn with(mut self, style: Style, text: &str) -> Self {
        self.spans.push((style, one_line(text)));
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn padded(self, width: usize, align: Align) -> Self {
        let padding = Self::spaces(width.saturating_sub(self.width()));
        if align == Align::Left {
            self.then(padding)
        } else {
            padding.then(self)
        }
    }

    /// At most `width` columns, ending in `…` if more than padding was cut.
    pub fn clipped(mut self, width: usize) -> Self {
        while self
            .spans
            .pop_if(|(_, text)| text.trim_start_matches(' ').is_empty())
            .is_some()
        {}
        if self.width() <= width {
            return self;
        }
        let mut room = width.saturating_sub(1);
        let mut spans = Vec::new();
        for (style, text) in self.spans {
            if text.width() > room {
                spans.push((style, format!("{}…", head(&text, room))));
                break;
            }
            room -= text.width();
            spans.push((style, text));
        }
        Self { spans }
    }

    pub fn render(&self, colour: bool) -> String {
        let paint = |(style, text): &(Style, String)| match colour && !text.is_empty() {
            true => format!("{style}{text}{style:#}"),
            false => text.clone(),
        };
        self.spans.iter().map(paint).collect()
    }
}

/// The longest start of `text` that fits in `width` columns.
pub fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    let too_wide = |letter| {
        used += columns_of(letter);
        used > width
    };
    &text[..text.find(too_wide).unwrap_or(text.len())]
}

/// The longest end of `text` that fits in `width` columns.
pub fn tail(text: &str, width: usize) -> &str {
    let mut used = 0;
    let fitting = text.char_indices().rev().take_while(|&(_, letter)| {
        used += columns_of(letter);
        used <= width
    });
    // A combining mark stays with its letter.
    fitting.last().map_or("", |(at, _)| {
        text[at..].trim_start_matches(|letter: char| letter.width() == Some(0))
    })
}

/// The emoji selector has no width of its own, but widens the character before it.
fn columns_of(letter: char) -> usize {
    if letter == '\u{fe0f}' {
        1
    } else {
        letter.width().unwrap_or(0)
    }
}

/// Breaks at spaces where it can. There is always at least one piece.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = one_line(text);
    let (mut rest, mut pieces) = (text.as_str(), Vec::new());
    loop {
        let fitting = head(rest, width.max(2));
        if fitting.len() == rest.len() {
            pieces.push(rest.into());
            return pieces;
        }
        let at_space = rest[fitting.len()..].starts_with(' ');
        let end = fitting
            .rfind(' ')
            .filter(|&at| at > 0 && !at_space)
            .unwrap_or(fitting.len());
        pieces.push(rest[..end].into());
        rest = rest[end..].trim_start_matches(' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_count_twice() {
        assert_eq!(
            Line::plain("山田")
                .with(PLAIN, "太郎")
                .clipped(6)
                .render(false),
            "山田…"
        );
        assert_eq!(tail("山田太郎", 5), "太郎");
        assert_eq!(wrap("one two 山田太郎", 7), ["one two", "山田太", "郎"]);
    }
}
