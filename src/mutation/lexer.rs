//! Splits a source into tokens that know their places. Comments are left out, and a literal is one token.

use std::ops::Range;

const LONG_MARKS: [&str; 29] = [
    ">>>", "<<=", ">>=", "..=", "...", "<=>", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<", ">>", "->", "=>", "..", "::", "**",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// And C++.
    C,
    Java,
    Python,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string or character.
    Literal,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// It is the first on its line, and the line before did not end in a backslash.
    pub opens_line: bool,
}

impl Syntax {
    pub fn of(language: &str) -> Option<Self> {
        Some(match language {
            "c" | "cpp" => Self::C,
            "java" => Self::Java,
            "python" | "pypy" => Self::Python,
            "rust" => Self::Rust,
            _ => return None,
        })
    }
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut found, mut start, mut opens_line) = (Vec::new(), 0, true);
    while let Some(letter) = source[start..].chars().next() {
        let rest = &source[start..];
        let (length, kind) = match ignored(rest, syntax) {
            Some(length) => (length, None),
            None => literal(rest, syntax).map_or_else(
                || plain(rest, letter),
                |length| (length, Some(Kind::Literal)),
            ),
        };
        found.extend(kind.map(|kind| Token {
            kind,
            text: &rest[..length],
            start,
            opens_line,
        }));
        opens_line = letter == '\n' || (opens_line && kind.is_none());
        start += length;
    }
    found
}

/// The length of a comment, a directive or a line continuation.
fn ignored(rest: &str, syntax: Syntax) -> Option<usize> {
    let line = || {
        let is_continued = |at: usize| syntax == Syntax::C && rest[..at].ends_with('\\');
        rest.match_indices('\n')
            .map(|(at, _)| at)
            .find(|&at| !is_continued(at))
            .unwrap_or(rest.len())
    };
    match (syntax, rest.as_bytes()) {
        (_, [b'\\', b'\n', ..]) => Some(2),
        (Syntax::Python, [b'#', ..]) => Some(line()),
        (Syntax::Python, _) => None,
        // A `#define` often holds a bound or a modulus.
        (Syntax::C, [b'#', ..]) if !rest[1..].trim_start().starts_with("define") => Some(line()),
        (Syntax::Rust, [b'#', ..]) => Some(rest.find(']').map_or(1, |at| at + 1)),
        (_, [b'/', b'/', ..]) => Some(line()),
        (_, [b'/', b'*', ..]) => {
            let (mut length, mut open) = (2, 1);
            while open > 0 {
                let Some(end) = rest[length..].find("*/").map(|at| length + at) else {
                    return Some(rest.len());
                };
                open += if syntax == Syntax::Rust {
                    rest[length..end].matches("/*").count()
                } else {
                    0
                };
                (length, open) = (end + 2, open - 1);
            }
            Some(length)
        }
        _ => None,
    }
}

fn literal(rest: &str, syntax: Syntax) -> Option<usize> {
    let body = rest.trim_start_matches(|letter| "bcfrtuBFRULT8".contains(letter));
    let prefix = Some(&rest[..rest.len() - body.len()])
        .filter(|it| it.len() <= 3 && !it.starts_with('8'))?;
    let up_to = |skipped: usize, end: &str| {
        body[skipped..]
            .find(end)
            .map_or(body.len(), |at| skipped + at + end.len())
    };
    let hashes = body.len() - body.trim_start_matches('#').len();
    let length = match syntax {
        Syntax::Rust if prefix.ends_with('r') && body[hashes..].starts_with('"') => {
            up_to(hashes + 1, &format!("\"{}", &body[..hashes]))
        }
        Syntax::C if prefix.ends_with('R') && body.starts_with('"') => {
            let open = body.find('(')?;
            up_to(open, &format!("){}\"", &body[1..open]))
        }
        // A lifetime or a label.
        Syntax::Rust
            if body.starts_with('\'')
                && !body.starts_with("'\\")
                && body.chars().nth(2) != Some('\'') =>
        {
            return None;
        }
        _ => {
            let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
            let mut quotes = quotes.skip(if matches!(syntax, Syntax::Python | Syntax::Java) {
                0
            } else {
                2
            });
            let quote = quotes.find(|quote| body.starts_with(quote))?;
            let mut at = quote.len();
            while at < body.len() && !body.as_bytes()[at..].starts_with(quote.as_bytes()) {
                at += if body.as_bytes()[at] == b'\\' { 2 } else { 1 };
            }
            (at + quote.len()).min(body.len())
        }
    };
    Some(prefix.len() + length)
}

fn plain(rest: &str, letter: char) -> (usize, Option<Kind>) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    if letter.is_ascii_digit() {
        let bytes = rest.as_bytes();
        let goes_on = |at: usize| match bytes[at] {
            b'.' | b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
            b'+' | b'-' => {
                matches!(bytes[at - 1], b'e' | b'E')
                    && !rest.starts_with("0x")
                    && !rest[..at].ends_with("ze")
            }
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        return (
            (1..bytes.len())
                .find(|&at| !goes_on(at))
                .unwrap_or(bytes.len()),
            Some(Kind::Number),
        );
    }
    if is_in_word(letter) {
        return (
            rest.find(|letter| !is_in_word(letter))
                .unwrap_or(rest.len()),
            Some(Kind::Word),
        );
    }
    let length = LONG_MARKS
        .into_iter()
        .find(|mark| rest.starts_with(mark))
        .map_or(letter.len_utf8(), str::len);
    (length, (!letter.is_whitespace()).then_some(Kind::Mark))
}
