//! Decimal numbers of any length, read in pieces and subtracted in decimal, free of binary rounding.

use super::bytes::span;
use crate::model::Tolerance;

const HALF_DIGITS: usize = 18;
/// Significant digits that count in a difference; a double has 17.
const DIGITS: usize = 2 * HALF_DIGITS;
const MAX_EXPONENT: i64 = 10_i64.pow(17);
/// The tolerance is a binary number, and may lie just below what the setter wrote.
const SLACK: f64 = 1.0 + 1e-13;

const POWERS: [i128; DIGITS + 1] = {
    let mut powers = [1; DIGITS + 1];
    let mut at = 1;
    while at <= DIGITS {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};

/// The part of `-12.5e+3` that was read last.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Nothing,
    Sign,
    Whole,
    BarePoint,
    Fraction,
    E,
    ExponentSign,
    Exponent,
    Spoilt,
}

/// A token, which may turn out not to be a number.
#[derive(Default)]
pub struct Number {
    part: Part,
    negative: bool,
    /// The first significant digits, and the ones after those.
    halves: [u64; 2],
    digits: usize,
    /// The power of ten of the last digit kept, the exponent aside.
    shift: i64,
    exponent: i64,
    negative_exponent: bool,
    /// The digits of an integer that are not kept.
    overflow: Option<Box<blake3::Hasher>>,
}

/// Two numbers, counted in units of `10^scale`.
struct Aligned {
    expected: f64,
    difference: f64,
    scale: i64,
}

impl Number {
    #[inline]
    pub fn of(token: &[u8]) -> Self {
        Self::of_plain(token).unwrap_or_else(|| {
            let mut number = Self::default();
            number.feed(token);
            number
        })
    }

    /// What `feed` makes of a short token such as `-12.5`, only quicker.
    #[inline]
    fn of_plain(token: &[u8]) -> Option<Self> {
        let unsigned = token.strip_prefix(b"-").unwrap_or(token);
        if unsigned.len() > HALF_DIGITS || !unsigned.first()?.is_ascii_digit() {
            return None;
        }
        let mut number = Self {
            part: Part::Whole,
            negative: unsigned.len() < token.len(),
            ..Self::default()
        };
        let mut value = 0;
        for (at, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => value = value * 10 + u64::from(byte - b'0'),
                b'.' if number.part == Part::Whole => {
                    (number.part, number.shift) =
                        (Part::Fraction, at as i64 + 1 - unsigned.len() as i64);
                }
                _ => return None,
            }
        }
        number.halves[0] = value;
        number.digits = value.checked_ilog10().map_or(0, |log| log as usize + 1);
        Some(number)
    }

    pub fn feed(&mut self, mut bytes: &[u8]) {
        while let Some(&byte) = bytes.first().filter(|_| !self.is_spoilt()) {
            let mut taken = 1;
            self.part = match (self.part, byte) {
                (Part::Nothing | Part::Sign | Part::Whole, b'0'..=b'9') => {
                    taken = self.take_digits(bytes, false);
                    Part::Whole
                }
                (Part::BarePoint | Part::Fraction, b'0'..=b'9') => {
                    taken = self.take_digits(bytes, true);
                    Part::Fraction
                }
                (Part::E | Part::ExponentSign | Part::Exponent, b'0'..=b'9') => {
                    self.exponent = (self.exponent * 10 + i64::from(byte - b'0')).min(MAX_EXPONENT);
                    Part::Exponent
                }
                (Part::Nothing, b'+' | b'-') => {
                    self.negative = byte == b'-';
                    Part::Sign
                }
                (Part::E, b'+' | b'-') => {
                    self.negative_exponent = byte == b'-';
                    Part::ExponentSign
                }
                (Part::Nothing | Part::Sign, b'.') => Part::BarePoint,
                (Part::Whole, b'.') => Part::Fraction,
                (Part::Whole | Part::Fraction, b'e' | b'E') => Part::E,
                _ => Part::Spoilt,
            };
            bytes = &bytes[taken..];
        }
    }

    /// Takes the leading digits of `bytes`, and says how many there were.
    #[inline]
    fn take_digits(&mut self, bytes: &[u8], in_fraction: bool) -> usize {
        let mut taken = if self.digits == 0 {
            span(bytes, |byte| byte == b'0')
        } else {
            0
        };
        while self.digits < DIGITS && bytes.get(taken).is_some_and(u8::is_ascii_digit) {
            let (half, room) = (
                self.digits / HALF_DIGITS,
                HALF_DIGITS - self.digits % HALF_DIGITS,
            );
            let digits = bytes[taken..]
                .iter()
                .take(room)
                .take_while(|byte| byte.is_ascii_digit());
            let add = |(value, count): (u64, usize), digit: &u8| {
                (value * 10 + u64::from(digit - b'0'), count + 1)
            };
            let (value, count) = digits.fold((self.halves[half], 0), add);
            self.halves[half] = value;
            self.digits += count;
            taken += count;
        }
        let lost = span(&bytes[taken..], |byte| byte.is_ascii_digit());
        if in_fraction {
            self.shift -= taken as i64;
        } else if lost > 0 {
            self.shift += lost as i64;
            self.overflow
                .get_or_insert_default()
                .update(&bytes[taken..taken + lost]);
        }
        taken + lost
    }

    /// Nothing that follows can make it a number.
    pub fn is_spoilt(&self) -> bool {
        self.part == Part::Spoilt
    }

    /// Whether `actual` is within the tolerance of this, the expected value.
    pub fn admits(&self, actual: &Self, tolerance: &Tolerance) -> bool {
        let Some(Aligned {
            expected,
            difference,
            scale,
        }) = self.align(actual)
        else {
            return false;
        };
        if tolerance.integers_exact && self.are_integers(actual) {
            let overflow = |number: &Self| number.overflow.as_ref().map(|digits| digits.finalize());
            return difference == 0.0 && overflow(self) == overflow(actual);
        }
        difference <= tolerance.relative * expected * SLACK
            || tolerance.absolute > 0.0
                && difference * power_of_ten(scale) <= tolerance.absolute * SLACK
    }

    /// Whether the two look like one value, rounded in different ways.
    pub fn is_rounding_of(&self, actual: &Self) -> bool {
        let Some(Aligned {
            expected,
            difference,
            scale,
        }) = self.align(actual)
        else {
            return false;
        };
        let coarser = if self.scale() > actual.scale() {
            self
        } else {
            actual
        };
        // With few digits, being off by one in the last is a wrong value and not a wrong rounding.
        let last_digits = if coarser.digits >= 3 { 1.0 } else { 0.5 };
        let unit = power_of_ten(coarser.scale() - scale);
        !self.are_integers(actual)
            && (difference <= last_digits * unit * SLACK || difference <= 1e-6 * expected)
    }

    fn are_integers(&self, other: &Self) -> bool {
        self.part == Part::Whole && other.part == Part::Whole
    }

    fn scale(&self) -> i64 {
        self.shift
            + if self.negative_exponent {
                -self.exponent
            } else {
                self.exponent
            }
    }

    fn align(&self, actual: &Self) -> Option<Aligned> {
        let is_number =
            |number: &Self| matches!(number.part, Part::Whole | Part::Fraction | Part::Exponent);
        if !is_number(self) || !is_number(actual) {
            return None;
        }
        let top = |number: &Self| {
            if number.digits == 0 {
                i64::MIN / 2
            } else {
                number.scale() + number.digits as i64
            }
        };
        let scale = self
            .scale()
            .min(actual.scale())
            .max(top(self).max(top(actual)) - DIGITS as i64);
        let (expected, actual) = (self.in_units(scale), actual.in_units(scale));
        Some(Aligned {
            expected: magnitude(expected),
            difference: magnitude(expected - actual),
            scale,
        })
    }

    fn in_units(&self, scale: i64) -> i128 {
        let [high, low] = self.halves.map(i128::from);
        let digits = high * POWERS[self.digits.saturating_sub(HALF_DIGITS)] + low;
        let power = POWERS[self.scale().abs_diff(scale).min(DIGITS as u64) as usize];
        let units = if self.scale() >= scale {
            digits * power
        } else {
            digits / power
        };
        if self.negative { -units } else { units }
    }
}

fn magnitude(units: i128) -> f64 {
    // Converting 128 bits is a library call.
    i64::try_from(units)
        .map_or_else(|_| wide_to_float(units), |units| units as f64)
        .abs()
}

#[cold]
#[inline(never)]
fn wide_to_float(units: i128) -> f64 {
    units as f64
}

fn power_of_ten(exponent: i64) -> f64 {
    10_f64.powi(exponent.clamp(-400, 400) as i32)
}
