//! Parses decimal numbers of any length, piece by piece, and compares them within a tolerance.
//!
//! They are subtracted in decimal, so binary rounding cannot push a difference over the tolerance.

use super::bytes::count_while;
use crate::model::Tolerance;

/// Decides whether an expected number (the first argument) matches an actual one.
pub type NumberRule<'a> = &'a dyn Fn(&Number, &Number) -> bool;

/// Decimal digits that are stored in one `u64`.
const LIMB_DIGITS: usize = 18;
/// Significant digits that count in a difference. A double has only 17.
const MAX_DIGITS: usize = 2 * LIMB_DIGITS;
/// Larger exponents are clamped to this, so that arithmetic on them cannot overflow.
const MAX_EXPONENT: i64 = 10_i64.pow(17);
/// Widens a tolerance, which is a binary number and may lie just below what the setter wrote.
const TOLERANCE_MARGIN: f64 = 1.0 + 1e-13;

const POWERS_OF_TEN: [i128; MAX_DIGITS + 1] = {
    let mut powers = [1; MAX_DIGITS + 1];
    let mut exponent = 1;
    while exponent <= MAX_DIGITS {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// The part of a number such as `-12.5e+3` that was read last.
#[derive(Clone, Copy, Default, PartialEq)]
enum ParseState {
    #[default]
    Start,
    Sign,
    Integer,
    /// A point with no digit before it, as in `.5`.
    LeadingPoint,
    Fraction,
    ExponentMarker,
    ExponentSign,
    Exponent,
    Invalid,
}

/// A token that is being parsed as a number, and may turn out not to be one.
#[derive(Default)]
pub struct Number {
    state: ParseState,
    negative: bool,
    /// The first [`LIMB_DIGITS`] significant digits, and then the next ones.
    limbs: [u64; 2],
    /// How many significant digits `limbs` holds.
    digits: usize,
    /// The power of ten of the last digit in `limbs`, not counting the exponent.
    shift: i64,
    exponent: i64,
    negative_exponent: bool,
    /// A hash of the integer digits that do not fit in `limbs`, for comparing integers exactly.
    excess_digits: Option<Box<blake3::Hasher>>,
}

/// The magnitudes of an expected number and of its difference from an actual one, both in units of
/// `10^scale`.
struct Aligned {
    expected: f64,
    difference: f64,
    scale: i64,
}

impl Number {
    #[inline]
    pub fn parse(token: &[u8]) -> Self {
        Self::parse_short(token).unwrap_or_else(|| {
            let mut number = Self::default();
            number.feed(token);
            number
        })
    }

    /// A quicker equivalent of [`Self::feed`] for a short token with no exponent, such as `-12.5`.
    #[inline]
    fn parse_short(token: &[u8]) -> Option<Self> {
        let unsigned = token.strip_prefix(b"-").unwrap_or(token);
        if unsigned.len() > LIMB_DIGITS || !unsigned.first()?.is_ascii_digit() {
            return None;
        }
        let mut number = Self {
            state: ParseState::Integer,
            negative: unsigned.len() < token.len(),
            ..Self::default()
        };
        let mut value = 0;
        for (index, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => value = value * 10 + u64::from(byte - b'0'),
                b'.' if number.state == ParseState::Integer => {
                    number.state = ParseState::Fraction;
                    number.shift = index as i64 + 1 - unsigned.len() as i64;
                }
                _ => return None,
            }
        }
        number.limbs[0] = value;
        number.digits = value.checked_ilog10().map_or(0, |log| log as usize + 1);
        Some(number)
    }

    /// Parses the next piece of the token.
    pub fn feed(&mut self, mut bytes: &[u8]) {
        use ParseState::*;
        while let Some(&byte) = bytes.first() {
            self.state = match (self.state, byte) {
                (Start | Sign | Integer, b'0'..=b'9') => Integer,
                (LeadingPoint | Fraction, b'0'..=b'9') | (Integer, b'.') => Fraction,
                (ExponentMarker | ExponentSign | Exponent, b'0'..=b'9') => Exponent,
                (Start, b'+' | b'-') => Sign,
                (ExponentMarker, b'+' | b'-') => ExponentSign,
                (Start | Sign, b'.') => LeadingPoint,
                (Integer | Fraction, b'e' | b'E') => ExponentMarker,
                _ => Invalid,
            };
            let mut consumed = 1;
            match self.state {
                Integer | Fraction if byte != b'.' => consumed = self.push_digits(bytes),
                Exponent => {
                    self.exponent = (self.exponent * 10 + i64::from(byte - b'0')).min(MAX_EXPONENT);
                }
                Sign => self.negative = byte == b'-',
                ExponentSign => self.negative_exponent = byte == b'-',
                Invalid => return,
                _ => {}
            }
            bytes = &bytes[consumed..];
        }
    }

    /// Appends the leading digits of `bytes` to the integer or fraction, and returns their number.
    #[inline]
    fn push_digits(&mut self, bytes: &[u8]) -> usize {
        let mut consumed = 0;
        if self.digits == 0 {
            consumed = count_while(bytes, |byte| byte == b'0');
        }
        while self.digits < MAX_DIGITS && bytes.get(consumed).is_some_and(u8::is_ascii_digit) {
            let limb = self.digits / LIMB_DIGITS;
            let room = LIMB_DIGITS - self.digits % LIMB_DIGITS;
            // Local variables stay in registers, which the fields would not.
            let (mut value, mut count) = (self.limbs[limb], 0);
            let fitting = bytes[consumed..].iter().take(room);
            for digit in fitting.take_while(|byte| byte.is_ascii_digit()) {
                value = value * 10 + u64::from(digit - b'0');
                count += 1;
            }
            self.limbs[limb] = value;
            self.digits += count;
            consumed += count;
        }
        let excess = count_while(&bytes[consumed..], |byte| byte.is_ascii_digit());
        if self.state == ParseState::Fraction {
            self.shift -= consumed as i64;
        } else if excess > 0 {
            self.shift += excess as i64;
            let hasher = self.excess_digits.get_or_insert_default();
            hasher.update(&bytes[consumed..consumed + excess]);
        }
        consumed + excess
    }

    /// Whether the token is not a number, whatever follows.
    pub fn is_invalid(&self) -> bool {
        self.state == ParseState::Invalid
    }

    /// Whether `actual` is within the tolerance of `self`, the expected value.
    pub fn admits(&self, actual: &Self, tolerance: &Tolerance) -> bool {
        let Some(aligned) = self.align(actual) else {
            return false;
        };
        let difference = aligned.difference;
        if tolerance.integers_exact && self.is_integer() && actual.is_integer() {
            let excess = |number: &Self| number.excess_digits.as_ref().map(|hash| hash.finalize());
            return difference == 0.0 && excess(self) == excess(actual);
        }
        difference <= tolerance.relative * aligned.expected * TOLERANCE_MARGIN
            || tolerance.absolute > 0.0
                && difference * power_of_ten(aligned.scale) <= tolerance.absolute * TOLERANCE_MARGIN
    }

    /// Whether the two numbers look like one value that was rounded in different ways.
    pub fn is_rounding_of(&self, actual: &Self) -> bool {
        let Some(aligned) = self.align(actual) else {
            return false;
        };
        let coarser = std::cmp::max_by_key(self, actual, |number| number.scale());
        let last_place = power_of_ten(coarser.scale() - aligned.scale);
        // With few digits, being off by one in the last is a wrong value and not a wrong rounding.
        let allowed_error = last_place * if coarser.digits >= 3 { 1.0 } else { 0.5 };
        let is_close = aligned.difference <= allowed_error * TOLERANCE_MARGIN
            || aligned.difference <= 1e-6 * aligned.expected;
        is_close && !(self.is_integer() && actual.is_integer())
    }

    fn is_integer(&self) -> bool {
        self.state == ParseState::Integer
    }

    /// Whether what has been fed so far is a whole, valid number.
    fn is_complete(&self) -> bool {
        use ParseState::{Exponent, Fraction, Integer};
        matches!(self.state, Integer | Fraction | Exponent)
    }

    /// Returns the power of ten of the last digit in `limbs`.
    fn scale(&self) -> i64 {
        if self.negative_exponent {
            return self.shift - self.exponent;
        }
        self.shift + self.exponent
    }

    /// Brings both numbers to the finest scale at which the larger has at most [`MAX_DIGITS`]
    /// digits. Returns `None` unless both tokens are numbers.
    fn align(&self, actual: &Self) -> Option<Aligned> {
        if !self.is_complete() || !actual.is_complete() {
            return None;
        }
        let order = |number: &Self| match number.digits {
            0 => i64::MIN / 2,
            digits => number.scale() + digits as i64,
        };
        let finest_allowed = order(self).max(order(actual)) - MAX_DIGITS as i64;
        let scale = self.scale().min(actual.scale()).max(finest_allowed);
        let expected = self.in_units(scale);
        Some(Aligned {
            expected: magnitude(expected),
            difference: magnitude(expected - actual.in_units(scale)),
            scale,
        })
    }

    /// Returns the value in units of `10^scale`, rounded toward zero.
    fn in_units(&self, scale: i64) -> i128 {
        let [high, low] = self.limbs.map(i128::from);
        let significand = high * POWERS_OF_TEN[self.digits.saturating_sub(LIMB_DIGITS)] + low;
        let power = POWERS_OF_TEN[self.scale().abs_diff(scale).min(MAX_DIGITS as u64) as usize];
        let units = if self.scale() >= scale {
            significand * power
        } else {
            significand / power
        };
        if self.negative { -units } else { units }
    }
}

fn magnitude(units: i128) -> f64 {
    // Converting 128 bits is a slow library call, so it is kept out of the usual path.
    i64::try_from(units).map_or_else(|_| wide_magnitude(units), |units| (units as f64).abs())
}

#[cold]
#[inline(never)]
fn wide_magnitude(units: i128) -> f64 {
    (units as f64).abs()
}

fn power_of_ten(exponent: i64) -> f64 {
    10_f64.powi(exponent.clamp(-400, 400) as i32)
}
