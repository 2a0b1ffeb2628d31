//! Skips plain decimal numbers that are certainly within the tolerance.
//!
//! It reads eight digits at a time into a double, and allows for all the error that this can make.
//! Any other token, and any pair near the edge of the tolerance, is left to the exact comparison.

use super::bytes::is_space;
use crate::model::{CompareMode, Tolerance};

/// Bytes that must be buffered from the start of a gap, so that no read goes past their end.
const WINDOW: usize = 64;
const MAX_GAP: usize = 8;
/// A bound on the error of a value, as a share of 1 plus its size. Parsing rounds six times by
/// 2^-53 of the value, and drops less than 10^-16.
const ERROR: f64 = 2e-15;
const POWERS_OF_TEN: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];

type Window = [u8; WINDOW];

struct Decimal {
    value: f64,
    has_point: bool,
    /// Its end in the window.
    end: usize,
}

/// Returns how many bytes to skip of each text. Both must start at the end of a token, or at the
/// start of the output, and the skipped parts end at the end of one.
pub fn skip(
    mode: CompareMode,
    tolerance: &Tolerance,
    expected: &[u8],
    actual: &[u8],
) -> (usize, usize) {
    let (mut left, mut right) = (0, 0);
    while let (Some(x), Some(y)) = (
        expected[left..].first_chunk(),
        actual[right..].first_chunk(),
    ) && let Some((x_start, y_start)) = skip_gaps(mode, x, y)
        && let (Some(x), Some(y)) = (parse(x, x_start), parse(y, y_start))
        && is_close(&x, &y, tolerance)
    {
        left += x.end;
        right += y.end;
    }
    (left, right)
}

#[inline]
fn skip_gaps(mode: CompareMode, x: &Window, y: &Window) -> Option<(usize, usize)> {
    if x[0] == y[0] && is_space(x[0]) && x[1] > b' ' && y[1] > b' ' {
        return Some((1, 1));
    }
    let length = |window: &Window| window[..MAX_GAP].iter().position(|&byte| !is_space(byte));
    let (x_length, y_length) = (length(x)?, length(y)?);
    (mode == CompareMode::Tokens || x[..x_length] == y[..y_length]).then_some((x_length, y_length))
}

#[inline]
fn is_close(expected: &Decimal, actual: &Decimal, tolerance: &Tolerance) -> bool {
    let difference = (expected.value - actual.value).abs();
    if tolerance.integers_exact && !expected.has_point && !actual.has_point {
        // With at most 15 digits, both are exact.
        return difference == 0.0;
    }
    let size = expected.value.abs();
    let error = ERROR * (1.0 + size + actual.value.abs());
    difference + error < tolerance.absolute.max(tolerance.relative * (size - error))
}

/// Reads a token such as `-12.5`, with up to 15 digits before the point and 23 after it.
#[inline(always)]
fn parse(window: &Window, start: usize) -> Option<Decimal> {
    let is_negative = window[start] == b'-';
    let mut end = start + usize::from(is_negative);
    let mut next_digits = || {
        let (digits, count) = leading_digits(u64::from_le_bytes(*window[end..].first_chunk()?));
        end += count;
        Some((digits, count))
    };
    let (digits, count @ 1..) = next_digits()? else {
        return None;
    };
    let mut whole = value_of(digits << (64 - 8 * count));
    if count == 8
        && let (digits, count @ 1..) = next_digits()?
    {
        whole = whole * POWERS_OF_TEN.get(count)? + value_of(digits << (64 - 8 * count));
    }
    let mut value = whole as i64 as f64;
    let has_point = window[end] == b'.';
    if has_point {
        end += 1;
        for unit in [1e-8, 1e-16, 0.0] {
            let (digits, count) = leading_digits(u64::from_le_bytes(*window[end..].first_chunk()?));
            value += value_of(digits) as i64 as f64 * unit;
            end += count;
            if count < 8 {
                break;
            }
        }
    }
    is_space(window[end]).then_some(Decimal {
        value: if is_negative { -value } else { value },
        has_point,
        end,
    })
}

/// The values of the digits with which these eight bytes start, followed by zeros, and their count.
#[inline]
fn leading_digits(bytes: u64) -> (u64, usize) {
    let values = bytes ^ 0x3030_3030_3030_3030;
    // A carry comes only from a byte that is no digit, and goes only to later ones.
    let others = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    let before_first_other = ((others & others.wrapping_neg()) >> 7).wrapping_sub(1);
    (
        values & before_first_other,
        others.trailing_zeros() as usize / 8,
    )
}

/// The number that eight digits make, of which the first is in the lowest byte.
#[inline]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::compare::Number;
    use crate::property_test::seeded;

    fn skipped(expected: &str, actual: &str, tolerance: &Tolerance) -> (usize, usize) {
        let [x, y] = [expected, actual].map(|token| format!(" {token} {}", "x".repeat(WINDOW)));
        skip(CompareMode::Lines, tolerance, x.as_bytes(), y.as_bytes())
    }

    #[test]
    fn usual_numbers_are_skipped() {
        let tolerance = Tolerance::of(1e-6);
        assert_eq!(
            skipped("-0.333333", "-0.3333333333333333", &tolerance),
            (10, 20)
        );
        assert_eq!(
            skipped("123456789012.5", "123456789013", &tolerance),
            (15, 13)
        );
        assert_eq!(skipped("1.5", "1.5e3", &tolerance), (0, 0));
    }

    proptest! {
        #![proptest_config(seeded(20_000))]

        #[test]
        fn only_what_the_exact_comparison_accepts_is_skipped(
            start in "-?[09]{0,17}[0-9]?\\.?[019]{0,18}",
            ends in ["[0-9]{0,8}[.e:/-]?", "[0-9]{0,8}"],
            exponents in [-20..2, -20..2],
            integers_exact: bool,
        ) {
            let [absolute, relative] = exponents.map(|own| 10_f64.powi(own));
            let tolerance = Tolerance { absolute, relative, integers_exact };
            let [x, y] = ends.map(|end| format!("{start}{end}"));
            let lengths = skipped(&x, &y, &tolerance);
            if lengths != (0, 0) {
                prop_assert_eq!(lengths, (x.len() + 1, y.len() + 1));
                prop_assert!(Number::parse(x.as_bytes()).admits(&Number::parse(y.as_bytes()), &tolerance));
            }
        }
    }
}
