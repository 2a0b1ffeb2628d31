//! How a language writes comments, strings and keywords: its `lexical` and `similarity` tables in
//! `builtin.toml`.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde::Deserialize;

/// What the tokenizer must know to tell code from comments and strings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LexicalRules {
    /// Each of these starts a comment that ends with its line.
    pub line_comments: Vec<String>,
    /// Whether a backslash at the end of a line comment continues it, as in C.
    pub continued_comments: bool,
    /// Whether `/*` and `*/` enclose a comment.
    pub block_comments: bool,
    /// Whether a block comment may hold other block comments.
    pub nested_comments: bool,
    /// The kinds of string besides the usual one-line `"…"` and `'…'`. The first that fits is
    /// used.
    pub strings: Vec<StringStyle>,
    /// Words that belong to a string that follows at once, such as `f` in `f"…"`, in lower case.
    pub string_prefixes: WordSet,
    /// Those of `string_prefixes` after which `{…}` in the string holds an expression.
    pub format_prefixes: WordSet,
    pub raw_strings: Option<RawStringStyle>,
    /// Whether a `'` may start a lifetime or a label instead of a character literal.
    pub lifetimes: bool,
    /// Whether a `/` in the place of an operand starts a regular expression.
    pub regex_literals: bool,
}

/// One kind of string literal.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StringStyle {
    /// The opening delimiter. It starts with a quote, a backtick, `@` or `#`.
    pub open: String,
    pub close: String,
    /// Whether it may span lines. Otherwise an unclosed string ends with its line.
    pub multiline: bool,
    /// Whether a backslash is an ordinary character in it.
    pub raw: bool,
    /// Whether `""` in it stands for one quote.
    pub doubled_quotes: bool,
    /// Whether `${…}` in it holds an expression, which may hold other strings.
    pub interpolated: bool,
}

/// A syntax for raw strings in which the author chooses the closing delimiter.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RawStringStyle {
    /// `R"tag(…)tag"`
    Cpp,
    /// `r#"…"#`, with any number of `#`.
    Rust,
}

/// The words that are treated specially when submissions are compared for similarity. Any other
/// word is a name, and may have been renamed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vocabulary {
    /// Submissions are compared only with others whose language is of the same family.
    pub family: String,
    /// Whether a triple-quoted string that starts a statement is a comment.
    pub docstrings: bool,
    /// Each starts a statement that is skipped, up to a `;` or the end of the line.
    pub imports: WordSet,
    /// These all count as the same token, since one is easily swapped for another.
    pub types: WordSet,
    /// These are skipped, since they can be added and removed freely.
    pub ignored: WordSet,
    /// These are compared as they are.
    pub keywords: WordSet,
}

/// A set of words, written as one string with white space between them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct WordSet(BTreeSet<String>);

impl WordSet {
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

impl From<String> for WordSet {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(Into::into).collect())
    }
}

/// A regular expression to search code for. It is compiled once, when the languages are loaded.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct CodePattern(pub Regex);

impl TryFrom<String> for CodePattern {
    type Error = regex_lite::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}
