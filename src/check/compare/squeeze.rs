//! Rewrites a stretch of output without the white space and letter case that its rules ignore.
//!
//! Stretches that squeeze to the same bytes are alike. The converse need not hold.

#[cfg(target_arch = "x86_64")]
use super::simd;
use crate::model::{CompareMode, Comparison};

/// One bit of a mask for each byte.
pub const BLOCK: usize = 64;
const BLOCKS: usize = 64;
pub const MAX_INPUT: usize = BLOCK * BLOCKS;

pub type Block = [u8; BLOCK];

#[derive(Clone, Copy)]
pub struct Marks {
    pub spaces: u64,
    pub newlines: u64,
}

/// What happens to each byte by itself.
#[derive(Clone, Copy)]
pub struct Rewrite {
    pub blanks_to_space: bool,
    pub newlines_to_space: bool,
    pub lower_case: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    #[cfg(any(test, not(target_arch = "x86_64")))]
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2(simd::Avx2),
}

pub struct Squeezed {
    blocks: [Block; BLOCKS],
    marks: [Marks; BLOCKS],
    kept: [u64; BLOCKS],
}

impl Squeezed {
    pub const EMPTY: Self = Self {
        blocks: [[0; BLOCK]; BLOCKS],
        marks: [Marks {
            spaces: 0,
            newlines: 0,
        }; BLOCKS],
        kept: [0; BLOCKS],
    };

    /// Squeezes as many whole blocks from the start of `source` as there is room for.
    pub fn load(&mut self, source: &[u8], rules: &Comparison, kernel: Kernel) -> &[u8] {
        let source = source[..source.len().min(MAX_INPUT)].as_chunks().0;
        let count = source.len();
        let (blocks, marks, kept) = (
            &mut self.blocks[..count],
            &mut self.marks[..count],
            &mut self.kept[..count],
        );
        let rewrite = Rewrite {
            blanks_to_space: !matches!(rules.mode, CompareMode::Lines | CompareMode::Exact),
            newlines_to_space: rules.mode == CompareMode::Tokens,
            lower_case: rules.ignore_case,
        };
        kernel.classify(source, rewrite, blocks, marks);
        choose_kept(rules.mode, marks, kept);
        let bytes = blocks.as_flattened_mut();
        let length = kernel.compact(bytes, kept);
        &bytes[..length]
    }

    /// How much of the source gave the first `length` squeezed bytes.
    pub fn source_length(&self, length: usize) -> usize {
        let Some(mut earlier) = length.checked_sub(1) else {
            return 0;
        };
        let mut block = 0;
        while let Some(rest) = earlier.checked_sub(self.kept[block].count_ones() as usize) {
            (earlier, block) = (rest, block + 1);
        }
        let from_last = (0..earlier).fold(self.kept[block], |mask, _| mask & (mask - 1));
        block * BLOCK + from_last.trailing_zeros() as usize + 1
    }
}

fn choose_kept(mode: CompareMode, marks: &[Marks], kept: &mut [u64]) {
    kept.fill(u64::MAX);
    if !matches!(mode, CompareMode::Lines | CompareMode::Exact) {
        let mut carry = 0;
        for (marks, kept) in marks.iter().zip(&mut *kept) {
            let breaks = if mode == CompareMode::Tokens {
                0
            } else {
                marks.newlines
            };
            *kept &= !(marks.spaces & (marks.spaces << 1 | carry)) | breaks;
            carry = marks.spaces >> 63;
        }
    }
    if !matches!(mode, CompareMode::Tokens | CompareMode::Exact) {
        let mut carry = 0;
        for (marks, kept) in marks.iter().zip(kept).rev() {
            let blanks = marks.spaces & !marks.newlines;
            let (mut trailing, mut newest) = (0, blanks & (marks.newlines >> 1 | carry));
            while newest != 0 {
                trailing |= newest;
                newest = blanks & newest >> 1;
            }
            *kept &= !trailing;
            carry = (trailing | marks.newlines) << 63;
        }
    }
}

impl Kernel {
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        return simd::Avx2::detect().map_or(Self::Sse2, Self::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        Self::Scalar
    }

    fn classify(
        self,
        source: &[Block],
        rewrite: Rewrite,
        blocks: &mut [Block],
        marks: &mut [Marks],
    ) {
        match self {
            #[cfg(any(test, not(target_arch = "x86_64")))]
            Self::Scalar => classify(source, rewrite, blocks, marks),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2 => simd::classify(source, rewrite, blocks, marks),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.classify(source, rewrite, blocks, marks),
        }
    }

    /// Moves the kept bytes to the front, and says how many they are.
    fn compact(self, bytes: &mut [u8], kept: &[u64]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx2(avx2) = self {
            return avx2.compact(bytes, kept);
        }
        let mut length = 0;
        for (start, &mask) in (0..).step_by(BLOCK).zip(kept) {
            if mask == u64::MAX {
                bytes.copy_within(start..start + BLOCK, length);
                length += BLOCK;
                continue;
            }
            for bit in 0..BLOCK {
                bytes[length] = bytes[start + bit];
                length += (mask >> bit & 1) as usize;
            }
        }
        length
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
fn classify(source: &[Block], rewrite: Rewrite, blocks: &mut [Block], marks: &mut [Marks]) {
    use super::bytes::is_space;

    for ((source, block), marks) in source.iter().zip(blocks).zip(marks) {
        *block = source.map(|byte| {
            let flattens = if byte == b'\n' {
                rewrite.newlines_to_space
            } else {
                rewrite.blanks_to_space
            };
            let letter = if rewrite.lower_case {
                byte.to_ascii_lowercase()
            } else {
                byte
            };
            if flattens && is_space(byte) {
                b' '
            } else {
                letter
            }
        });
        let mask = |marked: fn(u8) -> bool| {
            source
                .iter()
                .rfold(0, |mask, &byte| mask << 1 | u64::from(marked(byte)))
        };
        *marks = Marks {
            spaces: mask(is_space),
            newlines: mask(|byte| byte == b'\n'),
        };
    }
}
