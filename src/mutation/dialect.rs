//! The languages that can be mutated, and the tokens of a source that are open to change.

use crate::language::Language;
use crate::syntax::{self, Token};

/// Languages whose sources are mutated by the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// C and C++.
    C,
    Java,
    Python,
    Rust,
}

impl Dialect {
    pub fn of(language: &Language) -> Option<Self> {
        match language.id.as_str() {
            "c" | "cpp" => Some(Self::C),
            "java" => Some(Self::Java),
            "python" | "pypy" => Some(Self::Python),
            "rust" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// The tokens of `source`, without C's directives and Rust's attributes. A `#define` stays, since
/// it often holds a bound or a modulus.
pub fn mutable_tokens<'a>(source: &'a str, language: &Language) -> Vec<Token<'a>> {
    let mut tokens = syntax::tokens(source, &language.lexical).peekable();
    let mut kept = Vec::new();
    while let Some(token) = tokens.next() {
        if token.text != "#" || tokens.peek().is_some_and(|next| next.text == "define") {
            kept.push(token);
        } else if Dialect::of(language) == Some(Dialect::Rust) {
            tokens.find(|token| token.text == "]");
        } else {
            while tokens.next_if(|next| !next.starts_line).is_some() {}
        }
    }
    kept
}
