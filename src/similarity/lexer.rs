//! Turns source text into tokens, without what a copier can change freely. It accepts any text.

use super::dialect::Dialect;

const LONG_OPERATORS: [&str; 20] = [
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "<<",
    ">>", "->", "=>", "..", "::",
];
/// Punctuation that is optional in too many places to be trusted.
const LAYOUT_MARKS: [&str; 7] = ["{", "}", "(", ")", ";", "\\", "::"];
const STRING_PREFIXES: [&str; 7] = ["b", "f", "r", "u", "br", "rb", "fr"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind<'a> {
    Name(&'a str),
    /// A keyword, operator or number.
    Fixed(&'a str),
    Type,
    Letter(char),
    Text,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    /// From 1.
    pub line: u32,
}

struct Lexer<'a, 'd> {
    dialect: &'d Dialect,
    rest: &'a str,
    line: u32,
    /// A `++` or `--` came just before, with not even a space between.
    follows_step: bool,
    tokens: Vec<Token<'a>>,
}

pub fn tokens<'a>(text: &'a str, dialect: &Dialect) -> Vec<Token<'a>> {
    let mut lexer = Lexer {
        dialect,
        rest: text,
        line: 1,
        follows_step: false,
        tokens: Vec::new(),
    };
    while let Some(first) = lexer.rest.chars().next() {
        let (length, kind) = lexer.scan(first);
        let (passed, rest) = lexer.rest.split_at(length);
        if let Some(kind) = kind {
            lexer.push(kind);
        }
        lexer.follows_step = matches!(passed, "++" | "--");
        lexer.line += passed.bytes().filter(|&byte| byte == b'\n').count() as u32;
        lexer.rest = rest;
    }
    lexer.tokens
}

impl<'a> Lexer<'a, '_> {
    /// The length of what comes next, and the token that it is.
    fn scan(&self, first: char) -> (usize, Option<Kind<'a>>) {
        let (dialect, rest) = (self.dialect, self.rest);
        if first.is_whitespace() {
            return (rest.len() - rest.trim_start().len(), None);
        }
        if dialect.comments.iter().any(|mark| rest.starts_with(mark)) {
            return (rest.find('\n').unwrap_or(rest.len()), None);
        }
        if dialect.block_comments && rest.starts_with("/*") {
            return (block_comment_length(rest, dialect.nested_comments), None);
        }
        if let Some([open, close]) = dialect
            .long_strings
            .iter()
            .find(|[open, _]| rest.starts_with(open))
        {
            let length = rest[open.len()..]
                .find(close)
                .map_or(rest.len(), |at| open.len() + at + close.len());
            let follows = |last: &Token| last.line == self.line && last.kind != Kind::Fixed(":");
            return (
                length,
                (!dialect.docstrings || self.tokens.last().is_some_and(follows))
                    .then_some(Kind::Text),
            );
        }
        if first == '"' || first == '\'' {
            return self.quoted(first);
        }
        if is_in_word(first) || first == '#' {
            return self.word(first);
        }
        let long = LONG_OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator));
        let mark = long.unwrap_or(&rest[..first.len_utf8()]);
        let strict_as_loose = if mark.len() == 3 && long.is_some() {
            &mark[..2]
        } else {
            mark
        };
        (
            mark.len(),
            (!LAYOUT_MARKS.contains(&mark)).then_some(Kind::Fixed(strict_as_loose)),
        )
    }

    /// It ends with its line at the latest, so that a stray quote hides little.
    fn quoted(&self, quote: char) -> (usize, Option<Kind<'a>>) {
        let inner = &self.rest[1..];
        if quote == '\''
            && self.dialect.lifetimes
            && !inner.starts_with('\\')
            && inner.chars().nth(1) != Some('\'')
        {
            return (1, None);
        }
        let mut escaped = false;
        let ends = |letter: char| {
            let ends = !escaped && (letter == quote || letter == '\n');
            escaped = !escaped && letter == '\\';
            ends
        };
        let content = &inner[..inner.find(ends).unwrap_or(inner.len())];
        let mut letters = content.chars();
        let kind = letters
            .next()
            .filter(|_| letters.next().is_none())
            .map_or(Kind::Text, Kind::Letter);
        ((content.len() + 2).min(self.rest.len()), Some(kind))
    }

    fn word(&self, first: char) -> (usize, Option<Kind<'a>>) {
        let (dialect, rest) = (self.dialect, self.rest);
        // In a number, `'` separates digits.
        let continues =
            |letter: char| is_in_word(letter) || first.is_ascii_digit() && letter == '\'';
        let after = rest[first.len_utf8()..].trim_start_matches(continues);
        let word = &rest[..rest.len() - after.len()];
        if dialect.imports.iter().any(|opener| opener == word) {
            return (rest.find([';', '\n']).unwrap_or(rest.len()), None);
        }
        let kind = if dialect.fillers.contains(word)
            || after.starts_with(['"', '\'']) && STRING_PREFIXES.contains(&word)
        {
            None
        } else if dialect.types.contains(word) {
            Some(Kind::Type)
        } else if first.is_ascii_digit() || dialect.keywords.contains(word) {
            Some(Kind::Fixed(word))
        } else {
            Some(Kind::Name(word))
        };
        (word.len(), kind)
    }

    /// Writes `long long` as one type, `a = a + b` as `a += b`, and `a += 1` and `++a` as `a++`.
    fn push(&mut self, kind: Kind<'a>) {
        use Kind::{Fixed, Name, Type};
        let back = |count: usize| {
            self.tokens
                .len()
                .checked_sub(count)
                .map(|at| self.tokens[at].kind)
        };
        let (replaced, kinds): (usize, &[Kind]) = match (back(3), back(2), back(1), kind) {
            (_, _, Some(Type), Type) => (1, &[Type]),
            (Some(Name(a)), Some(Fixed("=")), Some(Name(b)), Fixed("+")) if a == b => {
                (2, &[Fixed("+=")])
            }
            (Some(Name(a)), Some(Fixed("=")), Some(Name(b)), Fixed("-")) if a == b => {
                (2, &[Fixed("-=")])
            }
            (_, _, Some(Fixed("+=")), Fixed("1")) => (1, &[Fixed("++")]),
            (_, _, Some(Fixed("-=")), Fixed("1")) => (1, &[Fixed("--")]),
            (_, _, Some(step @ Fixed("++" | "--")), Name(_)) if self.follows_step => {
                (1, &[kind, step])
            }
            _ => (0, &[kind]),
        };
        self.tokens.truncate(self.tokens.len() - replaced);
        self.tokens.extend(kinds.iter().map(|&kind| Token {
            kind,
            line: self.line,
        }));
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

fn block_comment_length(text: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match &text.as_bytes()[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::dialect::Dialects;
    use super::*;

    fn kinds<'a>(language: &str, text: &'a str) -> Vec<Kind<'a>> {
        tokens(text, Dialects::builtin().unwrap().of(language).1)
            .iter()
            .map(|token| token.kind)
            .collect()
    }

    #[test]
    fn free_changes_leave_the_tokens_alone() {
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
                kinds(language, plain),
                kinds(language, disguised),
                "{disguised}"
            );
        }
    }

    #[test]
    fn any_text_is_accepted() {
        let dialects = Dialects::builtin().unwrap();
        let config = crate::property_test::seeded(256);
        proptest!(config, |(text in "[ \n\"'`/*#\\\\rR(é山…1a+=]{0,30}")| {
            for language in ["c", "python", "rust", "javascript", "other"] {
                let lines = text.split('\n').count() as u32;
                prop_assert!(tokens(&text, dialects.of(language).1).iter().all(|token| token.line <= lines));
            }
        });
    }
}
