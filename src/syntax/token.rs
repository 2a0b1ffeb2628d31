//! The tokens into which source code is split.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or character literal, with its prefix and its quotes.
    String,
    /// A regular expression literal, with its slashes.
    Regex,
    /// An operator or any other punctuation.
    Punctuation,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// For a string, the text between its quotes. For any other token, the whole text.
    pub content: &'a str,
    /// The byte offset of the token in the source.
    pub start: usize,
    /// The line on which the token starts, counted from 1.
    pub line: u32,
    /// Whether no code precedes it on its line. A final backslash joins a line to the next.
    pub starts_line: bool,
}

impl Token<'_> {
    /// The byte offset just after the token.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether the token is one of `words`, which are separated by spaces.
    pub fn is_one_of(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

/// Splits tokens into lines. A line that ends in a backslash includes the next one.
pub fn logical_lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

/// Whether a character may be part of an identifier.
pub fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}
