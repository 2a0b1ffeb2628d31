//! Pairs up the stretches that two programs share, in any order, using each token once.

use super::fingerprint::{Fingerprint, GRAM};

/// Long stretches go first, so that a stock phrase cannot take a bite out of one.
const PASSES: [usize; 2] = [3 * GRAM, GRAM];
/// Bounds the work on a table that repeats one gram thousands of times.
const MAX_TRIES: usize = 16;

/// Equal stretches of tokens.
pub struct Tile {
    pub starts: [usize; 2],
    pub length: usize,
}

/// In the order of the first program.
pub fn tiles(left: &Fingerprint, right: &Fingerprint) -> Vec<Tile> {
    let mut used = [left, right].map(|print| vec![false; print.grams.len()]);
    let mut tiles = Vec::new();
    for shortest in PASSES {
        let (mut at, mut onward) = (0, 0);
        while at < left.grams.len() {
            let starts = left.grams[at]
                .filter(|_| !used[0][at])
                .into_iter()
                .flat_map(|gram| near(right, gram, onward));
            let tries = starts.map(|start| Tile {
                starts: [at, start],
                length: reach([left, right], &used, [at, start]),
            });
            match tries
                .max_by_key(|tile| tile.length)
                .filter(|tile| tile.length >= shortest)
            {
                None => at += 1,
                Some(tile) => {
                    for (used, start) in used.iter_mut().zip(tile.starts) {
                        used[start..start + tile.length].fill(true);
                    }
                    [at, onward] = tile.starts.map(|start| start + tile.length);
                    tiles.push(tile);
                }
            }
        }
    }
    tiles.sort_by_key(|tile| tile.starts);
    tiles
}

/// The starts of `gram` that are nearest to `position`.
fn near(print: &Fingerprint, gram: u64, position: usize) -> impl Iterator<Item = usize> {
    let (before, after) = print.index.split_at(
        print
            .index
            .partition_point(|&entry| entry < (gram, position)),
    );
    let is_same = move |entry: &&(u64, usize)| entry.0 == gram;
    let before = before.iter().rev().take(MAX_TRIES / 2).take_while(is_same);
    before
        .chain(after.iter().take(MAX_TRIES / 2).take_while(is_same))
        .map(|entry| entry.1)
}

/// How many unused tokens match from these starts on.
fn reach([left, right]: [&Fingerprint; 2], used: &[Vec<bool>; 2], [x, y]: [usize; 2]) -> usize {
    let matches = |length: usize| {
        let gram = length.saturating_sub(GRAM - 1);
        left.grams[x + gram].is_some()
            && left.grams[x + gram] == right.grams[y + gram]
            && !used[0][x + length]
            && !used[1][y + length]
    };
    (0..).take_while(|&length| matches(length)).count()
}
