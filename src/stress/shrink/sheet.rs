//! An input as lines of words, which prints back as it was read.

use std::borrow::Cow;
use std::ops::Range;

/// The place of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub line: usize,
    pub word: usize,
}

#[derive(Clone)]
pub struct Line<'a> {
    pub words: Vec<Cow<'a, str>>,
    /// Separators after the last word, which may be just what a program trips on.
    tail: &'a str,
    /// Where it began and ended in the text.
    span: Range<usize>,
}

#[derive(Clone)]
pub struct Sheet<'a> {
    pub lines: Vec<Line<'a>>,
    separator: char,
}

impl<'a> Sheet<'a> {
    pub fn read(text: &'a str) -> Self {
        let separator = [' ', '\t', ',']
            .into_iter()
            .find(|&mark| text.contains(mark))
            .unwrap_or(' ');
        let mut end = 0;
        let line = |whole: &'a str| {
            let body = whole.trim_end_matches(separator);
            let words = if body.is_empty() {
                Vec::new()
            } else {
                body.split(separator).map(Cow::from).collect()
            };
            let start = end;
            end += whole.len() + 1;
            Line {
                words,
                tail: &whole[body.len()..],
                span: start..end,
            }
        };
        Self {
            lines: text.split_terminator('\n').map(line).collect(),
            separator,
        }
    }

    pub fn text(&self) -> String {
        let separator = self.separator.to_string();
        self.lines.iter().fold(String::new(), |text, line| {
            text + &line.words.join(&*separator) + line.tail + "\n"
        })
    }

    /// Of these lines as they were read.
    pub fn bytes(&self, lines: &Range<usize>) -> usize {
        let lines = &self.lines[lines.clone()];
        lines
            .first()
            .zip(lines.last())
            .map_or(0, |(first, last)| last.span.end - first.span.start)
    }

    pub fn width(&self, line: usize) -> usize {
        self.lines.get(line).map_or(0, |line| line.words.len())
    }

    pub fn spots(&self, lines: Range<usize>) -> impl Iterator<Item = Spot> {
        lines.flat_map(|line| (0..self.width(line)).map(move |word| Spot { line, word }))
    }

    pub fn word(&self, spot: Spot) -> &str {
        self.lines
            .get(spot.line)
            .and_then(|line| line.words.get(spot.word))
            .map_or("", |word| word)
    }

    pub fn number(&self, spot: Spot) -> Option<i128> {
        integer(self.word(spot))
    }

    /// A number that could count or name something.
    pub fn natural(&self, spot: Spot) -> Option<usize> {
        u32::try_from(self.number(spot)?)
            .ok()
            .map(|number| number as usize)
    }

    pub fn set(&mut self, spot: Spot, value: impl ToString) {
        self.lines[spot.line].words[spot.word] = value.to_string().into();
    }

    /// The spots number things from `base`; `positions` gives each thing's new place, from 1.
    pub fn renumber(
        &mut self,
        spots: impl Iterator<Item = Spot>,
        base: usize,
        positions: &[usize],
    ) {
        for spot in spots {
            if let Some(position) = self
                .natural(spot)
                .and_then(|old| positions.get(old.checked_sub(base)?))
            {
                self.set(spot, position - 1 + base);
            }
        }
    }

    /// The longest stretches of lines with equally many words.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let runs = self.lines.chunk_by(|a, b| a.words.len() == b.words.len());
        runs.map(|run| {
            end += run.len();
            end - run.len()..end
        })
        .collect()
    }
}

/// Only as a program would print it: `007` and `+7` are strings. The difference of any two fits too.
pub fn integer(word: &str) -> Option<i128> {
    let is_plain = word == "0"
        || word
            .strip_prefix('-')
            .unwrap_or(word)
            .starts_with(|it| matches!(it, '1'..='9'));
    if is_plain && word.len() < 38 {
        word.parse().ok()
    } else {
        None
    }
}

/// Whether the start of the text has a word such as `007`, `-0` or `.5`, which cutting digits can leave.
pub fn has_odd_number(text: &str) -> bool {
    text.split_ascii_whitespace().take(200).any(|word| {
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_padded = digits
            .strip_prefix('0')
            .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        (is_padded || word == "-0" || digits.starts_with('.') || digits.ends_with('.'))
            && word.parse::<f64>().is_ok()
    })
}

/// Keeps the items that are not `gone`, where each item is `each` neighbours after the first `from`.
pub fn thin_out<T>(list: &mut Vec<T>, from: usize, each: usize, gone: impl Fn(usize) -> bool) {
    let mut places = 0_usize..;
    list.retain(|_| {
        places
            .next()
            .and_then(|at| at.checked_sub(from))
            .is_none_or(|at| !gone(at / each))
    });
}
