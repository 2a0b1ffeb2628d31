//! Recognizes Python 2 code, which old problem packages still hold.

use super::lexer::tokens;
use super::token::{Token, TokenKind, logical_lines};
use crate::language::Languages;

/// The functions that Python 3 no longer has.
const REMOVED_FUNCTIONS: &str = "raw_input xrange";

/// Whether a Python source has code that only Python 2 runs, and makes no provision for Python 3.
pub fn is_python_2(source: &str, languages: &Languages) -> bool {
    let Some(python) = languages.by_id("python") else {
        return false;
    };
    let tokens: Vec<_> = tokens(source, &python.lexical).collect();
    logical_lines(&tokens).any(needs_python_2) && !logical_lines(&tokens).any(supports_both)
}

/// Whether the line has a `print` statement or calls a removed function.
fn needs_python_2(line: &[Token<'_>]) -> bool {
    let mut pairs = line.array_windows().enumerate();
    pairs.any(|(index, [word, next])| {
        let starts_statement = index == 0 || line[index - 1].text == ":";
        let is_print = word.text == "print" && next.kind != TokenKind::Punctuation;
        (starts_statement && is_print) || (next.text == "(" && word.is_one_of(REMOVED_FUNCTIONS))
    })
}

/// Whether the line asks for Python's version, or defines or renames a removed function.
fn supports_both(line: &[Token<'_>]) -> bool {
    let defines = |[first, second]: &[Token<'_>; 2]| {
        (first.text == "def" && second.is_one_of(REMOVED_FUNCTIONS))
            || (second.text == "=" && first.is_one_of(REMOVED_FUNCTIONS))
    };
    matches!(line, [.., equals, name] if equals.text == "=" && name.text == "raw_input")
        || line.iter().any(|token| token.text == "version_info")
        || line.array_windows().any(defines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_python_3_cannot_run_counts() {
        let languages = Languages::builtin().unwrap();
        for (source, expected) in [
            ("print 'a'", true),
            ("if a: print a", true),
            ("n = int(raw_input())", true),
            (
                "'''\nprint the sum\n'''\nprint (1) # not xrange(3)\n",
                false,
            ),
            ("s = \"'''\"\nprint s", true),
            ("f = print\nf(1)", false),
            ("xrange = range\nxrange(3)", false),
            ("try: input = raw_input\nexcept: pass\nraw_input()", false),
            ("if sys.version_info[0] < 3: raw_input()", false),
        ] {
            assert_eq!(is_python_2(source, &languages), expected, "{source}");
        }
    }
}
