//! Speeds up the comparison by skipping the part of both outputs that certainly matches.
//!
//! It skips bytes that are equal, then numbers that are close, and then bytes whose canonical forms
//! are equal. It always stops at the end of a token, where the token-by-token comparison can take over.

use super::bytes::{common_prefix_length, last_token_end};
use super::canonical::{Canonicalizer, MAX_INPUT};
use super::close_decimals::CloseDecimals;
use super::simd::Kernel;
use super::stream::Stream;
use crate::model::{CompareMode, Comparison};

/// With fewer bytes buffered than this, comparing tokens is quicker than canonicalizing.
const MIN_INPUT: usize = 256;
/// Maximum number of tokens between two attempts to canonicalize.
const MAX_BACKOFF: u32 = 255;

pub struct FastPath<'a> {
    comparison: &'a Comparison,
    close_decimals: Option<CloseDecimals<'a>>,
    /// One for each stream. They are large, so they are allocated only when first needed.
    canonicalizers: Option<Box<[Canonicalizer; 2]>>,
    /// How many tokens must pass before the next attempt to canonicalize. It doubles while the
    /// attempts skip little, as they do among numbers that match only within a tolerance.
    backoff: u32,
    tokens_waited: u32,
}

impl<'a> FastPath<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        let tolerance = comparison.tolerance.as_ref();
        Self {
            comparison,
            close_decimals: tolerance.map(|own| CloseDecimals::new(comparison.mode, own)),
            canonicalizers: None,
            backoff: 0,
            tokens_waited: 0,
        }
    }

    /// Consumes matching tokens from what the streams have buffered.
    pub fn skip_matching(&mut self, expected: &mut Stream, actual: &mut Stream) {
        let equal = common_prefix_length(expected.buffered(), actual.buffered());
        let matched = last_token_end(&expected.buffered()[..equal]);
        let remaining = expected.buffered().len().min(actual.buffered().len()) - equal;
        expected.consume(matched);
        actual.consume(matched);

        if let Some(close_decimals) = &self.close_decimals {
            let lengths = close_decimals.skip(expected.buffered(), actual.buffered());
            expected.consume(lengths.0);
            actual.consume(lengths.1);
        }
        let is_byte_exact =
            self.comparison.mode == CompareMode::Exact && !self.comparison.ignore_case;
        if self.tokens_waited < self.backoff {
            self.tokens_waited += 1;
        } else if remaining >= MIN_INPUT && !is_byte_exact {
            self.tokens_waited = 0;
            self.backoff = (2 * self.backoff + 1).min(MAX_BACKOFF);
            while self.skip_canonically_equal(expected, actual) >= MAX_INPUT / 2 {
                self.backoff = 0;
            }
        }
    }

    /// Returns the larger of the numbers of bytes consumed from the two streams.
    fn skip_canonically_equal(&mut self, expected: &mut Stream, actual: &mut Stream) -> usize {
        let allocate = || Box::new([Canonicalizer::EMPTY; 2]);
        let [left, right] = &mut **self.canonicalizers.get_or_insert_with(allocate);
        let kernel = Kernel::best();
        let x = left.canonicalize(expected.buffered(), self.comparison, kernel);
        let y = right.canonicalize(actual.buffered(), self.comparison, kernel);
        let matched = last_token_end(&x[..common_prefix_length(x, y)]);
        let expected_length = left.source_length(matched);
        let actual_length = right.source_length(matched);
        expected.consume(expected_length);
        actual.consume(actual_length);
        expected_length.max(actual_length)
    }
}
