//! Compares the next token of two streams, however long the tokens are.

use std::io;

use super::bytes::{common_prefix_length, is_space, token_length, trim_partial_char_end};
use super::mismatch::Mismatch;
use super::number::{Number, NumberRule};
use super::stream::Stream;
use crate::model::Comparison;

/// Maximum length in bytes of one UTF-8 character.
const MAX_CHAR_BYTES: usize = 4;

pub struct TokenComparator<'a> {
    pub comparison: &'a Comparison,
    /// Without a rule, numbers are compared as text.
    pub number_rule: Option<NumberRule<'a>>,
}

impl TokenComparator<'_> {
    /// Consumes the next token of each stream, or returns where the two differ.
    #[inline]
    pub fn compare(
        &self,
        expected: &mut Stream,
        actual: &mut Stream,
    ) -> io::Result<Option<Mismatch>> {
        // Usually both tokens are wholly in the buffers, and match.
        if let (Some(x), Some(y)) = (buffered_token(expected), buffered_token(actual))
            && self.tokens_match(x, y)
        {
            let (expected_length, actual_length) = (x.len(), y.len());
            expected.consume(expected_length);
            actual.consume(actual_length);
            return Ok(None);
        }
        self.compare_in_pieces(expected, actual)
    }

    /// A quick test that folds only ASCII letters, so `false` is not yet a verdict.
    #[inline]
    fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        let numbers_match =
            |rule: NumberRule| rule(&Number::parse(expected), &Number::parse(actual));
        expected == actual
            || self.comparison.ignore_case && expected.eq_ignore_ascii_case(actual)
            || self.number_rule.is_some_and(numbers_match)
    }

    /// Compares tokens of any length as text, parsing them as numbers along the way.
    fn compare_in_pieces(
        &self,
        expected: &mut Stream,
        actual: &mut Stream,
    ) -> io::Result<Option<Mismatch>> {
        let (mut expected_number, mut actual_number) = (Number::default(), Number::default());
        while let (expected_length @ 1.., actual_length) =
            self.matching_prefix(expected.fill(MAX_CHAR_BYTES)?, actual.fill(MAX_CHAR_BYTES)?)
        {
            if self.number_rule.is_some() {
                expected_number.feed(&expected.buffered()[..expected_length]);
                actual_number.feed(&actual.buffered()[..actual_length]);
            }
            expected.consume(expected_length);
            actual.consume(actual_length);
        }
        if expected.peek()?.is_none_or(is_space) && actual.peek()?.is_none_or(is_space) {
            return Ok(None);
        }
        let (expected_location, actual_location) = (expected.location()?, actual.location()?);
        if let Some(rule) = self.number_rule {
            finish_number(expected, &mut expected_number)?;
            finish_number(actual, &mut actual_number)?;
            if rule(&expected_number, &actual_number) {
                return Ok(None);
            }
        }
        Ok(Some(Mismatch::in_token(expected_location, actual_location)))
    }

    /// Returns the lengths of a prefix of each token such that the two match as text, or zeros.
    /// The lengths differ where a letter's upper and lower case differ in length.
    fn matching_prefix(&self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let equal = if self.comparison.ignore_case {
            let matches = |&(x, y): &(&u8, &u8)| x.eq_ignore_ascii_case(y) && !is_space(*x);
            expected.iter().zip(actual).take_while(matches).count()
        } else {
            token_length(&expected[..common_prefix_length(expected, actual)])
        };
        let complete = trim_partial_char_end(&expected[..equal]).len();
        if complete > 0 {
            return (complete, complete);
        }
        let folds_case = self.comparison.ignore_case && !self.comparison.ascii_case_only;
        match (first_char(expected), first_char(actual)) {
            (Some(x), Some(y)) if folds_case && !x.is_whitespace() && fold(x) == fold(y) => {
                (x.len_utf8(), y.len_utf8())
            }
            // Bytes that are not UTF-8 match if they are equal.
            (None, None) => (equal, equal),
            _ => (0, 0),
        }
    }
}

/// Returns the next token, if its end is already in the buffer.
fn buffered_token<'a>(stream: &'a Stream) -> Option<&'a [u8]> {
    let buffered = stream.buffered();
    let length = token_length(buffered);
    (length < buffered.len()).then(|| &buffered[..length])
}

/// Feeds the rest of the current token to `number`, stopping early if it cannot be a number.
fn finish_number(stream: &mut Stream, number: &mut Number) -> io::Result<()> {
    while !number.is_invalid()
        && let length @ 1.. = token_length(stream.fill(1)?)
    {
        number.feed(&stream.buffered()[..length]);
        stream.consume(length);
    }
    Ok(())
}

fn first_char(bytes: &[u8]) -> Option<char> {
    let head = &bytes[..bytes.len().min(MAX_CHAR_BYTES)];
    head.utf8_chunks().next()?.valid().chars().next()
}

/// Maps all the cases of a letter to one character. Going through the upper case makes `ς` match
/// `σ`, but it must not make the Turkish `ı` match `i`.
pub fn fold(c: char) -> char {
    if c == 'ı' {
        return c;
    }
    let upper = single(c.to_uppercase()).unwrap_or(c);
    single(upper.to_lowercase()).unwrap_or(upper)
}

/// Returns the result of a case mapping, unless it is several characters, as `SS` is for `ß`.
fn single(mut chars: impl Iterator<Item = char>) -> Option<char> {
    let first = chars.next()?;
    chars.next().is_none().then_some(first)
}
