//! Holds an output against the expected one as both stream by, in constant memory.
//!
//! `ordered` decides, one token and one gap at a time. `skip` only moves it past stretches that
//! it can prove alike, so no verdict depends on the processor or on how the reads fall.

mod any_order;
mod bytes;
mod mismatch;
mod number;
mod ordered;
#[cfg(target_arch = "x86_64")]
mod simd;
mod skip;
mod squeeze;
mod stream;
#[cfg(test)]
mod tests;
mod token;

use std::io::{self, Read};

pub(super) use bytes::{count_lines, is_continuation, is_space, whole_letters};
pub use mismatch::Mismatch;
pub(super) use number::Number;
pub(super) use stream::Spot;

use crate::model::{CompareMode, Comparison};
use stream::Stream;

/// Whether two numbers count as the same, the expected one first.
pub(super) type NumberRule<'a> = &'a dyn Fn(&Number, &Number) -> bool;

/// The first difference, if there is one. What follows it is left unread.
pub fn compare(
    rules: &Comparison,
    mut expected: impl Read,
    mut actual: impl Read,
) -> io::Result<Option<Mismatch>> {
    let within = rules
        .tolerance
        .map(|tolerance| move |a: &Number, b: &Number| a.admits(b, &tolerance));
    compare_by(
        rules,
        within.as_ref().map(|rule| rule as NumberRule),
        &mut expected,
        &mut actual,
    )
}

/// As [`compare`], with `numbers` in place of the rules' tolerance.
pub(super) fn compare_by(
    rules: &Comparison,
    numbers: Option<NumberRule>,
    expected: &mut dyn Read,
    actual: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let (expected, actual) = (Stream::new(expected), Stream::new(actual));
    match rules.mode {
        CompareMode::LinesInAnyOrder
        | CompareMode::TokensInAnyOrder
        | CompareMode::CharactersInAnyOrder => any_order::compare(rules, expected, actual),
        _ => ordered::Pair {
            rules,
            numbers,
            expected,
            actual,
        }
        .compare(),
    }
}
