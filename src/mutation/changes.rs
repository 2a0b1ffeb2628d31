//! The small changes that can be made to a source, the likeliest to show a hole in the tests first.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::lexer::{Kind, Syntax, Token, tokens};
use super::statements::{closing, droppable};
use crate::text::shorten;

/// Each can stand for the other.
const COMPARISONS: [[&str; 2]; 3] = [["<", "<="], [">", ">="], ["..", "..="]];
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
const ONE_WAY: [[&str; 2]; 8] = [
    ["appendleft", "append"],
    ["popleft", "pop"],
    ["pop_front", "pop_back"],
    ["*", "+"],
    ["abs", ""],
    ["i64", "i32"],
    ["int64_t", "int32_t"],
    ["double", "float"],
];

/// In the order in which they are tried. A forgotten rule or edge is what tests miss most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Statement,
    Bound,
    Constant,
    Operator,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub span: Range<usize>,
    pub replacement: String,
    pub line: usize,
    pub description: String,
    /// Lower is sooner.
    pub turn: (usize, Family),
}

struct Finder<'a> {
    source: &'a str,
    syntax: Syntax,
    tokens: &'a [Token<'a>],
    changes: Vec<Change>,
}

/// Every line gets its first change before any gets its second.
pub fn changes(source: &str, syntax: Syntax) -> Vec<Change> {
    let tokens = &tokens(source, syntax);
    let mut finder = Finder {
        source,
        syntax,
        tokens,
        changes: Vec::new(),
    };
    for statement in droppable(tokens, syntax) {
        let span = tokens[statement.start].start..tokens[statement.end - 1].span().end;
        finder.add(
            Family::Statement,
            span,
            if syntax == Syntax::Python { "pass" } else { "" },
        );
    }
    let brackets = type_brackets(tokens, syntax);
    for at in (0..tokens.len()).filter(|at| !brackets.contains(at)) {
        finder.swap(at);
        finder.bound(at);
        finder.constant(at);
    }
    let (mut changes, mut seen) = (finder.changes, HashMap::new());
    changes.sort_by_key(|change| change.turn);
    for change in &mut changes {
        change.turn.0 = *seen
            .entry(change.line)
            .and_modify(|count| *count += 1)
            .or_insert(0);
    }
    changes.sort_by_key(|change| change.turn);
    changes
}

impl Finder<'_> {
    fn add(&mut self, family: Family, span: Range<usize>, replacement: &str) {
        let words =
            |text: &str| shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), 60);
        let (before, old) = (
            &self.source[..span.start],
            words(&self.source[span.clone()]),
        );
        let column = before
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .chars()
            .count()
            + 1;
        let description = match (family, replacement) {
            (Family::Statement, _) => format!("`{old}` is dropped"),
            (_, "") => format!("`{old}` in column {column} is dropped"),
            _ => format!(
                "`{old}` in column {column} becomes `{}`",
                words(replacement)
            ),
        };
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        self.changes.push(Change {
            span,
            replacement: replacement.into(),
            line,
            description,
            turn: (0, family),
        });
    }

    /// Whether an operator at this index has a left side.
    fn follows_a_value(&self, at: usize) -> bool {
        self.tokens[..at].last().is_some_and(|last| match last.kind {
            Kind::Mark => last.is_among(") ] ++ -- ?") && (last.text != "?" || self.syntax == Syntax::Rust),
            _ => !last
                .is_among("return in if else while case and or not print int long char void double move mut import"),
        })
    }

    fn swap(&mut self, at: usize) {
        let (token, next) = (self.tokens[at], self.tokens.get(at + 1));
        let is_unary = token.kind == Kind::Mark && !self.follows_a_value(at);
        let other = |pairs: &[[&'static str; 2]]| {
            pairs
                .iter()
                .find_map(|pair| Some(pair[1 - pair.iter().position(|word| *word == token.text)?]))
        };
        let one_way = || {
            ONE_WAY
                .into_iter()
                .find(|[old, _]| *old == token.text)
                .map(|[_, new]| new)
        };
        let is_wide = token.text == "long"
            && self.tokens[..at]
                .last()
                .is_none_or(|last| last.text != "long");
        match token.text {
            "!" | "-" if is_unary => self.add(Family::Operator, token.span(), ""),
            "not" if self.syntax == Syntax::Python => self.add(Family::Operator, token.span(), ""),
            _ if is_wide && matches!(self.syntax, Syntax::C | Syntax::Java) => {
                let last = next.filter(|next| next.text == "long").unwrap_or(&token);
                self.add(Family::Bound, token.start..last.span().end, "int");
            }
            _ if is_unary => {}
            _ => match (other(&COMPARISONS), other(&OPPOSITES).or_else(one_way)) {
                (Some(new), _) => self.add(Family::Bound, token.span(), new),
                (_, Some(new)) => self.add(Family::Operator, token.span(), new),
                _ => {}
            },
        }
    }

    /// A loop's end that no comparison states comes one sooner.
    fn bound(&mut self, at: usize) {
        let texts: Vec<_> = self.tokens[at..]
            .iter()
            .take(3)
            .map(|token| token.text)
            .collect();
        let last = match (self.syntax, &texts[..]) {
            (Syntax::Python, ["range", "(", _]) => closing(self.tokens, at + 1).map(|end| end - 1),
            (Syntax::Rust, ["..", _, "{" | ")" | "]"]) => Some(at + 1),
            _ => None,
        };
        if let Some(last) = last
            .map(|last| self.tokens[last])
            .filter(|it| it.kind == Kind::Word || it.text == ")")
        {
            self.add(Family::Bound, last.span(), &format!("{} - 1", last.text));
        }
    }

    fn constant(&mut self, at: usize) {
        let token = self.tokens[at];
        let is_field = self.tokens[..at]
            .last()
            .is_some_and(|last| last.text == ".");
        let digits = token
            .text
            .split(|letter: char| !letter.is_ascii_digit() && !"_'".contains(letter))
            .next();
        let Some(digits) = digits.filter(|_| token.kind == Kind::Number && !is_field) else {
            return;
        };
        let suffix = &token.text[digits.len()..];
        let Ok(value) = digits.replace(['_', '\''], "").parse::<u64>() else {
            return;
        };
        if value == 0 && (digits.len() > 1 || suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O'])) {
            return;
        }
        // A large number is mostly a capacity with room to spare, which one less would not touch.
        let smaller = if value >= 100 {
            Some(value / 10)
        } else {
            value.checked_sub(1)
        };
        for new in smaller.into_iter().chain(value.checked_add(1)) {
            self.add(Family::Constant, token.span(), &format!("{new}{suffix}"));
        }
    }
}

/// The indexes of each `<` and `>` that encloses types.
fn type_brackets(tokens: &[Token<'_>], syntax: Syntax) -> HashSet<usize> {
    let mut found = HashSet::new();
    for open in (0..tokens.len()).filter(|&at| tokens[at].text == "<" && syntax != Syntax::Python) {
        let (mut angles, mut rounds) = (0_i32, 0);
        for (at, token) in tokens.iter().enumerate().skip(open).take(100) {
            match token.text {
                "<" => angles += 1,
                ">" | ">>" | ">>>" => angles -= token.text.len() as i32,
                "(" | "[" => rounds += 1,
                ")" | "]" if rounds > 0 => rounds -= 1,
                ";" if rounds > 0 => {}
                _ if token.kind != Kind::Mark || token.is_among(", :: & * . ' :") => {}
                "?" if tokens[at - 1].is_among("< ,") => {}
                _ => break,
            }
            if angles <= 0 {
                found.extend([open, at]);
                break;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutants(source: &str, syntax: Syntax) -> Vec<String> {
        let apply = |it: Change| {
            [
                &source[..it.span.start],
                &it.replacement,
                &source[it.span.end..],
            ]
            .concat()
        };
        changes(source, syntax).into_iter().map(apply).collect()
    }

    #[test]
    fn comments_and_literals_are_never_changed() {
        for (syntax, source) in [
            (
                Syntax::C,
                "#include <a1.h>\n// 1 \\\n < 2\n/* 1 /* */ f(\"1 \\\" < 2\", '1', R\"x(1 )\" < 2)x\", u8\"1\")",
            ),
            (
                Syntax::Rust,
                "/* /* 1 */ 2 < 3 */ #[repr(align(8))] fn f<'a>(x: &'a T) { g('1', b'\\'', r#\"1\" < 2\"#) }",
            ),
            (
                Syntax::Python,
                "'''1 < 2\n' 3'''\n# 1 < 2\nx = f\"{1 < 2}\", r'\\' 1'",
            ),
            (
                Syntax::Java,
                "Map<String, List<int[]>> m = f(\"\"\"\n1 \" < 2\"\"\", '\"') /** 1 */",
            ),
        ] {
            assert_eq!(mutants(source, syntax), [""; 0]);
        }
    }

    #[test]
    fn each_family_is_found_and_statements_come_first() {
        let found = mutants(
            "{ vector<int> v; long long s; if (a < b) s = 7; }",
            Syntax::C,
        );
        let wanted = ["if (a < b) ; }", "v; int s;", "a <= b", "s = 6", "s = 8"];
        assert!(
            found.len() == 5 && found.iter().zip(wanted).all(|(it, part)| it.contains(part)),
            "{found:#?}"
        );
        let found = mutants(
            "x = y\nfor i in range(n):\n    if i: x = min(x,\n i)\n",
            Syntax::Python,
        );
        let wanted = ["if i: pass\n", "range(n - 1)", "max(x,"];
        assert!(
            found.len() == 3 && found.iter().zip(wanted).all(|(it, part)| it.contains(part)),
            "{found:#?}"
        );
    }

    #[test]
    fn any_text_is_accepted() {
        use proptest::prelude::*;
        let config = crate::property_test::seeded(256);
        proptest!(config, |(source in "([ \n\"'/*#\\\\rR(){};:<>é1e.-]|if|range\\(|x){0,24}")| {
            for syntax in [Syntax::C, Syntax::Java, Syntax::Python, Syntax::Rust] {
                prop_assert!(!mutants(&source, syntax).contains(&source));
            }
        });
    }
}
