//! The built-in comparison of a program's output with the expected output. It streams both, in
//! constant memory, except in the modes of `words` and `search`, which read both whole.
//!
//! An output is a sequence of tokens, separated by gaps of white space. `ordered` gives the verdict
//! by comparing one gap and one token at a time, and `unordered` handles the modes that ignore
//! order. For speed, `fast_path` skips long runs that it can prove to match. It never rejects, so
//! no verdict depends on the processor or on the sizes of the reads.

mod bytes;
mod canonical;
mod close_decimals;
mod fast_path;
mod mismatch;
#[cfg(any(test, fuzzing))]
pub mod model;
mod number;
mod ordered;
mod search;
mod simd;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod unordered;
mod words;

use std::io::{self, Read};

use unicode_normalization::UnicodeNormalization;

pub(super) use bytes::{count_lines, is_space, trim_partial_char_end, trim_partial_char_start};
pub use mismatch::Mismatch;
pub(super) use number::{Number, NumberRule};
pub(super) use stream::Location;
pub(super) use words::has_number;

use crate::model::{CompareMode, Comparison};
use stream::Stream;

type WholeComparison =
    fn(&Comparison, Option<NumberRule>, &str, &str) -> io::Result<Option<Mismatch>>;

/// Returns the first difference, if there is one. What follows it is left unread.
pub fn compare(
    comparison: &Comparison,
    mut expected: impl Read,
    mut actual: impl Read,
) -> io::Result<Option<Mismatch>> {
    let Some(tolerance) = comparison.tolerance else {
        return compare_with(comparison, None, &mut expected, &mut actual);
    };
    let within_tolerance = |expected: &Number, actual: &Number| expected.admits(actual, &tolerance);
    compare_with(
        comparison,
        Some(&within_tolerance),
        &mut expected,
        &mut actual,
    )
}

/// Like [`compare`], but numbers are compared by `number_rule`, which must accept at least what the
/// comparison's own tolerance does.
pub(super) fn compare_with(
    comparison: &Comparison,
    number_rule: Option<NumberRule>,
    expected: &mut dyn Read,
    actual: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let compare_whole = match comparison.mode {
        CompareMode::Words | CompareMode::Numbers => Some(words::compare as WholeComparison),
        CompareMode::Contains => Some(search::find_lines as WholeComparison),
        CompareMode::Regex => Some(search::find_pattern as WholeComparison),
        _ => None,
    };
    if let Some(compare) = compare_whole {
        return compare(
            comparison,
            number_rule,
            &read_whole(expected)?,
            &read_whole(actual)?,
        );
    }
    let (expected, actual) = (Stream::new(expected), Stream::new(actual));
    if ignores_order(comparison.mode) {
        return unordered::compare(comparison, expected, actual);
    }
    ordered::compare(comparison, number_rule, expected, actual)
}

/// The text in its composed form, in which a letter with an accent is one character.
fn read_whole(source: &mut dyn Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Ok(if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    })
}

pub(super) fn ignores_order(mode: CompareMode) -> bool {
    use CompareMode::{CharactersInAnyOrder, LinesInAnyOrder, TokensInAnyOrder};
    [LinesInAnyOrder, TokensInAnyOrder, CharactersInAnyOrder].contains(&mode)
}
