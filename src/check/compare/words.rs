//! Splits a text into words and numbers, and compares two texts by those alone.

use std::io;
use std::iter::from_fn;

use unicode_normalization::char::is_combining_mark;

use super::mismatch::{END_OF_OUTPUT, Mismatch, show};
use super::number::{Number, NumberRule};
use super::stream::Location;
use super::token::fold;
use crate::model::{CompareMode, Comparison, Tolerance};
use crate::results::Difference;

const MINUS_SIGN: char = '\u{2212}';
/// These may stand between a minus sign and its digits, as in `-$5`.
const CURRENCY_SIGNS: [char; 4] = ['$', '€', '£', '¥'];
/// The scripts from here on put no spaces between words, so each character counts as one.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

/// A run of letters, or a number with its sign, its decimal point and its exponent.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub start: usize,
    pub text: &'a str,
    pub is_number: bool,
}

impl Item<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_ideograph(&self) -> bool {
        self.text.starts_with(is_ideograph)
    }

    fn number_text(&self) -> String {
        self.text
            .replace(MINUS_SIGN, "-")
            .replace(CURRENCY_SIGNS, "")
    }
}

pub fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let mut position = 0;
    from_fn(move || {
        loop {
            let (before, rest) = text.split_at(position);
            let first = rest.chars().next()?;
            let number = number_length(before, rest);
            let length = match number {
                1.. => number,
                _ if is_ideograph(first) => first.len_utf8(),
                _ => rest
                    .find(|c| !is_letter(c) || is_ideograph(c))
                    .unwrap_or(rest.len()),
            };
            position += length.max(first.len_utf8());
            if length > 0 {
                return Some(Item {
                    start: before.len(),
                    text: &rest[..length],
                    is_number: number > 0,
                });
            }
        }
    })
}

pub fn has_number(text: &str) -> bool {
    items(text).any(|item| item.is_number)
}

/// A byte that was not UTF-8 is most likely a letter in another encoding.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c) || c == char::REPLACEMENT_CHARACTER
}

fn is_ideograph(c: char) -> bool {
    c >= FIRST_IDEOGRAPH && c.is_alphabetic()
}

/// The length of the number that `rest` starts with, or 0. After a letter or a digit, a hyphen is no
/// sign and a full stop starts no fraction, as in `2024-01-05` and `No.5`.
fn number_length(before: &str, rest: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_attached = before.ends_with(|c: char| c.is_alphanumeric() && !is_ideograph(c));
    let mut tail = rest;
    if !is_attached {
        let unsigned = tail.strip_prefix(['-', MINUS_SIGN]);
        tail = unsigned.map_or(tail, |own| own.strip_prefix(CURRENCY_SIGNS).unwrap_or(own));
    }
    let whole = digits(tail);
    tail = &tail[whole..];
    let fraction = tail.strip_prefix('.').map_or(0, digits);
    if whole == 0 && (fraction == 0 || is_attached || before.ends_with('.')) {
        return 0;
    }
    if fraction > 0 {
        tail = &tail[1 + fraction..];
    }
    if let Some(exponent) = tail.strip_prefix(['e', 'E']) {
        let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let after = &exponent[digits(exponent)..];
        if after.len() < exponent.len() && !after.starts_with(char::is_alphabetic) {
            tail = after;
        }
    }
    rest.len() - tail.len()
}

pub fn compare(
    comparison: &Comparison,
    number_rule: Option<NumberRule>,
    expected: &str,
    actual: &str,
) -> io::Result<Option<Mismatch>> {
    let only_numbers = comparison.mode == CompareMode::Numbers;
    let same_value = |x: &Number, y: &Number| x.admits(y, &Tolerance::of(0.0));
    let number_rule = number_rule.or(only_numbers.then_some(&same_value));
    let is_same = |x: Item, y: Item| {
        if !x.is_number || !y.is_number {
            return x.text.chars().map(fold).eq(y.text.chars().map(fold));
        }
        let [x, y] = [x, y].map(|item| item.number_text());
        let parse = |text: &String| Number::parse(text.as_bytes());
        x.eq_ignore_ascii_case(&y) || number_rule.is_some_and(|rule| rule(&parse(&x), &parse(&y)))
    };
    let [mut wanted, mut found] =
        [expected, actual].map(|text| items(text).filter(|item| item.is_number || !only_numbers));
    let mut position = 1;
    let (x, y) = loop {
        match (wanted.next(), found.next()) {
            (None, None) => return Ok(None),
            (Some(x), Some(y)) if is_same(x, y) => position += 1,
            different => break different,
        }
    };
    let locate = |text: &str, item: Option<Item>| {
        Location::within(text, item.map_or(text.trim_end().len(), |item| item.start))
    };
    let (expected, actual) = (locate(expected, x), locate(actual, y));
    let name = |item: Option<Item>| {
        item.map_or(END_OF_OUTPUT.into(), |own| show(b"", own.text.as_bytes()))
    };
    let difference = Difference {
        line: actual.line,
        expected: name(x),
        actual: name(y),
    };
    let noun = if only_numbers { "number" } else { "word" };
    let place = format!("the {} {noun}", ordinal(position));
    let own_noun = if x.is_some_and(|item| item.is_number) {
        "number"
    } else {
        "word"
    };
    let message = match (x, y) {
        (Some(_), Some(_)) => format!(
            "expected the {own_noun} {}, got {} as {place}",
            name(x),
            name(y)
        ),
        (Some(_), None) => format!(
            "expected {} as {place}, but the output has no more",
            name(x)
        ),
        (None, _) => format!("expected no more {noun}s, got {} as {place}", name(y)),
    };
    let mismatch = Mismatch::new(difference, expected, actual);
    Ok(Some(Mismatch {
        message,
        ..mismatch
    }))
}

fn ordinal(number: usize) -> String {
    let words = ["first", "second", "third", "fourth", "fifth"];
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    words
        .get(number - 1)
        .map_or(format!("{number}{suffix}"), |&word| word.into())
}
