//! The inner loops of canonicalization in x86-64 vector instructions. Every such processor has
//! SSE2, while AVX2 is detected at run time.

use std::arch::x86_64::*;

use super::portable::{BLOCK_SIZE, Block, Masks, Rewrite};

/// Proof that this processor has AVX2 and POPCNT: only [`Avx2::detect`] can make one.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }
}

/// Defines the equivalent of `portable::classify` for vectors of `$width` bytes.
macro_rules! define_classify {
    ($name:ident, $feature:literal, $width:literal,
     $load:ident, $store:ident, $splat:ident, $equal:ident, $min:ident,
     $subtract:ident, $and:ident, $or:ident, $xor:ident, $movemask:ident) => {
        #[target_feature(enable = $feature)]
        pub fn $name(source: &[Block], rewrite: Rewrite, out: &mut [Block], masks: &mut [Masks]) {
            let splat = |byte: u8| $splat(byte as i8);
            let in_range = |bytes, low: u8, high: u8| {
                let offset = $subtract(bytes, splat(low));
                $equal($min(offset, splat(high - low)), offset)
            };
            // Each of these is zero if its rewrite is off, so that the loop needs no branch.
            let blanks_on = splat(0xff * u8::from(rewrite.blanks_to_space));
            let newlines_on = splat(0xff * u8::from(rewrite.newlines_to_space));
            let case_bit = splat(0x20 * u8::from(rewrite.lowercase));
            for ((source, out), masks) in source.iter().zip(out).zip(masks) {
                let mut found = Masks::EMPTY;
                let vectors = source.as_chunks::<$width>().0.iter();
                for (index, (from, to)) in vectors.zip(out.as_chunks_mut::<$width>().0).enumerate()
                {
                    // SAFETY: `from` is exactly one vector long, and the load needs no alignment.
                    let bytes = unsafe { $load(from.as_ptr().cast()) };
                    let newlines = $equal(bytes, splat(b'\n'));
                    let spaces = $or($equal(bytes, splat(b' ')), in_range(bytes, b'\t', b'\r'));
                    let blanks = $xor(spaces, newlines);
                    let to_space = $or($and(blanks, blanks_on), $and(newlines, newlines_on));
                    let lowered = $or(bytes, $and(in_range(bytes, b'A', b'Z'), case_bit));
                    let rewritten = $xor(lowered, $and(to_space, $xor(bytes, splat(b' '))));
                    // SAFETY: `to` is exactly one vector long, and the store needs no alignment.
                    unsafe { $store(to.as_mut_ptr().cast(), rewritten) };
                    found.spaces |= u64::from($movemask(spaces) as u32) << (index * $width);
                    found.newlines |= u64::from($movemask(newlines) as u32) << (index * $width);
                }
                *masks = found;
            }
        }
    };
}

define_classify! {
    classify_sse2, "sse2", 16,
    _mm_loadu_si128, _mm_storeu_si128, _mm_set1_epi8, _mm_cmpeq_epi8, _mm_min_epu8,
    _mm_sub_epi8, _mm_and_si128, _mm_or_si128, _mm_xor_si128, _mm_movemask_epi8
}
define_classify! {
    classify_avx2, "avx2", 32,
    _mm256_loadu_si256, _mm256_storeu_si256, _mm256_set1_epi8, _mm256_cmpeq_epi8, _mm256_min_epu8,
    _mm256_sub_epi8, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_movemask_epi8
}

/// For each mask of eight bits, the byte shuffle that moves the selected bytes to the front.
const SHUFFLES: [i64; 256] = {
    let mut shuffles = [0; 256];
    let mut mask = 1;
    while mask < 256 {
        shuffles[mask] = shuffles[mask & (mask - 1)] << 8 | mask.trailing_zeros() as i64;
        mask += 1;
    }
    shuffles
};

/// The equivalent of `portable::compact`, moving a group of eight bytes at a time.
#[target_feature(enable = "avx2,popcnt")]
pub fn compact_avx2(bytes: &mut [u8], kept: &[u64]) -> usize {
    assert_eq!(bytes.len(), kept.len() * BLOCK_SIZE);
    let unchanged_blocks = kept.iter().take_while(|&&mask| mask == u64::MAX).count();
    let bytes = bytes.as_mut_ptr();
    let mut length = unchanged_blocks * BLOCK_SIZE;
    for (block, mask) in kept.iter().enumerate().skip(unchanged_blocks) {
        for (group, bits) in mask.to_le_bytes().into_iter().enumerate() {
            let shuffle = _mm_cvtsi64_si128(SHUFFLES[usize::from(bits)]);
            // SAFETY: the eight bytes read are in bounds by the assertion. The eight written start
            // no later than those, since `length` grows by at most eight for each group.
            unsafe {
                let eight = _mm_loadl_epi64(bytes.add(block * BLOCK_SIZE + group * 8).cast());
                _mm_storel_epi64(bytes.add(length).cast(), _mm_shuffle_epi8(eight, shuffle));
            }
            length += bits.count_ones() as usize;
        }
    }
    length
}
