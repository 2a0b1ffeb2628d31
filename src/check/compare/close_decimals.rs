//! Skips plain decimal numbers that are certainly within the tolerance.
//!
//! Two numbers that start with enough equal digits are close without being read. Of any others, it
//! reads eight digits at a time into a double, and allows for all the error that this can make.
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

/// How many bytes at the start of two windows are compared at once.
const COMPARED_BYTES: usize = 16;

type Window = [u8; WINDOW];

struct Decimal {
    value: f64,
    has_point: bool,
    /// Its end in the window.
    end: usize,
}

pub struct CloseDecimals<'a> {
    mode: CompareMode,
    tolerance: &'a Tolerance,
    /// How many equal digits after the point make two numbers close, by the number of equal digits
    /// before it. A lone 0 counts as none.
    needed_places: [usize; 9],
}

impl<'a> CloseDecimals<'a> {
    pub fn new(mode: CompareMode, tolerance: &'a Tolerance) -> Self {
        let needed_places = std::array::from_fn(|whole_digits| {
            let above = 10_f64.powi(whole_digits as i32);
            let least = if whole_digits == 0 { 0.0 } else { above / 10.0 };
            let error = ERROR * (1.0 + 2.0 * above);
            let allowed = tolerance.absolute.max(tolerance.relative * (least - error));
            let is_enough = |&places: &usize| 10_f64.powi(-(places as i32)) + error < allowed;
            (1..COMPARED_BYTES)
                .find(is_enough)
                .unwrap_or(COMPARED_BYTES)
        });
        Self {
            mode,
            tolerance,
            needed_places,
        }
    }

    /// Returns how many bytes to skip of each text. Both must start at the end of a token, or at the
    /// start of the output, and the skipped parts end at the end of one.
    pub fn skip(&self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let (mut left, mut right) = (0, 0);
        while let (Some(x), Some(y)) = (
            expected[left..].first_chunk(),
            actual[right..].first_chunk(),
        ) && let Some(ends) = self
            .ends_if_alike(x, y)
            .or_else(|| self.ends_if_close(x, y))
        {
            left += ends.0;
            right += ends.1;
        }
        (left, right)
    }

    /// The ends of two numbers that follow one equal byte of white space, and start alike.
    #[inline(always)]
    fn ends_if_alike(&self, x: &Window, y: &Window) -> Option<(usize, usize)> {
        let first = 1 + usize::from(x[1] == b'-');
        let whole_digits = digit_count(x, first)?;
        let fraction = first + whole_digits + 1;
        let significant = whole_digits.checked_sub(usize::from(x[first] == b'0'))?;
        let needed_end = fraction + self.needed_places[significant];
        let start = |window: &Window| window.first_chunk().copied().map(u128::from_le_bytes);
        let equal_bytes = (start(x)? ^ start(y)?).trailing_zeros() as usize / 8;
        let is_plain = whole_digits == 1 || (whole_digits > 1 && x[first] != b'0');
        if !(is_space(x[0]) && is_plain && x[fraction - 1] == b'.' && equal_bytes >= needed_end) {
            return None;
        }
        let ends = (token_end(x, fraction)?, token_end(y, fraction)?);
        (ends.0 >= needed_end).then_some(ends)
    }

    #[inline(always)]
    fn ends_if_close(&self, x: &Window, y: &Window) -> Option<(usize, usize)> {
        let (x_start, y_start) = skip_gaps(self.mode, x, y)?;
        let (x, y) = (parse(x, x_start)?, parse(y, y_start)?);
        is_close(&x, &y, self.tolerance).then_some((x.end, y.end))
    }
}

/// How many of the eight bytes from `start` on are digits, up to the first that is none.
#[inline(always)]
fn digit_count(window: &Window, start: usize) -> Option<usize> {
    Some(leading_digits(u64::from_le_bytes(*window.get(start..)?.first_chunk()?)).1)
}

/// The end of a token, if it has only digits from `start` on, and at most 24 of them.
#[inline(always)]
fn token_end(window: &Window, start: usize) -> Option<usize> {
    let mut end = start;
    for _ in 0..3 {
        let count = digit_count(window, end)?;
        end += count;
        if count < 8 {
            break;
        }
    }
    is_space(*window.get(end)?).then_some(end)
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
        CloseDecimals::new(CompareMode::Lines, tolerance).skip(x.as_bytes(), y.as_bytes())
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
            start in "-?[09]{0,17}[0-9]?\\.?[019]{0,18}|-?[019]{1,3}\\.[09]{0,7}",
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
