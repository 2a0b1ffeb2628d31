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
        // These loops have no branches, so the compiler makes vector code of them, such as NEON.
        for (&byte, rewritten) in source.iter().zip(out) {
            let becomes_space = (rewrite.newlines_to_space & (byte == b'\n'))
                | (rewrite.blanks_to_space & is_blank(byte));
            let case_bit = u8::from(rewrite.lowercase & byte.is_ascii_uppercase()) << 5;
            *rewritten = if becomes_space { b' ' } else { byte | case_bit };
        }
        masks.spaces = mask_of(source.map(|byte| is_space(byte).into()));
        masks.newlines = mask_of(source.map(|byte| (byte == b'\n').into()));
    }
}

/// Packs bytes that are 0 or 1 into bits. The product gathers eight of them in its highest byte.
#[cfg(any(test, not(target_arch = "x86_64")))]
fn mask_of(flags: Block) -> u64 {
    let pack =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let chunks = flags.as_chunks().0.iter().rev();
    chunks.fold(0, |mask, eight| mask << 8 | pack(eight))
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
