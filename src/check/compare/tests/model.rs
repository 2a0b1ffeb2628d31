//! The comparison written as plainly as it can be, with everything in memory.

use crate::model::{CompareMode, Comparison, Tolerance};

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

pub fn accepts(rules: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let (expected, actual) = (pieces(rules, expected), pieces(rules, actual));
    let near = |a: &[u8], b: &[u8]| {
        rules
            .tolerance
            .is_some_and(|tolerance| are_near(a, b, tolerance) == Some(true))
    };
    expected.len() == actual.len()
        && expected
            .iter()
            .zip(&actual)
            .all(|(a, b)| a == b || near(a, b))
}

/// The tokens, and the white space that counts.
fn pieces(rules: &Comparison, text: &[u8]) -> Vec<Vec<u8>> {
    let text = if rules.ignore_case {
        lower_case(text, rules.ascii_case_only)
    } else {
        text.to_vec()
    };
    let runs = |text: &[u8]| {
        text.chunk_by(|a, b| is_space(a) == is_space(b))
            .map(Vec::from)
            .collect::<Vec<_>>()
    };
    let tokens = |text: &[u8]| {
        runs(text)
            .into_iter()
            .filter(|run| !is_space(&run[0]))
            .collect::<Vec<_>>()
    };
    let trimmed = |text: &[u8]| {
        text[..text
            .iter()
            .rposition(|byte| !is_space(byte))
            .map_or(0, |at| at + 1)]
            .to_vec()
    };
    let body = trimmed(&text);
    let lines = body.split(|&byte| byte == b'\n');
    let spaced = lines.clone().map(|line| tokens(line).join(&b' '));
    let filled = spaced.clone().filter(|line| !line.is_empty());
    let sorted = |mut items: Vec<Vec<u8>>| {
        items.sort();
        items
    };
    match rules.mode {
        CompareMode::Tokens => tokens(&text),
        CompareMode::Exact => runs(&text),
        CompareMode::Lines => runs(&lines.map(trimmed).collect::<Vec<_>>().join(&b'\n')),
        CompareMode::TokensByLine => runs(&spaced.collect::<Vec<_>>().join(&b'\n')),
        CompareMode::TokensByFilledLine => runs(&filled.collect::<Vec<_>>().join(&b'\n')),
        CompareMode::LinesInAnyOrder => sorted(filled.collect()),
        CompareMode::TokensInAnyOrder => sorted(tokens(&text)),
        CompareMode::CharactersInAnyOrder => {
            sorted(tokens(&text).concat().chunks(1).map(Vec::from).collect())
        }
    }
}

fn lower_case(text: &[u8], ascii_only: bool) -> Vec<u8> {
    if ascii_only {
        return text.to_ascii_lowercase();
    }
    text.utf8_chunks()
        .flat_map(|chunk| [chunk.valid().to_lowercase().as_bytes(), chunk.invalid()].concat())
        .collect()
}

/// Doubles do for the short numbers and the tolerances that the tests draw.
fn are_near(expected: &[u8], actual: &[u8], tolerance: Tolerance) -> Option<bool> {
    let (expected, actual) = (str::from_utf8(expected).ok()?, str::from_utf8(actual).ok()?);
    if let (true, Ok(a), Ok(b)) = (
        tolerance.integers_exact,
        expected.parse::<i128>(),
        actual.parse::<i128>(),
    ) {
        return Some(a == b);
    }
    let (a, b) = (expected.parse::<f64>().ok()?, actual.parse::<f64>().ok()?);
    Some((a - b).abs() <= tolerance.absolute.max(tolerance.relative * a.abs()))
}
