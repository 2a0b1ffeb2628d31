//! The tokenizer for all languages. What differs between them comes from their `LexicalRules`.

use super::literal::{measure_string, number_length, regex_length};
use super::token::{Token, TokenKind, is_word_char};
use crate::language::LexicalRules;

/// The operators of more than one character, in any language. Longer ones come first.
const LONG_OPERATORS: [&str; 32] = [
    ">>>", "<<=", ">>=", "**=", "..=", "...", "<=>", "===", "!==", "==", "!=", "<=", ">=", "&&",
    "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<", ">>", "->", "=>", "..",
    "::", "**",
];

/// The tokens of `source`, without its comments.
pub fn tokens<'a>(source: &'a str, rules: &LexicalRules) -> impl Iterator<Item = Token<'a>> {
    Lexer::new(source, rules).filter(|token| token.kind != TokenKind::Comment)
}

/// An iterator over the tokens of a source, comments included.
pub struct Lexer<'a, 'r> {
    source: &'a str,
    rules: &'r LexicalRules,
    /// The byte offset of the text that has not been read yet.
    position: usize,
    line: u32,
    is_at_line_start: bool,
    /// The last token that was not a comment.
    previous: Option<Token<'a>>,
    /// For each open parenthesis, whether it holds the condition of an `if` or a loop. It is kept
    /// only in a language with regular expression literals.
    parentheses: Vec<bool>,
    /// Whether the last closed parenthesis held such a condition, so that a statement follows.
    has_closed_condition: bool,
}

impl<'a, 'r> Lexer<'a, 'r> {
    pub fn new(source: &'a str, rules: &'r LexicalRules) -> Self {
        Self {
            source,
            rules,
            position: 0,
            line: 1,
            is_at_line_start: true,
            previous: None,
            parentheses: Vec::new(),
            has_closed_condition: false,
        }
    }

    /// Skips white space and line continuations. Returns the text that remains, if any does.
    fn skip_white_space(&mut self) -> Option<&'a str> {
        loop {
            let rest = &self.source[self.position..];
            let first = rest.chars().next()?;
            self.position += match rest.as_bytes() {
                [b'\\', b'\n', ..] => 2,
                [b'\\', b'\r', b'\n', ..] => 3,
                _ if first.is_whitespace() => first.len_utf8(),
                _ => return Some(rest),
            };
            self.line += u32::from(first == '\n' || first == '\\');
            self.is_at_line_start |= first == '\n';
        }
    }

    /// The kind and the length of the token that `rest` starts with, which is not a string. Its
    /// first `word_length` bytes are letters, digits and the like.
    fn classify(&self, rest: &str, word_length: usize) -> (TokenKind, usize) {
        if rest.as_bytes()[0].is_ascii_digit() {
            (TokenKind::Number, number_length(rest))
        } else if word_length > 0 {
            (TokenKind::Word, word_length)
        } else if let Some(length) = comment_length(rest, self.rules) {
            (TokenKind::Comment, length)
        } else if self.rules.regex_literals && rest.starts_with('/') && self.expects_operand() {
            (TokenKind::Regex, regex_length(rest))
        } else {
            (TokenKind::Punctuation, punctuation_length(rest))
        }
    }

    /// Whether an operand comes next, so that a `/` cannot be a division.
    fn expects_operand(&self) -> bool {
        self.previous.is_none_or(|previous| match previous.kind {
            TokenKind::Punctuation if previous.text == ")" => self.has_closed_condition,
            TokenKind::Punctuation => !previous.is_one_of("] ++ -- ."),
            _ => previous.is_one_of("return typeof case do else in of yield await"),
        })
    }

    fn track_parentheses(&mut self, token: &Token<'a>) {
        if token.text == "(" {
            let is_keyword = |previous: Token| previous.is_one_of("if for while with");
            self.parentheses.push(self.previous.is_some_and(is_keyword));
        } else if token.text == ")" {
            self.has_closed_condition = self.parentheses.pop() == Some(true);
        }
    }
}

impl<'a> Iterator for Lexer<'a, '_> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.skip_white_space()?;
        let word_length = rest.len() - rest.trim_start_matches(is_word_char).len();
        let (kind, length, content) = match measure_string(rest, word_length, self.rules) {
            Some(string) => (TokenKind::String, string.length, string.content),
            None => {
                let (kind, length) = self.classify(rest, word_length);
                (kind, length, 0..length)
            }
        };
        let token = Token {
            kind,
            text: &rest[..length],
            content: &rest[content],
            start: self.position,
            line: self.line,
            starts_line: self.is_at_line_start,
        };
        self.position += length;
        if matches!(
            kind,
            TokenKind::String | TokenKind::Regex | TokenKind::Comment
        ) {
            self.line += token.text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        }
        if self.rules.regex_literals {
            self.track_parentheses(&token);
        }
        if kind != TokenKind::Comment {
            self.is_at_line_start = false;
            self.previous = Some(token);
        }
        Some(token)
    }
}

fn punctuation_length(text: &str) -> usize {
    let first_length = text.ceil_char_boundary(1);
    // Most punctuation stands alone, and this test saves searching the table for it.
    if !text[first_length..].starts_with(['=', '<', '>', '&', '|', '+', '-', '.', ':', '*']) {
        return first_length;
    }
    let operator = LONG_OPERATORS.iter().find(|&long| text.starts_with(long));
    operator.map_or(first_length, |operator| operator.len())
}

/// The length of the comment that `text` starts with, if it starts with one.
fn comment_length(text: &str, rules: &LexicalRules) -> Option<usize> {
    if rules.block_comments && text.starts_with("/*") {
        return Some(block_comment_length(text, rules));
    }
    let mut openers = rules.line_comments.iter();
    if !openers.any(|opener| text.starts_with(opener)) {
        return None;
    }
    let is_continued = |line: &str| line.ends_with('\\') || line.ends_with("\\\r");
    let mut line_ends = text.match_indices('\n').map(|(end, _)| end);
    let end = line_ends.find(|&end| !(rules.continued_comments && is_continued(&text[..end])));
    Some(end.unwrap_or(text.len()))
}

fn block_comment_length(text: &str, rules: &LexicalRules) -> usize {
    let mut length = 2;
    let mut depth = 1;
    while depth > 0 && length < text.len() {
        let depth_change = match &text.as_bytes()[length..] {
            [b'*', b'/', ..] => -1,
            [b'/', b'*', ..] if rules.nested_comments => 1,
            _ => 0,
        };
        depth += depth_change;
        length += if depth_change == 0 { 1 } else { 2 };
    }
    length
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::Languages;

    /// The tokens with spaces between them, and with `S` for a string and `R` for a regex.
    fn code(language: &str, source: &str) -> String {
        let languages = Languages::builtin().unwrap();
        let texts: Vec<_> = tokens(source, &languages.by_id(language).unwrap().lexical)
            .map(|token| match token.kind {
                TokenKind::String => "S",
                TokenKind::Regex => "R",
                _ => token.text,
            })
            .collect();
        texts.join(" ")
    }

    #[test]
    fn comments_and_strings_are_never_code() {
        for (language, source, expected) in [
            ("c", "a // b \\\r\n c\nd /* /* */ e", "a d e"),
            ("c", "#error don't\nx = '\"';", "# error don S x = S ;"),
            ("cpp", r#"u8"a\"" R"x(b )" c)x" L'd' e"#, "S S S e"),
            ("cpp", "1'000 + 0xF'F - 1e-9", "1'000 + 0xF'F - 1e-9"),
            ("rust", "/* /* */ a */ &'b '\\'' 'é'", "& ' b S S"),
            (
                "rust",
                "r##\"a\"#\"## r\"\\\" \"b\nc\" r#fn",
                "S S S r # fn",
            ),
            ("rust", "0..=1usize+2", "0 ..= 1usize + 2"),
            ("python", "a // b # c\nRb'''d\n'e''' f", "a / / b S f"),
            ("java", "\"\"\"\n\\\"\"\" a\"\"\" b", "S b"),
            ("kotlin", r#""${f("}")} a" """\""" b"#, "S S b"),
            ("csharp", r#"@"a\" b"#, "S b"),
            ("csharp", r#"@"a,"""",b" c"#, "S c"),
            ("kotlin", r#"""""x"""" }"#, "S }"),
            ("kotlin", r#""""${f("\"", "")}""" a"#, "S a"),
            ("javascript", "`${s.replace(/'/g, \"\")}`\na", "S a"),
            ("go", "`a\\` b", "S b"),
            ("javascript", "`a${ {b: `c`}['{'] }d` e", "S e"),
            ("javascript", "f(/[/'\"]\\//) / 2 / a", "f ( R ) / 2 / a"),
            (
                "javascript",
                "if (f(a) / 2) /'/.b; {} /`/",
                "if ( f ( a ) / 2 ) R . b ; { } R",
            ),
            (
                "python",
                r#"f"{{ {d["a"]:>{w}}" b rf'\{{' c '{' d"#,
                "S b S c S d",
            ),
            ("csharp", r#"$"{(a ? "}" : "")}" b"#, "S b"),
        ] {
            assert_eq!(code(language, source), expected, "{source}");
        }
    }

    #[test]
    fn deep_nesting_and_unclosed_literals_are_accepted() {
        for (language, unit, count) in [
            ("rust", "/*", 0),
            ("javascript", "`${", 1),
            ("kotlin", "\"${", 1),
            ("cpp", "R\"\n", 100_000),
        ] {
            let found = code(language, &unit.repeat(100_000));
            let strings = found.matches('S').count();
            assert_eq!(strings, count, "{unit}");
        }
    }

    #[test]
    fn tokens_know_their_lines() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("c").unwrap().lexical;
        let found: Vec<_> = tokens("a \\\n b\n/*\n*/ c d", rules)
            .map(|token| (token.line, token.starts_line))
            .collect();
        assert_eq!(found, [(1, true), (2, false), (4, true), (4, false)]);
    }

    #[test]
    fn any_text_is_split_without_losing_any_of_it() {
        let languages = Languages::builtin().unwrap();
        let config = crate::property_test::seeded(512);
        proptest!(config, |(source in "([ \n\"'`/*#\\\\rR()é山…1e+=@{}\\[]|\\$\\{|\"{3}){0,30}")| {
            for language in languages.all() {
                let mut end = 0;
                for token in Lexer::new(&source, &language.lexical) {
                    prop_assert_eq!(source[end..token.start].replace("\\\n", "").trim().len(), 0);
                    prop_assert_eq!(token.line as usize, source[..token.start].split('\n').count());
                    end = token.end();
                }
                prop_assert_eq!(source[end..].replace("\\\n", "").trim().len(), 0);
            }
        });
    }
}
