//! The comparison modes that ignore order. Each output is reduced to a hash of the multiset of its
//! items (lines, tokens or characters), so that neither has to be stored or sorted.

use std::hash::{BuildHasher, Hasher, RandomState};
use std::io;

use super::bytes::{is_blank, is_space, token_length};
use super::mismatch::Mismatch;
use super::stream::Stream;
use crate::model::{CompareMode, Comparison};

#[derive(Default, PartialEq)]
struct MultisetHash {
    items: u64,
    /// The sum of the items' hashes. The hash key is random, so no output can be made to collide.
    sum: u128,
}

pub fn compare(
    comparison: &Comparison,
    mut expected: Stream,
    mut actual: Stream,
) -> io::Result<Option<Mismatch>> {
    let (expected_start, actual_start) = (expected.location()?, actual.location()?);
    let key = RandomState::new();
    let hash = |stream: &mut Stream| match comparison.mode {
        CompareMode::CharactersInAnyOrder => hash_bytes(stream, comparison, &key),
        _ => hash_lines_or_tokens(stream, comparison, &key),
    };
    let (expected, actual) = (hash(&mut expected)?, hash(&mut actual)?);
    if expected == actual {
        return Ok(None);
    }
    let item = match comparison.mode {
        CompareMode::CharactersInAnyOrder => "character",
        CompareMode::LinesInAnyOrder => "line",
        _ => "token",
    };
    let message = match (expected.items, actual.items) {
        (x, y) if x == y => format!("the {item}s are not the expected ones, in any order"),
        (1, got) => format!("expected 1 {item}, got {got}"),
        (wanted, got) => format!("expected {wanted} {item}s, got {got}"),
    };
    Ok(Some(Mismatch {
        message,
        difference: None,
        expected: expected_start,
        actual: actual_start,
    }))
}

/// A line is hashed as its tokens joined by single spaces. Empty lines do not count.
fn hash_lines_or_tokens(
    stream: &mut Stream,
    comparison: &Comparison,
    key: &RandomState,
) -> io::Result<MultisetHash> {
    let mut hash = MultisetHash::default();
    loop {
        stream.skip_while(is_space)?;
        if stream.peek()?.is_none() {
            return Ok(hash);
        }
        let mut hasher = key.build_hasher();
        loop {
            hash_token(stream, comparison, &mut hasher)?;
            stream.skip_while(is_blank)?;
            if comparison.mode == CompareMode::TokensInAnyOrder
                || stream.peek()?.is_none_or(is_space)
            {
                break;
            }
            hasher.write_u8(b' ');
        }
        hash.items += 1;
        hash.sum += u128::from(hasher.finish());
    }
}

fn hash_token(
    stream: &mut Stream,
    comparison: &Comparison,
    hasher: &mut impl Hasher,
) -> io::Result<()> {
    while let length @ 1.. = token_length(stream.fill(1)?) {
        let piece = &stream.buffered()[..length];
        if comparison.ignore_case {
            for byte in piece {
                hasher.write_u8(byte.to_ascii_lowercase());
            }
        } else {
            hasher.write(piece);
        }
        stream.consume(length);
    }
    Ok(())
}

/// Every byte but white space is an item.
fn hash_bytes(
    stream: &mut Stream,
    comparison: &Comparison,
    key: &RandomState,
) -> io::Result<MultisetHash> {
    let mut counts = [0_u64; 256];
    while let length @ 1.. = stream.fill(1)?.len() {
        for &byte in stream.buffered() {
            counts[usize::from(byte)] += 1;
        }
        stream.consume(length);
    }
    let mut hash = MultisetHash::default();
    for (mut byte, count) in (0..=u8::MAX).zip(counts) {
        if comparison.ignore_case {
            byte.make_ascii_lowercase();
        }
        if count > 0 && !is_space(byte) {
            hash.items += count;
            hash.sum += u128::from(count) * u128::from(key.hash_one(byte));
        }
    }
    Ok(hash)
}
