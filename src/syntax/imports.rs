//! Finds the statements by which a source uses other files: `#include`, `import` and the like.

use std::iter::Peekable;
use std::ops::Range;

use super::lexer::tokens;
use super::literal::interpolated_code;
use super::token::{Token, TokenKind, logical_lines};
use crate::language::LexicalRules;

/// No `#include` has more tokens. Keeping no more bounds the memory that a hostile line takes.
const MAX_INCLUDE_TOKENS: usize = 256;

/// The file that one `#include` names.
pub struct IncludedPath<'a> {
    /// The path as it is written.
    pub text: &'a str,
    /// Where the path is in the source, with its quotes or angle brackets.
    pub span: Range<usize>,
    pub is_quoted: bool,
}

impl<'a> IncludedPath<'a> {
    /// The last part of the path, which may be written with backslashes.
    pub fn file_name(&self) -> &'a str {
        self.text.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// The path in each `#include` of a source, as it is written.
pub fn included_paths<'a>(source: &'a str, rules: &LexicalRules) -> Vec<&'a str> {
    let paths = include_directives(source, rules).into_iter();
    paths.map(|path| path.text).collect()
}

pub fn include_directives<'a>(source: &'a str, rules: &LexicalRules) -> Vec<IncludedPath<'a>> {
    let mut tokens = tokens(source, rules).peekable();
    let mut paths = Vec::new();
    while tokens.peek().is_some() {
        paths.extend(included_path(source, &next_line(&mut tokens)));
    }
    paths
}

/// The path in the `#include` that a source starts with, if only comments come before it.
pub fn leading_include<'a>(source: &'a str, rules: &LexicalRules) -> Option<&'a str> {
    let line = next_line(&mut tokens(source, rules).peekable());
    included_path(source, &line).map(|path| path.text)
}

/// Consumes the tokens of one line, and returns the first `MAX_INCLUDE_TOKENS` of them.
fn next_line<'a>(tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>) -> Vec<Token<'a>> {
    let mut line = Vec::from_iter(tokens.next());
    while let Some(token) = tokens.next_if(|token| !token.starts_line) {
        if line.len() < MAX_INCLUDE_TOKENS {
            line.push(token);
        }
    }
    line
}

fn included_path<'a>(source: &'a str, line: &[Token<'a>]) -> Option<IncludedPath<'a>> {
    let [hash, directive, first, rest @ ..] = line else {
        return None;
    };
    if hash.text != "#" || directive.text != "include" {
        return None;
    }
    if first.kind == TokenKind::String {
        return Some(IncludedPath {
            text: first.content,
            span: first.start..first.end(),
            is_quoted: true,
        });
    }
    let close = rest.iter().find(|token| token.text == ">")?;
    (first.text == "<").then(|| IncludedPath {
        text: &source[first.end()..close.start],
        span: first.start..close.end(),
        is_quoted: false,
    })
}

/// The lines that import something, in any language, without their comments.
pub fn importing_lines(source: &str, rules: &LexicalRules) -> String {
    let tokens: Vec<_> = tokens(source, rules).collect();
    let mut imports = String::new();
    let mut is_continued = false;
    for line in logical_lines(&tokens) {
        if !is_continued && !line.iter().any(|token| is_import(token, rules)) {
            continue;
        }
        let mut end = 0;
        for token in line {
            // Adjacent tokens stay adjacent, so that the file name in `<a.h>` stays whole.
            imports.extend([if token.start > end { " " } else { "" }, token.text]);
            end = token.end();
            is_continued = matches!(token.text, "(" | ",");
        }
        imports.push('\n');
    }
    imports
}

/// Parts of words count, for the sake of `include_str`, `require_relative` and `import_module`.
fn is_import(token: &Token<'_>, rules: &LexicalRules) -> bool {
    let parts = ["import", "include", "require"];
    let has_part = |code: &str| parts.iter().any(|part| code.contains(part));
    match token.kind {
        TokenKind::Word => matches!(token.text, "mod" | "from") || has_part(token.text),
        TokenKind::String => interpolated_code(token.text, rules)
            .into_iter()
            .any(has_part),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn includes_in_comments_and_strings_do_not_count() {
        let languages = Languages::builtin().unwrap();
        let source = "#include <a/b.h>\n/*\n#include \"c.h\"\n*/\n # include \"d.c\" // e\n\
                      auto s = R\"(\n#include <f>\n)\";";
        let rules = &languages.by_id("cpp").unwrap().lexical;
        let paths = include_directives(source, rules);
        let written = Vec::from_iter(paths.into_iter().map(|path| &source[path.span]));
        assert_eq!(written, ["<a/b.h>", "\"d.c\""]);
    }

    #[test]
    fn an_import_counts_in_interpolated_code_but_not_in_plain_text() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("javascript").unwrap().lexical;
        assert!(importing_lines("f(`${require('./helper').g()}`)", rules).contains("helper"));
        assert_eq!(importing_lines("f(`require('./helper') ${a}`)", rules), "");
    }

    #[test]
    fn only_comments_may_come_before_a_leading_include() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("cpp").unwrap().lexical;
        for (before, expected) in [
            ("// mine\r\n/* a\n b */ ", Some("bits/stdc++.h")),
            ("#define _GLIBCXX_DEBUG\n", None),
            ("#pragma GCC optimize(\"O3\")\n", None),
            ("/* ", None),
        ] {
            let source = format!("{before}#  include <bits/stdc++.h>\n");
            assert_eq!(leading_include(&source, rules), expected, "{source}");
        }
    }
}
