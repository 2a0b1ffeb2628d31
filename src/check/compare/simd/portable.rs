//! The inner loops of canonicalization in plain Rust, and the types that they work on. The vector
//! versions are tested against these.

/// Bytes in a block: one for each bit of a `u64` mask.
pub const BLOCK_SIZE: usize = 64;

pub type Block = [u8; BLOCK_SIZE];

/// Says which bytes of a block are white space. The lowest bit stands for the first byte.
#[derive(Clone, Copy)]
pub struct Masks {
    /// All white space, including the newlines.
    pub spaces: u64,
    pub newlines: u64,
}

impl Masks {
    pub const EMPTY: Self = Self {
        spaces: 0,
        newlines: 0,
    };
}

/// The replacements that apply to each byte, whatever its neighbours are.
#[derive(Clone, Copy)]
pub struct Rewrite {
    pub blanks_to_space: bool,
    pub newlines_to_space: bool,
    pub lowercase: bool,
}

#[cfg(any(test, not(target_arch = "x86_64")))]
pub fn classify(source: &[Block], rewrite: Rewrite, out: &mut [Block], masks: &mut [Masks]) {
    use crate::check::compare::bytes::{is_blank, is_space};

    for ((source, out), masks) in source.iter().zip(out).zip(masks) {
        *out = source.map(|byte| match byte {
            b'\n' if rewrite.newlines_to_space => b' ',
            _ if rewrite.blanks_to_space && is_blank(byte) => b' ',
            _ if rewrite.lowercase => byte.to_ascii_lowercase(),
            _ => byte,
        });
        *masks = Masks::EMPTY;
        for (bit, &byte) in source.iter().enumerate() {
            masks.spaces |= u64::from(is_space(byte)) << bit;
            masks.newlines |= u64::from(byte == b'\n') << bit;
        }
    }
}

pub fn compact(bytes: &mut [u8], kept: &[u64]) -> usize {
    let mut length = 0;
    for (start, &mask) in (0..).step_by(BLOCK_SIZE).zip(kept) {
        if mask == u64::MAX {
            bytes.copy_within(start..start + BLOCK_SIZE, length);
            length += BLOCK_SIZE;
            continue;
        }
        // To avoid a branch, every byte is copied, and one that is not kept is then overwritten.
        for bit in 0..BLOCK_SIZE {
            bytes[length] = bytes[start + bit];
            length += (mask >> bit & 1) as usize;
        }
    }
    length
}
