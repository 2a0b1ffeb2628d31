//! Greedy string tiling: pairs up the runs of tokens that two programs share, in any order, using
//! each token at most once.

use super::ngram_index::{NGRAM_LENGTH, NgramIndex};

/// The minimum number of tokens in a tile, for each pass. Long runs are matched first, so that a
/// common idiom cannot use up a part of one.
const MIN_TILE_LENGTHS: [usize; 2] = [3 * NGRAM_LENGTH, NGRAM_LENGTH];
/// The maximum number of occurrences of an n-gram that are tried in each direction. It bounds the
/// work on a table that repeats one n-gram thousands of times.
const MAX_OCCURRENCES: usize = 8;

/// A run of tokens that two programs share.
pub struct Tile {
    /// The index of its first token in each program.
    pub starts: [usize; 2],
    pub length: usize,
}

/// The tiles of two programs, in the order in which they occur in the left one.
pub fn tiles(left: &NgramIndex, right: &NgramIndex) -> Vec<Tile> {
    let mut used = [left, right].map(|program| vec![false; program.ngrams.len()]);
    let mut tiles = Vec::new();
    for min_length in MIN_TILE_LENGTHS {
        let mut left_start = 0;
        // The search is centred on the end of the last tile, where the next one most likely starts.
        let mut right_end = 0;
        while let Some(ngram) = left.ngrams.get(left_start) {
            let longest = match *ngram {
                Some(ngram) if !used[0][left_start] => occurrences(right, ngram, right_end)
                    .map(|right_start| tile_at([left, right], [left_start, right_start], &used))
                    .max_by_key(|tile| tile.length),
                _ => None,
            };
            let Some(tile) = longest.filter(|tile| tile.length >= min_length) else {
                left_start += 1;
                continue;
            };
            for (used, start) in used.iter_mut().zip(tile.starts) {
                used[start..start + tile.length].fill(true);
            }
            [left_start, right_end] = tile.starts.map(|start| start + tile.length);
            tiles.push(tile);
        }
    }
    tiles.sort_by_key(|tile| tile.starts);
    tiles
}

/// The indexes at which `ngram` starts in `program` that are nearest to the index `near`.
fn occurrences(program: &NgramIndex, ngram: u64, near: usize) -> impl Iterator<Item = usize> {
    let index = &program.index;
    let (before, after) = index.split_at(index.partition_point(|&entry| entry < (ngram, near)));
    let start_of = move |&(hash, start): &(u64, usize)| (hash == ngram).then_some(start);
    let before = before.iter().rev().take(MAX_OCCURRENCES);
    let after = after.iter().take(MAX_OCCURRENCES);
    before.map_while(start_of).chain(after.map_while(start_of))
}

/// The longest run of matching, unused tokens from `starts` on.
fn tile_at([left, right]: [&NgramIndex; 2], starts: [usize; 2], used: &[Vec<bool>; 2]) -> Tile {
    let [left_start, right_start] = starts;
    let matches = |&offset: &usize| {
        // A token matches if the n-gram that ends with it does, or else the first n-gram.
        let ngram_offset = offset.saturating_sub(NGRAM_LENGTH - 1);
        let ngram = left.ngrams[left_start + ngram_offset];
        ngram.is_some()
            && ngram == right.ngrams[right_start + ngram_offset]
            && !used[0][left_start + offset]
            && !used[1][right_start + offset]
    };
    let length = (0..).take_while(matches).count();
    Tile { starts, length }
}
