//! Finds the statements that a program could do without and still compile.

use std::ops::Range;

use super::lexer::{Kind, Syntax, Token};

const NOT_DROPPED: &str = "import from global nonlocal pass assert def class if elif else for while with try except \
                           finally match case let use const static type typedef using template default do cin \
                           scanf cout printf println print puts ios ios_base";

/// As ranges of tokens, without a closing `;`.
pub fn droppable(tokens: &[Token<'_>], syntax: Syntax) -> Vec<Range<usize>> {
    let all = if syntax == Syntax::Python {
        of_python(tokens)
    } else {
        of_braces(tokens)
    };
    let is_worth_it = |range: &Range<usize>| {
        let words = &tokens[range.clone()];
        let Some(first) = words.first() else {
            return false;
        };
        !first.is_among(NOT_DROPPED)
            && first.kind != Kind::Literal
            && (syntax == Syntax::Python || !declares(words))
    };
    all.into_iter().filter(is_worth_it).collect()
}

fn depth_change(token: &Token<'_>) -> i32 {
    i32::from(token.is_among("( [ {")) - i32::from(token.is_among(") ] }"))
}

/// The index of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += depth_change(&tokens[at]);
        depth <= 0
    })
}

fn of_python(tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let opens_a_body =
            token.text == ":" && tokens[start].is_among("if elif else for while with def");
        if depth == 0 && token.opens_line {
            found.push(start..at);
            start = at;
        } else if depth == 0 && (token.text == ";" || opens_a_body) && at + 1 < tokens.len() {
            found.push(start..at);
            start = at + 1;
        }
        depth += depth_change(token);
    }
    found.push(start..tokens.len());
    // A name's first assignment cannot go: the next use would only crash.
    let is_known = |at: usize| {
        tokens[..at]
            .iter()
            .any(|earlier| earlier.text == tokens[at].text)
    };
    found.retain(|it| it.len() < 2 || !tokens[it.start + 1].is_among("= ,") || is_known(it.start));
    found.retain(|it| it.is_empty() || tokens[it.start].text != "@");
    found
}

fn of_braces(tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    let (mut found, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0);
    while let Some(token) = tokens.get(at) {
        let is_header = tokens[start].is_among("if for while switch") && at == start + 1;
        match token.text {
            "(" | "[" => {
                at = closing(tokens, at).unwrap_or(at);
                start = if is_header { at + 1 } else { start };
            }
            "{" | "}" => (start, depth) = (at + 1, depth + depth_change(token)),
            "else" | "do" => start = at + 1,
            ":" if tokens[start].is_among("case default") => start = at + 1,
            ";" => {
                found.extend((depth > 0).then_some(start..at));
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    found.retain(|it| {
        it.is_empty()
            || tokens[it.start].kind == Kind::Word
            || tokens[it.start].is_among("* ++ -- (")
    });
    found
}

/// `int x`, `vector<int> v`, `int[] a`, `Node *next`.
fn declares(words: &[Token<'_>]) -> bool {
    let rest = words
        .iter()
        .skip(1)
        .map(|word| word.text)
        .collect::<Vec<_>>();
    let after_path = rest.chunks(2).take_while(|pair| pair[0] == "::").count() * 2;
    let next = words
        .get(1 + after_path)
        .filter(|_| words[0].kind == Kind::Word && !words[0].is_among("return break continue"));
    next.is_some_and(|next| {
        next.kind == Kind::Word || next.is_among("< * &") || rest.starts_with(&["[", "]"])
    })
}
