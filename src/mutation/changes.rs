//! Lists the small changes that can be made to a source, starting with those that are most likely
//! to show a gap in the tests.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::dialect::{Dialect, mutable_tokens};
use super::statements::{closing_bracket, deletable_statements};
use crate::language::Language;
use crate::syntax::{Token, TokenKind};
use crate::text::shorten;

/// Pairs of operators that differ only at the boundary. Each is replaced by the other.
const BOUNDARY_PAIRS: [[&str; 2]; 3] = [["<", "<="], [">", ">="], ["..", "..="]];
/// Pairs of opposites. Each is replaced by the other.
const OPPOSITES: [[&str; 2]; 14] = [
    ["==", "!="],
    ["&&", "||"],
    ["and", "or"],
    ["+", "-"],
    ["+=", "-="],
    ["min", "max"],
    ["any", "all"],
    ["true", "false"],
    ["True", "False"],
    ["break", "continue"],
    ["push_front", "push_back"],
    ["addFirst", "addLast"],
    ["lower_bound", "upper_bound"],
    ["bisect_left", "bisect_right"],
];
/// The first of each pair is replaced by the second, but not the other way round.
const ONE_WAY_PAIRS: [[&str; 2]; 8] = [
    ["appendleft", "append"],
    ["popleft", "pop"],
    ["pop_front", "pop_back"],
    ["*", "+"],
    ["abs", ""],
    ["i64", "i32"],
    ["int64_t", "int32_t"],
    ["double", "float"],
];

/// An operator that follows one of these words is unary.
const WORDS_BEFORE_OPERAND: &str =
    "return in if else while case and or not print int long char void double move mut import";
/// The maximum number of tokens from a `<` to the `>` that closes its type arguments.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 100;

/// The kinds of change, in the order in which they are tried. What tests miss most often is a
/// forgotten rule or boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Statement,
    Boundary,
    Constant,
    Operator,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// The bytes of the source that are replaced.
    span: Range<usize>,
    replacement: String,
    kind: ChangeKind,
    /// The number of changes to the same line that are tried before this one.
    round: usize,
    pub line: usize,
    pub description: String,
}

impl Change {
    /// Changes are tried in ascending order of this key, so every line gets its first change before
    /// any gets its second.
    pub fn sort_key(&self) -> (usize, ChangeKind) {
        (self.round, self.kind)
    }

    pub fn apply_to(&self, source: &str) -> String {
        let mut changed = source.to_owned();
        changed.replace_range(self.span.clone(), &self.replacement);
        changed
    }
}

/// The changes that can be made to `source`, in the order in which to try them.
pub fn changes(source: &str, language: &Language, dialect: Dialect) -> Vec<Change> {
    let tokens = &mutable_tokens(source, language);
    let mut finder = ChangeFinder {
        source,
        dialect,
        tokens,
        changes: Vec::new(),
    };
    let (empty_statement, type_brackets) = match dialect {
        Dialect::Python => ("pass", HashSet::new()),
        _ => ("", type_brackets(tokens)),
    };
    for statement in deletable_statements(tokens, dialect) {
        finder.add(ChangeKind::Statement, statement, empty_statement);
    }
    for index in (0..tokens.len()).filter(|index| !type_brackets.contains(index)) {
        finder.replace_operator(index);
        finder.narrow_long(index);
        finder.shorten_range(index);
        finder.change_constant(index);
    }
    let mut changes = finder.changes;
    changes.sort_by_key(|change| change.kind);
    let mut changes_per_line = HashMap::new();
    for change in &mut changes {
        let count = changes_per_line.entry(change.line).or_default();
        change.round = *count;
        *count += 1;
    }
    changes.sort_by_key(Change::sort_key);
    changes
}

/// Collects changes. Each method that takes an index adds those that start at that token.
struct ChangeFinder<'a> {
    source: &'a str,
    dialect: Dialect,
    tokens: &'a [Token<'a>],
    changes: Vec<Change>,
}

impl ChangeFinder<'_> {
    /// Adds the change that replaces the tokens `replaced`, of which there is at least one.
    fn add(&mut self, kind: ChangeKind, replaced: &[Token<'_>], replacement: &str) {
        let span = replaced[0].start..replaced[replaced.len() - 1].end();
        let line_before = self.source[..span.start].rsplit('\n').next();
        let column = line_before.unwrap_or_default().chars().count() + 1;
        let old = excerpt(&self.source[span.clone()]);
        let new = excerpt(replacement);
        let description = match kind {
            ChangeKind::Statement => format!("`{old}` is dropped"),
            _ if new.is_empty() => format!("`{old}` in column {column} is dropped"),
            _ => format!("`{old}` in column {column} becomes `{new}`"),
        };
        self.changes.push(Change {
            span,
            replacement: replacement.into(),
            kind,
            round: 0,
            line: replaced[0].line as usize,
            description,
        });
    }

    /// Whether the token before `index` ends an operand, so that an operator at `index` is binary.
    fn follows_operand(&self, index: usize) -> bool {
        match self.tokens[..index].last() {
            None => false,
            Some(last) if last.text == "?" => self.dialect == Dialect::Rust,
            Some(last) if last.kind == TokenKind::Punctuation => last.is_one_of(") ] ++ --"),
            Some(last) => !last.is_one_of(WORDS_BEFORE_OPERAND),
        }
    }

    fn follows(&self, index: usize, text: &str) -> bool {
        index > 0 && self.tokens[index - 1].text == text
    }

    /// Deletes a negation, or replaces an operator or a well-known name by its counterpart.
    fn replace_operator(&mut self, index: usize) {
        let token = self.tokens[index];
        let is_unary = token.kind == TokenKind::Punctuation && !self.follows_operand(index);
        let is_not = self.dialect == Dialect::Python && token.text == "not";
        if is_unary || is_not {
            if token.is_one_of("! - not") {
                self.add(ChangeKind::Operator, &[token], "");
            }
        } else if let Some(new) = counterpart(&BOUNDARY_PAIRS, token.text) {
            self.add(ChangeKind::Boundary, &[token], new);
        } else if let Some(new) = counterpart(&OPPOSITES, token.text) {
            self.add(ChangeKind::Operator, &[token], new);
        } else if let Some([_, new]) = ONE_WAY_PAIRS.iter().find(|[old, _]| *old == token.text) {
            self.add(ChangeKind::Operator, &[token], new);
        }
    }

    /// Replaces `long` or `long long` by `int`.
    fn narrow_long(&mut self, index: usize) {
        if matches!(self.dialect, Dialect::C | Dialect::Java) && !self.follows(index, "long") {
            let tokens = &self.tokens[index..];
            let longs = tokens.iter().take_while(|token| token.text == "long");
            if let count @ 1.. = longs.take(2).count() {
                self.add(ChangeKind::Boundary, &tokens[..count], "int");
            }
        }
    }

    /// Ends a range one step sooner. Such a loop has no comparison that could be changed.
    fn shorten_range(&mut self, index: usize) {
        let [first, second, third, ..] = self.tokens[index..] else {
            return;
        };
        let end = match (self.dialect, first.text) {
            (Dialect::Python, "range") if second.text == "(" => {
                closing_bracket(self.tokens, index + 1).map(|close| self.tokens[close - 1])
            }
            (Dialect::Rust, "..") if third.is_one_of("{ ) ]") => Some(second),
            _ => None,
        };
        if let Some(end) = end.filter(|end| end.kind == TokenKind::Word || end.text == ")") {
            self.add(ChangeKind::Boundary, &[end], &format!("{} - 1", end.text));
        }
    }

    /// Makes a decimal number smaller, and also one larger.
    fn change_constant(&mut self, index: usize) {
        let token = self.tokens[index];
        // A number after a dot is the index of a tuple's field.
        if token.kind != TokenKind::Number || self.follows(index, ".") {
            return;
        }
        let is_digit = |character| matches!(character, '0'..='9' | '_' | '\'');
        let suffix = token.text.trim_start_matches(is_digit);
        let digits = &token.text[..token.text.len() - suffix.len()];
        let has_radix = digits.len() > 1 || suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O']);
        let value = match digits.replace(['_', '\''], "").parse::<u64>() {
            Ok(value) if value > 0 || !has_radix => value,
            _ => return,
        };
        // A large number is usually a capacity with room to spare, so one less would not matter.
        let smaller = match value {
            100.. => Some(value / 10),
            _ => value.checked_sub(1),
        };
        for new in smaller.into_iter().chain(value.checked_add(1)) {
            self.add(ChangeKind::Constant, &[token], &format!("{new}{suffix}"));
        }
    }
}

/// The other member of the pair that has `text`.
fn counterpart(pairs: &[[&'static str; 2]], text: &str) -> Option<&'static str> {
    let pair = pairs.iter().find(|pair| pair.contains(&text))?;
    Some(if pair[0] == text { pair[1] } else { pair[0] })
}

/// Code as a description quotes it: on one line, and shortened.
fn excerpt(code: &str) -> String {
    shorten(&code.split_whitespace().collect::<Vec<_>>().join(" "), 60)
}

/// The indexes of each `<` and `>` that enclose type arguments, and so are no comparisons.
fn type_brackets(tokens: &[Token<'_>]) -> HashSet<usize> {
    let mut brackets = HashSet::new();
    for open in (0..tokens.len()).filter(|&index| tokens[index].text == "<") {
        let mut angle_depth = 0;
        let mut other_depth = 0;
        for index in (open..tokens.len()).take(MAX_TYPE_ARGUMENT_TOKENS) {
            let token = tokens[index];
            match token.text {
                "<" => angle_depth += 1,
                ">" | ">>" | ">>>" => angle_depth -= token.text.len() as i32,
                "(" | "[" => other_depth += 1,
                ")" | "]" if other_depth > 0 => other_depth -= 1,
                ";" if other_depth > 0 => {}
                "?" if tokens[index - 1].is_one_of("< ,") => {}
                _ if token.kind != TokenKind::Punctuation || token.is_one_of(", :: & * . ' :") => {}
                _ => break,
            }
            if angle_depth <= 0 {
                brackets.extend([open, index]);
                break;
            }
        }
    }
    brackets
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn mutants(source: &str, language: &Language) -> Vec<String> {
        let changes = changes(source, language, Dialect::of(language).unwrap());
        changes
            .iter()
            .map(|change| change.apply_to(source))
            .collect()
    }

    fn language(id: &str) -> Language {
        Languages::builtin().unwrap().by_id(id).unwrap().clone()
    }

    #[test]
    fn comments_and_literals_are_never_changed() {
        for (id, source) in [
            (
                "cpp",
                "#include <a1.h>\n// 1 \\\n < 2\n/* 1 /* */ \
                 f(\"1 \\\" < 2\", '1', R\"x(1 )\" < 2)x\", u8\"1\")",
            ),
            (
                "rust",
                "/* /* 1 */ 2 < 3 */ #[repr(align(8))] \
                 fn f<'a>(x: &'a T) { g('1', b'\\'', r#\"1\" < 2\"#) }",
            ),
            (
                "python",
                "'''1 < 2\n' 3'''\n# 1 < 2\nx = f\"{1 < 2}\", r'\\' 1'",
            ),
            (
                "java",
                "Map<String, List<int[]>> m = f(\"\"\"\n1 \" < 2\"\"\", '\"') /** 1 */",
            ),
        ] {
            assert_eq!(mutants(source, &language(id)), [""; 0]);
        }
    }

    #[test]
    fn each_kind_of_change_is_found_and_statements_come_first() {
        let found = mutants(
            "{ vector<int> v; long long s; if (a < b) s = 7; }",
            &language("cpp"),
        );
        let wanted = ["if (a < b) ; }", "v; int s;", "a <= b", "s = 6", "s = 8"];
        assert!(
            found.len() == 5
                && found
                    .iter()
                    .zip(wanted)
                    .all(|(mutant, part)| mutant.contains(part)),
            "{found:#?}"
        );
        let found = mutants(
            "x = y\nfor i in range(n):\n    if i: x = min(x,\n i)\n",
            &language("python"),
        );
        let wanted = ["if i: pass\n", "range(n - 1)", "max(x,"];
        assert!(
            found.len() == 3
                && found
                    .iter()
                    .zip(wanted)
                    .all(|(mutant, part)| mutant.contains(part)),
            "{found:#?}"
        );
    }

    #[test]
    fn any_text_is_accepted() {
        use proptest::prelude::*;
        let languages = ["c", "java", "python", "rust"].map(language);
        let config = crate::property_test::seeded(256);
        proptest!(config, |(source in "([ \n\"'/*#\\\\rR(){};:<>é1e.-]|if|range\\(|x){0,24}")| {
            for language in &languages {
                prop_assert!(!mutants(&source, language).contains(&source));
            }
        });
    }
}
