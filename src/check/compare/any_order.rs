//! The layouts in which order does not matter. Each side is summed up, and the sums are compared.

use std::hash::{BuildHasher, Hasher, RandomState};
use std::io;

use super::Mismatch;
use super::bytes::{is_blank, is_space, token_length};
use super::stream::Stream;
use crate::model::{CompareMode, Comparison};

#[derive(Default, PartialEq)]
struct Tally {
    items: u64,
    /// Of the items' hashes. Their key is drawn at random, so no output can be made to collide.
    sum: u128,
}

pub fn compare(
    rules: &Comparison,
    mut expected: Stream,
    mut actual: Stream,
) -> io::Result<Option<Mismatch>> {
    let starts = (expected.spot()?, actual.spot()?);
    let key = RandomState::new();
    let (tally, item): (fn(&mut Stream, &Comparison, &RandomState) -> _, _) = match rules.mode {
        CompareMode::CharactersInAnyOrder => (tally_bytes, "character"),
        CompareMode::LinesInAnyOrder => (tally_text, "line"),
        _ => (tally_text, "token"),
    };
    let (wanted, got) = (
        tally(&mut expected, rules, &key)?,
        tally(&mut actual, rules, &key)?,
    );
    if wanted == got {
        return Ok(None);
    }
    let message = if wanted.items == got.items {
        format!("the {item}s are not the expected ones, in any order")
    } else {
        format!(
            "expected {} {item}{}, got {}",
            wanted.items,
            if wanted.items == 1 { "" } else { "s" },
            got.items
        )
    };
    Ok(Some(Mismatch {
        message,
        difference: None,
        expected: starts.0,
        actual: starts.1,
    }))
}

fn tally_text(stream: &mut Stream, rules: &Comparison, key: &RandomState) -> io::Result<Tally> {
    let mut tally = Tally::default();
    loop {
        stream.skip_while(is_space)?;
        if stream.peek()?.is_none() {
            return Ok(tally);
        }
        let mut hasher = key.build_hasher();
        loop {
            while let length @ 1.. = token_length(stream.fill(1)?) {
                let piece = &stream.window()[..length];
                if rules.ignore_case {
                    piece
                        .iter()
                        .for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
                } else {
                    hasher.write(piece);
                }
                stream.advance(length);
            }
            stream.skip_while(is_blank)?;
            if rules.mode == CompareMode::TokensInAnyOrder || stream.peek()?.is_none_or(is_space) {
                break;
            }
            hasher.write_u8(b' ');
        }
        tally.items += 1;
        tally.sum += u128::from(hasher.finish());
    }
}

fn tally_bytes(stream: &mut Stream, rules: &Comparison, key: &RandomState) -> io::Result<Tally> {
    let mut counts = [0_u64; 256];
    while let length @ 1.. = stream.fill(1)?.len() {
        stream
            .window()
            .iter()
            .for_each(|&byte| counts[usize::from(byte)] += 1);
        stream.advance(length);
    }
    let mut tally = Tally::default();
    for (byte, count) in (0..=u8::MAX)
        .zip(counts)
        .filter(|&(byte, count)| count > 0 && !is_space(byte))
    {
        let folded = if rules.ignore_case {
            byte.to_ascii_lowercase()
        } else {
            byte
        };
        tally.items += count;
        tally.sum += u128::from(count) * u128::from(key.hash_one(folded));
    }
    Ok(tally)
}
