//! Finds the statements that can be deleted from a program without stopping it from compiling.

use super::dialect::Dialect;
use crate::syntax::{Token, TokenKind};

/// A statement that starts with one of these words is kept. It declares something, opens a block,
/// or does input or output, without which any test would fail.
const KEPT_STATEMENTS: &str = "import from global nonlocal pass assert def class if elif else for \
                               while with try except finally match case let use const static type \
                               typedef using template default do cin scanf cout printf println \
                               print puts ios ios_base";

/// The tokens of each deletable statement, without its closing `;`. None is empty.
pub fn deletable_statements<'t>(tokens: &'t [Token<'t>], dialect: Dialect) -> Vec<&'t [Token<'t>]> {
    let mut statements = match dialect {
        Dialect::Python => python_statements(tokens),
        _ => semicolon_statements(tokens),
    };
    statements.retain(|statement| match statement {
        [first, ..] => !first.is_one_of(KEPT_STATEMENTS) && first.kind != TokenKind::String,
        [] => false,
    });
    statements
}

/// The index of the bracket that closes the one at index `open`.
pub fn closing_bracket(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&index| {
        depth += depth_change(&tokens[index]);
        depth <= 0
    })
}

fn depth_change(token: &Token<'_>) -> i32 {
    i32::from(token.is_one_of("( [ {")) - i32::from(token.is_one_of(") ] }"))
}

/// The statements of a Python source, except decorators and the first assignment to each name.
fn python_statements<'t>(tokens: &'t [Token<'t>]) -> Vec<&'t [Token<'t>]> {
    let mut ranges = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let opens_body =
            token.text == ":" && tokens[start].is_one_of("if elif else for while with def");
        if depth == 0 && token.starts_line {
            ranges.push(start..index);
            start = index;
        } else if depth == 0 && (token.text == ";" || opens_body) && index + 1 < tokens.len() {
            ranges.push(start..index);
            start = index + 1;
        }
        depth += depth_change(token);
    }
    ranges.push(start..tokens.len());
    ranges.retain(|range| match &tokens[range.clone()] {
        [first, ..] if first.text == "@" => false,
        // Without a name's first assignment, its next use would only crash.
        [name, next, ..] if next.is_one_of("= ,") => {
            let earlier = &tokens[..range.start];
            earlier.iter().any(|token| token.text == name.text)
        }
        _ => true,
    });
    ranges.into_iter().map(|range| &tokens[range]).collect()
}

/// The statements within braces that end in `;`, except declarations.
fn semicolon_statements<'t>(tokens: &'t [Token<'t>]) -> Vec<&'t [Token<'t>]> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut index = 0;
    let mut depth = 0;
    while let Some(token) = tokens.get(index) {
        if token.text == ";" && depth > 0 && is_action(&tokens[start..index]) {
            statements.push(&tokens[start..index]);
        }
        let statement_follows = match token.text {
            "(" | "[" => {
                let is_condition =
                    index == start + 1 && tokens[start].is_one_of("if for while switch");
                index = closing_bracket(tokens, index).unwrap_or(index);
                is_condition
            }
            "{" | "}" => {
                depth += depth_change(token);
                true
            }
            ":" => tokens[start].is_one_of("case default"),
            other => matches!(other, ";" | "else" | "do"),
        };
        index += 1;
        if statement_follows {
            start = index;
        }
    }
    statements
}

/// Whether a statement does something, unlike the declarations `int x`, `std::vector<int> v`,
/// `int[] a` and `Node *next`.
fn is_action(statement: &[Token<'_>]) -> bool {
    let [first, rest @ ..] = statement else {
        return false;
    };
    if first.kind != TokenKind::Word || first.is_one_of("return break continue") {
        return first.is_one_of("* ++ -- ( return break continue");
    }
    let path_parts = rest.chunks(2).take_while(|pair| pair[0].text == "::");
    let after_path = rest.get(2 * path_parts.count());
    let is_array_type = matches!(rest, [open, close, ..] if open.text == "[" && close.text == "]");
    let follows_type = |next: &Token<'_>| next.kind == TokenKind::Word || next.is_one_of("< * &");
    !is_array_type && !after_path.is_some_and(follows_type)
}
