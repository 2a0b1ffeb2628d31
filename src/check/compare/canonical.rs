//! Rewrites a piece of output into a canonical form, without the white space and the letter case
//! that the comparison ignores.
//!
//! Pieces with equal canonical forms match. The converse need not hold, as with numbers.
//!
//! The work is done on blocks of 64 bytes, so that a `u64` mask has one bit for each byte, with
//! the lowest bit for the first. `simd` rewrites and classifies the bytes, this file computes from
//! the masks which bytes to keep, and `simd` then moves those together.

use super::simd::{BLOCK_SIZE, Block, Kernel, Masks, Rewrite};
use crate::model::{CompareMode, Comparison};

/// Maximum number of blocks that are canonicalized at a time.
const MAX_BLOCKS: usize = 64;
/// Maximum number of bytes that are canonicalized at a time.
pub const MAX_INPUT: usize = BLOCK_SIZE * MAX_BLOCKS;

pub struct Canonicalizer {
    blocks: [Block; MAX_BLOCKS],
    masks: [Masks; MAX_BLOCKS],
    /// For each block of the last source, the mask of the bytes that are in the canonical form.
    kept: [u64; MAX_BLOCKS],
}

impl Canonicalizer {
    pub const EMPTY: Self = Self {
        blocks: [[0; BLOCK_SIZE]; MAX_BLOCKS],
        masks: [Masks::EMPTY; MAX_BLOCKS],
        kept: [0; MAX_BLOCKS],
    };

    /// Returns the canonical form of the whole blocks in the first [`MAX_INPUT`] bytes of `source`.
    pub fn canonicalize(
        &mut self,
        source: &[u8],
        comparison: &Comparison,
        kernel: Kernel,
    ) -> &[u8] {
        let source = source[..source.len().min(MAX_INPUT)].as_chunks().0;
        let blocks = &mut self.blocks[..source.len()];
        let masks = &mut self.masks[..source.len()];
        let kept = &mut self.kept[..source.len()];
        let rewrite = Rewrite {
            blanks_to_space: !matches!(comparison.mode, CompareMode::Lines | CompareMode::Exact),
            newlines_to_space: comparison.mode == CompareMode::Tokens,
            lowercase: comparison.ignore_case,
        };
        kernel.classify(source, rewrite, blocks, masks);
        kept.fill(u64::MAX);
        if rewrite.blanks_to_space {
            drop_repeated_spaces(rewrite, masks, kept);
        }
        if !matches!(comparison.mode, CompareMode::Tokens | CompareMode::Exact) {
            drop_trailing_blanks(masks, kept);
        }
        let bytes = blocks.as_flattened_mut();
        let length = kernel.compact(bytes, kept);
        &bytes[..length]
    }

    /// Returns how many bytes of the last source gave the first `length` canonical bytes.
    pub fn source_length(&self, length: usize) -> usize {
        let Some(mut kept_before_last) = length.checked_sub(1) else {
            return 0;
        };
        let mut block = 0;
        while kept_before_last >= self.kept[block].count_ones() as usize {
            kept_before_last -= self.kept[block].count_ones() as usize;
            block += 1;
        }
        // Clearing the lowest set bit that many times leaves the last byte's bit as the lowest.
        let mask = (0..kept_before_last).fold(self.kept[block], |mask, _| mask & (mask - 1));
        block * BLOCK_SIZE + mask.trailing_zeros() as usize + 1
    }
}

/// Drops white space that follows other white space. Newlines stay unless they became spaces.
fn drop_repeated_spaces(rewrite: Rewrite, masks: &[Masks], kept: &mut [u64]) {
    // The carry is set if the previous block ended in white space.
    let mut carry = 0;
    for (masks, kept) in masks.iter().zip(kept) {
        let mut repeated = masks.spaces & (masks.spaces << 1 | carry);
        if !rewrite.newlines_to_space {
            repeated &= !masks.newlines;
        }
        *kept &= !repeated;
        carry = masks.spaces >> 63;
    }
}

/// Drops the blanks at the end of each line, working backward from its newline.
fn drop_trailing_blanks(masks: &[Masks], kept: &mut [u64]) {
    // The carry is set if the next block starts with a newline or a trailing blank.
    let mut carry = 0;
    for (masks, kept) in masks.iter().zip(kept).rev() {
        let blanks = masks.spaces & !masks.newlines;
        let mut trailing = 0;
        let mut frontier = blanks & (masks.newlines >> 1 | carry);
        while frontier != 0 {
            trailing |= frontier;
            frontier = blanks & frontier >> 1;
        }
        *kept &= !trailing;
        carry = (trailing | masks.newlines) << 63;
    }
}
