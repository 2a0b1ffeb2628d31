//! The built-in comparison of a program's output with the expected output. It streams both, in
//! constant memory.
//!
//! An output is a sequence of tokens, separated by gaps of white space. `ordered` gives the verdict
//! by comparing one gap and one token at a time, and `unordered` handles the modes that ignore
//! order. For speed, `fast_path` skips long runs that it can prove to match. It never rejects, so
//! no verdict depends on the processor or on the sizes of the reads.

mod bytes;
mod canonical;
mod fast_path;
mod mismatch;
mod number;
mod ordered;
mod simd;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod unordered;

use std::io::{self, Read};

pub(super) use bytes::{count_lines, is_space, trim_partial_char_end, trim_partial_char_start};
pub use mismatch::Mismatch;
pub(super) use number::{Number, NumberRule};
pub(super) use stream::Location;

use crate::model::{CompareMode, Comparison};
use stream::Stream;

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

/// Like [`compare`], but numbers are compared by `number_rule` and not by the rules' tolerance.
pub(super) fn compare_with(
    comparison: &Comparison,
    number_rule: Option<NumberRule>,
    expected: &mut dyn Read,
    actual: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let (expected, actual) = (Stream::new(expected), Stream::new(actual));
    if ignores_order(comparison.mode) {
        return unordered::compare(comparison, expected, actual);
    }
    ordered::compare(comparison, number_rule, expected, actual)
}

pub(super) fn ignores_order(mode: CompareMode) -> bool {
    use CompareMode::{CharactersInAnyOrder, LinesInAnyOrder, TokensInAnyOrder};
    [LinesInAnyOrder, TokensInAnyOrder, CharactersInAnyOrder].contains(&mode)
}
