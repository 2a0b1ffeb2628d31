//! The comparison modes in which order matters. It compares a gap of white space, then a token,
//! then a gap, and so on until both streams end.

use std::io;

use super::bytes::{is_blank, is_space};
use super::fast_path::FastPath;
use super::mismatch::Mismatch;
use super::number::NumberRule;
use super::stream::Stream;
use super::token::TokenComparator;
use crate::model::{CompareMode, Comparison};

/// The result of comparing one gap of white space in each stream.
enum Gap {
    /// The gaps match, and both streams are now at a token.
    BeforeTokens,
    /// The gaps match, and both streams have ended.
    AtEnd,
    Different,
}

pub fn compare(
    comparison: &Comparison,
    number_rule: Option<NumberRule>,
    mut expected: Stream,
    mut actual: Stream,
) -> io::Result<Option<Mismatch>> {
    let tokens = TokenComparator {
        comparison,
        number_rule,
    };
    let mut fast_path = FastPath::new(comparison);
    if comparison.mode == CompareMode::TokensByFilledLine {
        skip_space(&mut expected, &mut actual)?;
    }
    loop {
        fast_path.skip_matching(&mut expected, &mut actual);
        match compare_gaps(comparison.mode, &mut expected, &mut actual)? {
            Gap::BeforeTokens => {}
            Gap::AtEnd => return Ok(None),
            Gap::Different => break,
        }
        if let Some(mismatch) = tokens.compare(&mut expected, &mut actual)? {
            return Ok(Some(mismatch));
        }
    }
    let mismatch = Mismatch::in_gap(comparison.mode, expected.location()?, actual.location()?);
    Ok(Some(mismatch))
}

fn compare_gaps(mode: CompareMode, expected: &mut Stream, actual: &mut Stream) -> io::Result<Gap> {
    match mode {
        CompareMode::Tokens => skip_space(expected, actual)?,
        CompareMode::Exact => skip_equal(expected, actual, is_space)?,
        _ => return compare_newlines(mode, expected, actual),
    }
    Ok(match (expected.peek()?, actual.peek()?) {
        (None, None) => Gap::AtEnd,
        (Some(x), Some(y)) if !is_space(x) && !is_space(y) => Gap::BeforeTokens,
        _ => Gap::Different,
    })
}

/// Compares gaps in the modes where newlines matter, but white space at the end of a line or of
/// the output does not.
fn compare_newlines(
    mode: CompareMode,
    expected: &mut Stream,
    actual: &mut Stream,
) -> io::Result<Gap> {
    let ignores_empty_lines = mode == CompareMode::TokensByFilledLine;
    loop {
        skip_equal(expected, actual, is_blank)?;
        // Both streams must be advanced, so this is not `||`.
        let blanks_differ = expected.skip_while(is_blank)? | actual.skip_while(is_blank)?;
        match (expected.peek()?, actual.peek()?) {
            (Some(b'\n'), Some(b'\n')) if ignores_empty_lines => skip_space(expected, actual)?,
            (Some(b'\n'), Some(b'\n')) => skip_equal(expected, actual, is_space)?,
            (None, _) | (_, None) => return compare_gaps(CompareMode::Tokens, expected, actual),
            (Some(b'\n'), _) | (_, Some(b'\n')) => return Ok(Gap::Different),
            _ if blanks_differ && mode == CompareMode::Lines => return Ok(Gap::Different),
            _ => return Ok(Gap::BeforeTokens),
        }
    }
}

fn skip_space(expected: &mut Stream, actual: &mut Stream) -> io::Result<()> {
    expected.skip_while(is_space)?;
    actual.skip_while(is_space).map(drop)
}

/// Consumes the leading bytes that are equal in both streams and satisfy `predicate`.
fn skip_equal(
    expected: &mut Stream,
    actual: &mut Stream,
    predicate: impl Fn(u8) -> bool,
) -> io::Result<()> {
    loop {
        let pairs = expected.fill(1)?.iter().zip(actual.fill(1)?);
        let count = pairs.take_while(|&(&x, &y)| x == y && predicate(x)).count();
        if count == 0 {
            return Ok(());
        }
        expected.consume(count);
        actual.consume(count);
    }
}
