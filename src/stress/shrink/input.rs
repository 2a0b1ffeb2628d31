//! A test input split into lines of words, which can be edited and printed back as it was read.

use std::borrow::Cow;
use std::ops::Range;

/// Maximum characters in an integer. With this limit, the difference of any two fits an `i128`.
const MAX_INTEGER_LENGTH: usize = 37;

/// The position of a word. Both indices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub word: usize,
}

#[derive(Clone)]
pub struct Line<'a> {
    pub words: Vec<Cow<'a, str>>,
    /// A deleted line is not printed, but keeps its place so that positions stay valid.
    pub deleted: bool,
    /// The separators after the last word. They are kept because they may cause the failure.
    trailing: &'a str,
    /// The line's byte range in the original text, including its newline.
    bytes: Range<usize>,
}

#[derive(Clone)]
pub struct Input<'a> {
    pub lines: Vec<Line<'a>>,
    separator: &'static str,
}

impl<'a> Input<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut separators = [" ", "\t", ","].into_iter();
        let separator = separators.find(|s| text.contains(s)).unwrap_or(" ");
        let mut lines = Vec::new();
        let mut start = 0;
        for line in text.split_terminator('\n') {
            let body = line.trim_end_matches(separator);
            let end = start + line.len() + 1;
            lines.push(Line {
                words: body.split_terminator(separator).map(Cow::from).collect(),
                deleted: false,
                trailing: &line[body.len()..],
                bytes: start..end,
            });
            start = end;
        }
        Self { lines, separator }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for line in self.lines.iter().filter(|line| !line.deleted) {
            text.extend([&line.words.join(self.separator), line.trailing, "\n"]);
        }
        text
    }

    /// Returns the size in bytes that these lines had in the original text.
    pub fn size_of(&self, lines: &Range<usize>) -> usize {
        if lines.is_empty() {
            return 0;
        }
        self.lines[lines.end - 1].bytes.end - self.lines[lines.start].bytes.start
    }

    /// Returns the number of words in a line, or 0 if there is no such line.
    pub fn width(&self, line: usize) -> usize {
        self.lines.get(line).map_or(0, |line| line.words.len())
    }

    pub fn positions_in_line(&self, line: usize) -> impl Iterator<Item = Position> + use<> {
        (0..self.width(line)).map(move |word| Position { line, word })
    }

    pub fn positions(&self, lines: Range<usize>) -> impl Iterator<Item = Position> {
        lines.flat_map(|line| self.positions_in_line(line))
    }

    /// Returns the empty string if there is no word at `position`.
    pub fn word(&self, position: Position) -> &str {
        let line = self.lines.get(position.line);
        let word = line.and_then(|line| line.words.get(position.word));
        word.map_or("", |word| word)
    }

    pub fn char_count(&self, line: usize, word: usize) -> usize {
        self.word(Position { line, word }).chars().count()
    }

    /// Parses a word as an integer, but only as a program would print one. `007` and `+7` are
    /// strings.
    pub fn integer(&self, position: Position) -> Option<i128> {
        let word = self.word(position);
        match word.as_bytes() {
            _ if word.len() > MAX_INTEGER_LENGTH => None,
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => word.parse().ok(),
            _ => None,
        }
    }

    /// Parses a word as a number that could be a count or an index.
    pub fn natural(&self, position: Position) -> Option<usize> {
        let number = u32::try_from(self.integer(position)?).ok()?;
        Some(number as usize)
    }

    pub fn set(&mut self, position: Position, value: impl ToString) {
        self.lines[position.line].words[position.word] = value.to_string().into();
    }

    /// Updates the reference at `position`, which numbers items from `base`. `new_indices` gives
    /// each item's new index from 0. A word that refers to no item is left alone.
    pub fn renumber(&mut self, position: Position, base: usize, new_indices: &[usize]) {
        let old_index = self.natural(position).and_then(|old| old.checked_sub(base));
        if let Some(new_index) = old_index.and_then(|index| new_indices.get(index)) {
            self.set(position, new_index + base);
        }
    }

    /// Splits the lines into runs: the longest ranges in which all lines have the same width.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut start = 0;
        for run in self.lines.chunk_by(|a, b| a.words.len() == b.words.len()) {
            runs.push(start..start + run.len());
            start += run.len();
        }
        runs
    }
}

/// Returns each item's index once the `deleted` items are gone. A deleted item gets the index of
/// the kept item before it, or 0.
pub fn indices_after_deletion(deleted: &[bool]) -> Vec<usize> {
    let mut kept: usize = 0;
    let new_index = |&is_deleted: &bool| {
        kept += usize::from(!is_deleted);
        kept.saturating_sub(1)
    };
    deleted.iter().map(new_index).collect()
}
