//! Turns a source into the symbols that are compared: its tokens, without what a copier can change
//! at no cost, such as comments, imports, brackets and the text of strings.

use super::dialect::Dialect;
use crate::language::Vocabulary;
use crate::syntax::{Token, TokenKind, is_word_char, tokens};

/// The operators that count as one symbol. Any other counts as several, so `%=` is `%` and `=`.
const WHOLE_OPERATORS: [&str; 18] = [
    "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "<<", ">>", "->", "=>",
    "..", "::",
];
/// Punctuation that is optional in too many places to be compared. A lone `'` starts a lifetime,
/// and a space can be part of a regular expression.
const IGNORED_PUNCTUATION: [&str; 9] = ["{", "}", "(", ")", ";", "\\", "::", "'", " "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol<'a> {
    /// An identifier, which a copier may have renamed.
    Name(&'a str),
    /// A keyword, operator or number, which is compared as it is.
    Exact(&'a str),
    /// Any built-in type.
    Type,
    /// A literal of one character, in any kind of quotes.
    Character(char),
    /// Any other string.
    String,
}

/// The symbols of `source`, each with the number of its line.
pub fn normalize<'a>(source: &'a str, dialect: Dialect<'_>) -> Vec<(Symbol<'a>, u32)> {
    let mut normalizer = Normalizer {
        vocabulary: dialect.vocabulary,
        symbols: Vec::new(),
        line: 1,
        follows_increment: false,
    };
    let mut tokens = tokens(source, dialect.lexical).peekable();
    while let Some(mut token) = tokens.next() {
        normalizer.line = token.line;
        // A directive such as `#include` counts as one word, and so does a lone `#`.
        if token.text == "#" {
            let is_name = |next: &Token| next.kind == TokenKind::Word && next.start == token.end();
            let last = tokens.next_if(is_name).unwrap_or(token);
            token.text = &source[token.start..last.end()];
            token.kind = TokenKind::Word;
        }
        let text = token.text;
        match token.kind {
            TokenKind::Word if dialect.vocabulary.imports.contains(text) => {
                let is_in_statement = |next: &Token| next.line == token.line && next.text != ";";
                while tokens.next_if(is_in_statement).is_some() {}
            }
            TokenKind::String if normalizer.is_docstring(text) => {}
            TokenKind::String => {
                let character = token.content.parse();
                normalizer.push(character.map_or(Symbol::String, Symbol::Character));
            }
            TokenKind::Word => normalizer.push_word(text),
            // Strict equality counts as loose equality.
            _ if text == "===" || text == "!==" => normalizer.push(Symbol::Exact(&text[..2])),
            _ => normalizer.push_parts(text),
        }
        normalizer.follows_increment = matches!(text, "++" | "--")
            && tokens.peek().is_some_and(|next| next.start == token.end());
    }
    normalizer.symbols
}

struct Normalizer<'a, 'v> {
    vocabulary: &'v Vocabulary,
    symbols: Vec<(Symbol<'a>, u32)>,
    /// The line of the current token.
    line: u32,
    /// Whether a `++` or `--` comes just before the current token, with not even a space between.
    follows_increment: bool,
}

impl<'a> Normalizer<'a, '_> {
    /// Whether this string is triple-quoted and starts a statement, in a language with docstrings.
    fn is_docstring(&self, text: &str) -> bool {
        let last = self.symbols.last();
        self.vocabulary.docstrings
            && (text.ends_with("\"\"\"") || text.ends_with("'''"))
            && last.is_none_or(|&(symbol, line)| line < self.line || symbol == Symbol::Exact(":"))
    }

    /// Adds a number, an operator or a regular expression in parts, as `1.5` is `1`, `.` and `5`.
    fn push_parts(&mut self, mut text: &'a str) {
        while !text.is_empty() {
            let length = if text.starts_with(is_word_char) {
                let end = text.find(|next| !is_word_char(next) && next != '\'');
                end.unwrap_or(text.len())
            } else if WHOLE_OPERATORS.contains(&text.get(..2).unwrap_or_default()) {
                2
            } else {
                text.ceil_char_boundary(1)
            };
            let (part, rest) = text.split_at(length);
            if part.starts_with(|first| is_word_char(first) && !first.is_ascii_digit()) {
                self.push_word(part);
            } else if !IGNORED_PUNCTUATION.contains(&part) {
                self.push(Symbol::Exact(part));
            }
            text = rest;
        }
    }

    fn push_word(&mut self, text: &'a str) {
        if self.vocabulary.types.contains(text) {
            self.push(Symbol::Type);
        } else if self.vocabulary.keywords.contains(text) {
            self.push(Symbol::Exact(text));
        } else if !self.vocabulary.ignored.contains(text) {
            self.push(Symbol::Name(text));
        }
    }

    /// Adds a symbol. It writes `long long` as one type, `a = a + b` as `a += b`, and both `a += 1`
    /// and `++a` as `a++`.
    fn push(&mut self, symbol: Symbol<'a>) {
        use Symbol::{Exact, Name, Type};
        let (removed, added): (usize, &[Symbol]) = match (&self.symbols[..], symbol) {
            ([.., (Type, _)], Type) => (1, &[Type]),
            ([.., (Name(a), _), (Exact("="), _), (Name(b), _)], Exact("+" | "-")) if a == b => {
                (2, &[Exact(if symbol == Exact("+") { "+=" } else { "-=" })])
            }
            ([.., (Exact("+="), _)], Exact("1")) => (1, &[Exact("++")]),
            ([.., (Exact("-="), _)], Exact("1")) => (1, &[Exact("--")]),
            ([.., (increment, _)], Name(_)) if self.follows_increment => (1, &[symbol, *increment]),
            _ => (0, &[symbol]),
        };
        self.symbols.truncate(self.symbols.len() - removed);
        let added = added.iter().map(|&symbol| (symbol, self.line));
        self.symbols.extend(added);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::Languages;

    fn symbols<'a>(language: &str, text: &'a str) -> Vec<Symbol<'a>> {
        let languages = Languages::builtin().unwrap();
        let symbols = normalize(text, Dialect::of(language, &languages));
        symbols.into_iter().map(|(symbol, _)| symbol).collect()
    }

    #[test]
    fn simple_disguises_do_not_change_the_symbols() {
        for (language, plain, disguised) in [
            (
                "cpp",
                "int a = 10; a++; b += c;",
                "#include <x>\nstatic long long a/*\"*/=(10);{++a;}b=b+c; // it's",
            ),
            (
                "cpp",
                r#"puts("no"); i++; j--;"#,
                r#"std::puts(R"(// "yes")"); i += 1; j = j - 1;"#,
            ),
            (
                "python",
                "def f(): return a // 2, 'no'",
                "import x\ndef f():\n\t'''it's'''\n\treturn a//2, f\"#{a}\" # c",
            ),
            (
                "rust",
                "fn f(x: &a T) { '\"' }",
                "/* /* */ ' */ pub fn f(x: &'a mut T) { b'\"' }",
            ),
            ("ruby", "def f end", "# it's\ndef f\nend"),
        ] {
            assert_eq!(
                symbols(language, plain),
                symbols(language, disguised),
                "{disguised}"
            );
        }
    }

    #[test]
    fn any_text_is_accepted() {
        let languages = Languages::builtin().unwrap();
        let config = crate::property_test::seeded(256);
        proptest!(config, |(text in "[ \n\"'`/*#\\\\rR(é山…1a+=]{0,30}")| {
            for language in ["c", "python", "rust", "javascript", "other"] {
                let lines = text.split('\n').count() as u32;
                let symbols = normalize(&text, Dialect::of(language, &languages));
                prop_assert!(symbols.iter().all(|&(_, line)| line <= lines));
            }
        });
    }
}
