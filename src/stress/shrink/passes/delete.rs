//! The passes that delete items from the input, along each of its dimensions in turn.

use std::ops::Range;

use crate::stress::shrink::dimension::{Deletion, Dimension};
use crate::stress::shrink::input::Input;
use crate::stress::shrink::shrinker::Shrinker;

/// Maximum items in a dimension for which every range and every pair of items is tried.
const MAX_EXHAUSTIVE_ITEMS: usize = 8;
/// Maximum chunks in a square grid for which each chunk of rows is tried with each of columns.
const MAX_CROSSED_CHUNKS: usize = 4;
/// How many evenly spaced rows of a square grid are first tried with as many columns.
const SAMPLED_ROWS: usize = 16;
/// Maximum rows in a square grid for which every row is then tried with every column.
const MAX_CROSSED_ROWS: usize = 64;

/// Deletes chunks of items, halving their size after each sweep, as the `ddmin` algorithm does. The
/// size is in bytes, so that the largest gains of all dimensions come first.
pub fn delete_chunks(shrinker: &mut Shrinker) {
    let mut bytes = shrinker.text().len();
    while bytes > 0 && !shrinker.is_out_of_time() {
        sweep(shrinker, |input, dimension| {
            chunk_deletions(input, dimension, bytes)
        });
        bytes = (bytes / 2).min(shrinker.text().len());
    }
}

/// Deletes items that can only go together, such as a row and a column with another index, two
/// matching brackets, or two items whose deletion keeps a parity.
pub fn delete_combinations(shrinker: &mut Shrinker) {
    sweep(shrinker, |_, dimension| {
        if dimension.is_square() {
            return row_and_column_deletions(dimension.deletable_items());
        }
        pair_deletions(dimension.deletable_items())
    });
}

/// Tries the deletions that `propose` gives for each dimension. After a success, it infers the
/// dimensions again and resumes from the same place in the list, not from its start.
fn sweep(shrinker: &mut Shrinker, propose: impl Fn(&Input, &Dimension) -> Vec<Deletion>) {
    // A place is the index of a dimension, and the index of one of its deletions.
    let mut resume_at = (0, 0);
    while !shrinker.is_out_of_time() {
        let text = shrinker.text();
        let input = Input::parse(&text);
        let dimensions = shrinker.confirmed_counts.consistent_dimensions(&input);
        let mut edits = Vec::new();
        for (dimension_index, dimension) in dimensions.iter().enumerate() {
            for (index, deletion) in propose(&input, dimension).into_iter().enumerate() {
                edits.push(((dimension_index, index), deletion));
            }
        }
        edits.retain(|(place, _)| *place >= resume_at);
        let found = shrinker.try_edits(&edits, |input, (place, deletion)| {
            dimensions[place.0].delete(input, deletion);
        });
        let Some(found) = found else { return };
        resume_at = edits[found].0;
        let dimension = &dimensions[resume_at.0];
        shrinker.confirmed_counts.record(&input, dimension);
    }
}

/// Returns deletions of about `bytes` each. There are none if a single item is larger than that, or
/// if the whole dimension is much smaller.
fn chunk_deletions(input: &Input, dimension: &Dimension, bytes: usize) -> Vec<Deletion> {
    let items = dimension.deletable_items();
    let total_bytes = dimension.size(input);
    let chunk_items = items.len() * bytes / total_bytes;
    // Items of between one and two bytes, such as characters, get their turn in the last sweep.
    let is_last_turn = bytes == 1 && (items.len()..2 * items.len()).contains(&total_bytes);
    if (chunk_items == 0 && !is_last_turn) || bytes > 2 * total_bytes {
        return Vec::new();
    }
    let chunks = chunks(items, chunk_items.max(1));
    let mut deletions: Vec<_> = chunks.iter().cloned().map(Deletion::Chunk).collect();
    if dimension.is_square() && chunks.len() <= MAX_CROSSED_CHUNKS {
        deletions.extend(crossed(&chunks));
    }
    deletions
}

/// Covers `items` with ranges of equal size. The last may overlap the one before it.
fn chunks(items: Range<usize>, size: usize) -> Vec<Range<usize>> {
    let size = size.min(items.len());
    let last_start = items.end - size;
    let starts = items.step_by(size).map(|start| start.min(last_start));
    starts.map(|start| start..start + size).collect()
}

/// Combines each chunk of rows with each other chunk of columns.
fn crossed(chunks: &[Range<usize>]) -> Vec<Deletion> {
    let mut deletions = Vec::new();
    for rows in chunks {
        for columns in chunks.iter().filter(|columns| *columns != rows) {
            deletions.push(Deletion::RowsAndColumns(rows.clone(), columns.clone()));
        }
    }
    deletions
}

fn row_and_column_deletions(items: Range<usize>) -> Vec<Deletion> {
    let rows = chunks(items, 1);
    let stride = rows.len().div_ceil(SAMPLED_ROWS);
    let sample: Vec<_> = rows.iter().step_by(stride).cloned().collect();
    let mut deletions = crossed(&sample);
    if stride > 1 && rows.len() <= MAX_CROSSED_ROWS {
        deletions.extend(crossed(&rows));
    }
    deletions
}

/// Deletes each item, and each two adjacent items. Among few items, it deletes every pair and every
/// range.
fn pair_deletions(items: Range<usize>) -> Vec<Deletion> {
    let singles = chunks(items.clone(), 1);
    let mut deletions: Vec<_> = singles.into_iter().map(Deletion::Chunk).collect();
    for first in items.clone() {
        let pairs = (first + 1..items.end).map(|second| Deletion::Pair(first, second));
        if items.len() <= MAX_EXHAUSTIVE_ITEMS {
            deletions.extend(pairs);
            deletions.extend((first + 3..=items.end).map(|end| Deletion::Chunk(first..end)));
        } else {
            deletions.extend(pairs.take(1));
        }
    }
    deletions
}
