//! Finds where a source uses a name, for the checks that forbid or require names.

use std::collections::HashSet;

use super::lexer::tokens;
use super::literal::interpolated_code;
use super::token::{Token, TokenKind, logical_lines};
use crate::language::LexicalRules;

/// Strings within strings are searched to this depth.
const MAX_INTERPOLATION_DEPTH: usize = 8;
/// The words after which a name is being defined.
const DEFINING_WORDS: &str = "def fn fun func function";

/// The code of one source, without its comments, its strings and what `#if 0` turns off.
pub struct Usage<'a> {
    code: Vec<Token<'a>>,
    rules: &'a LexicalRules,
    /// The preprocessor may join two words into a name that is written nowhere.
    joins_words: bool,
}

impl<'a> Usage<'a> {
    pub fn new(source: &'a str, rules: &'a LexicalRules) -> Self {
        let all = Vec::from_iter(tokens(source, rules));
        let mut code = Vec::new();
        // The depth of the conditionals within an `#if 0`, or 0 outside one.
        let mut disabled = 0;
        for line in logical_lines(&all) {
            let words = Vec::from_iter(line.iter().take(4).map(|token| token.text));
            match (&words[..], disabled) {
                (["#", "if", "0"], 0) | (["#", "if" | "ifdef" | "ifndef", ..], 1..) => {
                    disabled += 1
                }
                (["#", "endif", ..], 1..) | (["#", "else" | "elif", ..], 1) => disabled -= 1,
                (_, 1..) | (["#", "if" | "else", ..], _) => {}
                _ => line.iter().for_each(|&own| push(own, rules, 0, &mut code)),
            }
        }
        let joins_words = ["##", "%:%:", "\\\n"]
            .iter()
            .any(|own| source.contains(own));
        Self {
            code,
            rules,
            joins_words,
        }
    }

    /// The first line on which the code has `name`, which may be several tokens, as `Arrays.sort`.
    pub fn first_line_of(&self, name: &str) -> Option<u32> {
        let name = name.trim().trim_end_matches("()");
        let wanted = Vec::from_iter(tokens(name, self.rules).map(|token| token.text));
        let qualified = || match wanted[..] {
            [.., owner, separator @ ("." | "::"), member] => self.member(owner, separator, member),
            [.., owner, ":", ":", member] => self.member(owner, "::", member),
            _ => None,
        };
        self.find(&wanted).or_else(qualified)
    }

    /// Whether the preprocessor could make `name` out of the words in the code.
    pub fn may_spell(&self, name: &str) -> bool {
        let words: HashSet<&str> = self.code.iter().map(|token| token.text).collect();
        let mut ends = vec![0];
        for end in (1..=name.len()).filter(|&end| name.is_char_boundary(end)) {
            if ends.iter().any(|&start| words.contains(&name[start..end])) {
                ends.push(end);
            }
        }
        self.joins_words && ends.contains(&name.len())
    }

    fn find(&self, wanted: &[&str]) -> Option<u32> {
        let is_wanted = |run: &&[Token]| run.iter().map(|token| &token.text).eq(wanted);
        let run = self.code.windows(wanted.len().max(1)).find(is_wanted)?;
        Some(run[0].line)
    }

    /// A use of `owner`'s `member` under a shorter name, or under one that an import has given it.
    fn member(&self, owner: &str, separator: &str, member: &str) -> Option<u32> {
        let separator = Vec::from_iter(tokens(separator, self.rules).map(|token| token.text));
        let triples = self.code.array_windows();
        let renamed = triples.filter(|[name, word, _]| name.text == owner && word.text == "as");
        let mut owners = [owner].into_iter().chain(renamed.map(|[.., new]| new.text));
        let in_full =
            owners.find_map(|own| self.find(&[&[own], &separator[..], &[member]].concat()));
        in_full.or_else(|| {
            self.bare_use(member)
                .filter(|_| self.imports(owner, member))
        })
    }

    /// Whether the code may write `member` without its `owner`.
    fn imports(&self, owner: &str, member: &str) -> bool {
        logical_lines(&self.code).any(|line| {
            let has = |word: &str| line.iter().any(|token| token.text == word);
            line[0].is_one_of("from import use using")
                && has(owner)
                && (has(member) || has("*") || has("namespace") || has("(") || has("static"))
        })
    }

    /// A use of `name` without an owner, unless the code has a function of its own by that name.
    fn bare_use(&self, name: &str) -> Option<u32> {
        let mut found = None;
        for (index, [before, token]) in self.code.array_windows().enumerate() {
            if token.text != name {
                continue;
            }
            let follows_type = before.kind == TokenKind::Word
                && !token.starts_line
                && !before.is_one_of("return else do in if not and or while await yield")
                && self
                    .code
                    .get(index + 2)
                    .is_some_and(|next| next.text == "(");
            if before.is_one_of(DEFINING_WORDS) || follows_type {
                return None;
            }
            if !before.is_one_of(". > ->") {
                found = found.or(Some(token.line));
            }
        }
        found
    }
}

/// Adds a token, or for a string, the code that is interpolated in it.
fn push<'a>(token: Token<'a>, rules: &LexicalRules, depth: usize, code: &mut Vec<Token<'a>>) {
    if !matches!(token.kind, TokenKind::String | TokenKind::Regex) {
        return code.push(token);
    }
    code.push(Token { text: "", ..token });
    if depth < MAX_INTERPOLATION_DEPTH {
        for expression in interpolated_code(token.text, rules) {
            for mut inner in tokens(expression, rules) {
                (inner.line, inner.starts_line) = (token.line, false);
                push(inner, rules, depth + 1, code);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn a_name_counts_only_in_code() {
        let languages = Languages::builtin().unwrap();
        for (id, source, name, expected) in [
            ("c", "// qsort\nf(\"qsort\"); my_qsort();", "qsort", None),
            ("c", "\n#define S qsort", "qsort()", Some(2)),
            (
                "c",
                "#if 0\n#if A\n#endif\ngoto a;\n#else\ngoto b;",
                "goto",
                Some(6),
            ),
            ("c", "#if A\n#else\n#endif", "if", None),
            ("python", "\nprint(f'{sorted(a)} max')", "sorted", Some(2)),
            ("python", "print(f'{sorted(a)} max')", "max", None),
            (
                "python",
                "import math as m\nm.sqrt(2)",
                "math.sqrt",
                Some(2),
            ),
            (
                "python",
                "from math import *\nsqrt(2)",
                "math.sqrt",
                Some(2),
            ),
            ("python", "import math\nsqrt = 1", "math.sqrt", None),
            ("python", "a.sort()", ".sort", Some(1)),
            (
                "java",
                "Arrays\n.sort(a);",
                "java.util.Arrays.sort",
                Some(1),
            ),
            ("java", "import java.util.*;\nsort(a);", "Arrays.sort", None),
            (
                "cpp",
                "using namespace std;\nsort(a, b);",
                "std::sort",
                Some(2),
            ),
            ("cpp", "using namespace std;\nl.sort();", "std::sort", None),
            (
                "cpp",
                "using namespace std;\nvoid sort() {}",
                "std::sort",
                None,
            ),
        ] {
            let rules = &languages.by_id(id).unwrap().lexical;
            let found = Usage::new(source, rules).first_line_of(name);
            assert_eq!(found, expected, "{source}");
        }
    }

    #[test]
    fn pasted_words_may_spell_a_name() {
        let languages = Languages::builtin().unwrap();
        let rules = &languages.by_id("c").unwrap().lexical;
        let may_spell = |source| Usage::new(source, rules).may_spell("qsort");
        assert!(may_spell("#define J(a, b) a##b\nJ(q, sort)"));
        assert!(!may_spell("#define J(a, b) a##b\nJ(my, sort)"));
        assert!(!may_spell("q(sort)"));
    }
}
