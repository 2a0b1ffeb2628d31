//! The fast paths: moves both streams past what is surely alike, always to the end of a token.

use super::bytes::{common_prefix, last_token_end};
use super::squeeze::{Kernel, MAX_INPUT, Squeezed};
use super::stream::Stream;
use crate::model::{CompareMode, Comparison};

/// With less at hand than this, going token by token is quicker than squeezing.
const MIN_INPUT: usize = 256;
const MAX_PAUSE: u32 = 255;

pub struct Skipper<'a> {
    rules: &'a Comparison,
    squeezed: Option<Box<[Squeezed; 2]>>,
    /// Tokens to let by before squeezing again. It grows while squeezing gains little, as among inexact numbers.
    pause: u32,
    waited: u32,
}

impl<'a> Skipper<'a> {
    pub fn new(rules: &'a Comparison) -> Self {
        Self {
            rules,
            squeezed: None,
            pause: 0,
            waited: 0,
        }
    }

    pub fn skip(&mut self, expected: &mut Stream, actual: &mut Stream) {
        let equal = common_prefix(expected.window(), actual.window());
        let sure = last_token_end(&expected.window()[..equal]);
        let ahead = expected.window().len().min(actual.window().len()) - equal;
        expected.advance(sure);
        actual.advance(sure);
        if self.waited < self.pause {
            self.waited += 1;
        } else if ahead >= MIN_INPUT
            && (self.rules.mode != CompareMode::Exact || self.rules.ignore_case)
        {
            self.waited = 0;
            self.pause = (2 * self.pause + 1).min(MAX_PAUSE);
            while self.skip_squeezed(expected, actual) >= MAX_INPUT / 2 {
                self.pause = 0;
            }
        }
    }

    /// Returns how far the faster stream moved.
    fn skip_squeezed(&mut self, expected: &mut Stream, actual: &mut Stream) -> usize {
        let [left, right] = &mut **self
            .squeezed
            .get_or_insert_with(|| Box::new([Squeezed::EMPTY; 2]));
        let kernel = Kernel::best();
        let (x, y) = (
            left.load(expected.window(), self.rules, kernel),
            right.load(actual.window(), self.rules, kernel),
        );
        let sure = last_token_end(&x[..common_prefix(x, y)]);
        let lengths = (left.source_length(sure), right.source_length(sure));
        expected.advance(lengths.0);
        actual.advance(lengths.1);
        lengths.0.max(lengths.1)
    }
}
