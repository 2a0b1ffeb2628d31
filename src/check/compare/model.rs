//! A reference model of the comparison for the property tests and the fuzzer. It is written as
//! plainly as possible, with everything in memory.

use crate::model::{CompareMode, Comparison, Tolerance};

fn is_space(byte: &u8) -> bool {
    b" \t\n\x0b\x0c\r".contains(byte)
}

pub fn accepts(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let (expected, actual) = (pieces(comparison, expected), pieces(comparison, actual));
    let near = |a: &[u8], b: &[u8]| {
        comparison
            .tolerance
            .is_some_and(|tolerance| are_near(a, b, tolerance) == Some(true))
    };
    expected.len() == actual.len()
        && expected
            .iter()
            .zip(&actual)
            .all(|(a, b)| a == b || near(a, b))
}

/// Splits `text` into the pieces that must match: the tokens, and the white space that matters.
fn pieces(comparison: &Comparison, text: &[u8]) -> Vec<Vec<u8>> {
    let text = fold_case(comparison, text);
    let lines = trim_end(&text).split(|&byte| byte == b'\n');
    let evenly_spaced = lines.clone().map(|line| tokens(line).join(&b' '));
    let non_empty = evenly_spaced.clone().filter(|line| !line.is_empty());
    match comparison.mode {
        CompareMode::Tokens => tokens(&text),
        CompareMode::Exact => runs(&text),
        CompareMode::Lines => runs(&lines.map(trim_end).collect::<Vec<_>>().join(&b'\n')),
        CompareMode::TokensByLine => runs(&evenly_spaced.collect::<Vec<_>>().join(&b'\n')),
        CompareMode::TokensByFilledLine => runs(&non_empty.collect::<Vec<_>>().join(&b'\n')),
        CompareMode::LinesInAnyOrder => sorted(non_empty.collect()),
        CompareMode::TokensInAnyOrder => sorted(tokens(&text)),
        CompareMode::CharactersInAnyOrder => {
            sorted(tokens(&text).concat().chunks(1).map(Vec::from).collect())
        }
        mode => panic!("{mode:?} does not stream, and has no model"),
    }
}

/// Splits `text` into tokens and the runs of white space between them.
fn runs(text: &[u8]) -> Vec<Vec<u8>> {
    let runs = text.chunk_by(|a, b| is_space(a) == is_space(b));
    runs.map(Vec::from).collect()
}

fn tokens(text: &[u8]) -> Vec<Vec<u8>> {
    let tokens = text.split(is_space).filter(|token| !token.is_empty());
    tokens.map(Vec::from).collect()
}

fn trim_end(text: &[u8]) -> &[u8] {
    let last = text.iter().rposition(|byte| !is_space(byte));
    &text[..last.map_or(0, |index| index + 1)]
}

fn sorted(mut items: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    items.sort();
    items
}

fn fold_case(comparison: &Comparison, text: &[u8]) -> Vec<u8> {
    if !comparison.ignore_case {
        return text.to_vec();
    }
    if comparison.ascii_case_only {
        return text.to_ascii_lowercase();
    }
    text.utf8_chunks()
        .flat_map(|chunk| [chunk.valid().to_lowercase().as_bytes(), chunk.invalid()].concat())
        .collect()
}

/// Doubles are precise enough for the short numbers and the tolerances that the tests generate.
fn are_near(expected: &[u8], actual: &[u8], tolerance: Tolerance) -> Option<bool> {
    let (expected, actual) = (str::from_utf8(expected).ok()?, str::from_utf8(actual).ok()?);
    if tolerance.integers_exact
        && let (Ok(a), Ok(b)) = (expected.parse::<i128>(), actual.parse::<i128>())
    {
        return Some(a == b);
    }
    let (a, b) = (expected.parse::<f64>().ok()?, actual.parse::<f64>().ok()?);
    Some((a - b).abs() <= tolerance.absolute.max(tolerance.relative * a.abs()))
}
