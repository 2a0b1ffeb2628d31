//! The layouts in which order matters: a gap, a token, a gap, until both streams end.

use std::io;

use super::bytes::{is_blank, is_space};
use super::skip::Skipper;
use super::stream::Stream;
use super::{Mismatch, NumberRule};
use crate::model::{CompareMode, Comparison};

pub struct Pair<'a> {
    pub rules: &'a Comparison,
    pub numbers: Option<NumberRule<'a>>,
    pub expected: Stream<'a>,
    pub actual: Stream<'a>,
}

/// What a gap of white space led to.
enum Gap {
    Tokens,
    End,
    Unlike,
}

impl Pair<'_> {
    pub fn compare(mut self) -> io::Result<Option<Mismatch>> {
        let mut skipper = Skipper::new(self.rules);
        if self.rules.mode == CompareMode::TokensByFilledLine {
            self.skip_space()?;
        }
        loop {
            skipper.skip(&mut self.expected, &mut self.actual);
            match self.pass_gap()? {
                Gap::Tokens => {}
                Gap::End => return Ok(None),
                Gap::Unlike => {
                    return Ok(Some(Mismatch::in_gap(
                        self.rules.mode,
                        self.expected.spot()?,
                        self.actual.spot()?,
                    )));
                }
            }
            if let Some(mismatch) = self.pass_token()? {
                return Ok(Some(mismatch));
            }
        }
    }

    fn pass_gap(&mut self) -> io::Result<Gap> {
        match self.rules.mode {
            CompareMode::Tokens => self.skip_space()?,
            CompareMode::Exact => self.skip_equal(is_space)?,
            _ => return self.pass_line_breaks(),
        }
        Ok(match (self.expected.peek()?, self.actual.peek()?) {
            (None, None) => Gap::End,
            (Some(x), Some(y)) if !is_space(x) && !is_space(y) => Gap::Tokens,
            _ => Gap::Unlike,
        })
    }

    fn pass_line_breaks(&mut self) -> io::Result<Gap> {
        let mode = self.rules.mode;
        loop {
            self.skip_equal(is_blank)?;
            let uneven = self.expected.skip_while(is_blank)? | self.actual.skip_while(is_blank)?;
            match (self.expected.peek()?, self.actual.peek()?) {
                (Some(b'\n'), Some(b'\n')) if mode == CompareMode::TokensByFilledLine => {
                    self.skip_space()?
                }
                (Some(b'\n'), Some(b'\n')) => self.skip_equal(is_space)?,
                (None, _) | (_, None) => {
                    self.skip_space()?;
                    let ended = self.expected.peek()?.is_none() && self.actual.peek()?.is_none();
                    return Ok(if ended { Gap::End } else { Gap::Unlike });
                }
                (Some(b'\n'), _) | (_, Some(b'\n')) => return Ok(Gap::Unlike),
                _ if uneven && mode == CompareMode::Lines => return Ok(Gap::Unlike),
                _ => return Ok(Gap::Tokens),
            }
        }
    }

    fn skip_space(&mut self) -> io::Result<()> {
        self.expected.skip_while(is_space)?;
        self.actual.skip_while(is_space).map(drop)
    }

    fn skip_equal(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let both = self.expected.fill(1)?.iter().zip(self.actual.fill(1)?);
            let count = both.take_while(|&(&x, &y)| x == y && wanted(x)).count();
            if count == 0 {
                return Ok(());
            }
            self.expected.advance(count);
            self.actual.advance(count);
        }
    }
}
