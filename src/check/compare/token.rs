//! Compares the two tokens at which a pair of streams stands, however long they are.

use std::io;

use super::Mismatch;
use super::bytes::{common_prefix, is_space, token_length, whole_letters};
use super::number::Number;
use super::ordered::Pair;
use super::stream::Stream;

const MAX_LETTER: usize = 4;

impl Pair<'_> {
    pub fn pass_token(&mut self) -> io::Result<Option<Mismatch>> {
        if self.pass_whole_token() {
            Ok(None)
        } else {
            self.pass_token_in_pieces()
        }
    }

    /// The usual case: both tokens lie within their windows, and are alike.
    fn pass_whole_token(&mut self) -> bool {
        let (Some(expected), Some(actual)) =
            (whole_token(&self.expected), whole_token(&self.actual))
        else {
            return false;
        };
        let alike = expected == actual
            || self.rules.ignore_case && expected.eq_ignore_ascii_case(actual)
            || self
                .numbers
                .is_some_and(|alike| alike(&Number::of(expected), &Number::of(actual)));
        if alike {
            let lengths = (expected.len(), actual.len());
            self.expected.advance(lengths.0);
            self.actual.advance(lengths.1);
        }
        alike
    }

    fn pass_token_in_pieces(&mut self) -> io::Result<Option<Mismatch>> {
        let (mut expected_number, mut actual_number) = (Number::default(), Number::default());
        while let (expected @ 1.., actual) = self.alike_piece()? {
            if self.numbers.is_some() {
                expected_number.feed(&self.expected.window()[..expected]);
                actual_number.feed(&self.actual.window()[..actual]);
            }
            self.expected.advance(expected);
            self.actual.advance(actual);
        }
        if self.expected.peek()?.is_none_or(is_space) && self.actual.peek()?.is_none_or(is_space) {
            return Ok(None);
        }
        let (expected, actual) = (self.expected.spot()?, self.actual.spot()?);
        if let Some(alike) = self.numbers {
            finish_number(&mut self.expected, &mut expected_number)?;
            finish_number(&mut self.actual, &mut actual_number)?;
            if alike(&expected_number, &actual_number) {
                return Ok(None);
            }
        }
        Ok(Some(Mismatch::in_token(expected, actual)))
    }

    /// The lengths of the next parts of the two tokens that read the same; zeros if there are none.
    fn alike_piece(&mut self) -> io::Result<(usize, usize)> {
        let (expected, actual) = (
            self.expected.fill(MAX_LETTER)?,
            self.actual.fill(MAX_LETTER)?,
        );
        let equal = if self.rules.ignore_case {
            expected
                .iter()
                .zip(actual)
                .take_while(|&(x, y)| x.eq_ignore_ascii_case(y) && !is_space(*x))
                .count()
        } else {
            token_length(&expected[..common_prefix(expected, actual)])
        };
        if let whole @ 1.. = whole_letters(&expected[..equal]).len() {
            return Ok((whole, whole));
        }
        let folds = self.rules.ignore_case && !self.rules.ascii_case_only;
        Ok(match (first_letter(expected), first_letter(actual)) {
            (Some(x), Some(y)) if folds && !x.is_whitespace() && fold(x) == fold(y) => {
                (x.len_utf8(), y.len_utf8())
            }
            (None, None) => (equal, equal),
            _ => (0, 0),
        })
    }
}

fn whole_token<'a>(stream: &'a Stream) -> Option<&'a [u8]> {
    let window = stream.window();
    let length = token_length(window);
    (length < window.len()).then(|| &window[..length])
}

fn finish_number(stream: &mut Stream, number: &mut Number) -> io::Result<()> {
    while !number.is_spoilt()
        && let length @ 1.. = token_length(stream.fill(1)?)
    {
        number.feed(&stream.window()[..length]);
        stream.advance(length);
    }
    Ok(())
}

fn first_letter(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(MAX_LETTER)]
        .utf8_chunks()
        .next()?
        .valid()
        .chars()
        .next()
}

/// One letter for each of its cases. Going through the capital joins `ς` with `σ`, but must not join `ı` with `i`.
fn fold(letter: char) -> char {
    fn only(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if letters.len() == 1 {
            letters.next()
        } else {
            None
        }
    }
    let capital = only(letter.to_uppercase())
        .filter(|_| letter != 'ı')
        .unwrap_or(letter);
    only(capital.to_lowercase()).unwrap_or(capital)
}
