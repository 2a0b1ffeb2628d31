//! Reads Python sources: whether one is in Python 2, as in old problem packages, and which modules
//! it starts by importing.

use super::lexer::tokens;
use super::token::{Token, TokenKind, logical_lines};
use crate::language::{Languages, LexicalRules};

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

/// The modules that a program imports before it does anything else. Once it has run a statement of
/// its own, it may have changed what an import does.
pub fn leading_imports(source: &str, rules: &LexicalRules) -> Vec<String> {
    let tokens: Vec<_> = tokens(source.trim_start_matches('\u{feff}'), rules).collect();
    let mut is_in_parentheses = false;
    let lines = tokens.chunk_by(|token, next| {
        is_in_parentheses = token.text == "(" || (is_in_parentheses && token.text != ")");
        is_in_parentheses || !next.starts_line
    });
    let name_before = |word: &str, tokens: &[Token<'_>]| -> String {
        let parts = tokens.iter().map(|token| token.text);
        parts.take_while(|&text| text != word).collect()
    };
    let mut modules = Vec::new();
    for statement in lines.flat_map(|line| line.split(|token| token.text == ";")) {
        match statement {
            [] => {}
            // A string with a prefix may be formatted, and so run code.
            [text] if text.kind == TokenKind::String && text.text.starts_with(['"', '\'']) => {}
            [word, rest @ ..] if word.text == "from" => modules.push(name_before("import", rest)),
            [word, rest @ ..] if word.text == "import" => {
                let items = rest.split(|token| token.text == ",");
                modules.extend(items.map(|item| name_before("as", item)));
            }
            _ => break,
        }
    }
    modules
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

    #[test]
    fn only_the_imports_before_any_other_statement_count() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("python").unwrap().lexical;
        for (source, expected) in [
            (
                "#!x\n\"\"\"import a\n\"\"\"\r\nimport b as c, d.e # f\nfrom g import h",
                "b d.e g",
            ),
            (
                "from a import (b,\n  c)\nimport d; import e; x = 1; import f",
                "a d e",
            ),
            ("import os\nos.environ['A'] = '1'\nimport numpy", "os"),
            ("try:\n  import a\nexcept: pass", ""),
            ("f'{print()}'\nimport a", ""),
            ("\"\"\"unclosed\nimport a", ""),
            ("", ""),
        ] {
            assert_eq!(
                leading_imports(source, rules).join(" "),
                expected,
                "{source}"
            );
        }
    }
}
