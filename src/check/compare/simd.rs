//! The x86-64 kernels of `squeeze`. Every such processor has SSE2; AVX2 is looked for at run time.

use std::arch::x86_64::*;

use super::squeeze::{BLOCK, Block, Marks, Rewrite};

/// For each mask of eight bits, the places of its ones, as a byte shuffle.
const SHUFFLES: [i64; 256] = {
    let mut shuffles = [0; 256];
    let mut mask = 1;
    while mask < 256 {
        shuffles[mask] = shuffles[mask & (mask - 1)] << 8 | mask.trailing_zeros() as i64;
        mask += 1;
    }
    shuffles
};

/// Defines `squeeze`'s scalar `classify` for one width of vector.
macro_rules! classifier {
    ($name:ident, $feature:literal, $width:literal, $load:ident, $store:ident, $splat:ident, $equal:ident,
     $least:ident, $subtract:ident, $and:ident, $or:ident, $xor:ident, $bits:ident) => {
        #[target_feature(enable = $feature)]
        fn $name(source: &[Block], rewrite: Rewrite, blocks: &mut [Block], marks: &mut [Marks]) {
            let all = |byte: u8| $splat(byte as i8);
            let between = |bytes, low: u8, high: u8| {
                let above = $subtract(bytes, all(low));
                $equal($least(above, all(high - low)), above)
            };
            let [flat_blanks, flat_newlines, lower] = [
                rewrite.blanks_to_space,
                rewrite.newlines_to_space,
                rewrite.lower_case,
            ]
            .map(|on| 255 * u8::from(on));
            for ((source, block), marks) in source.iter().zip(blocks).zip(marks) {
                let mut found = Marks {
                    spaces: 0,
                    newlines: 0,
                };
                let parts = source
                    .as_chunks::<$width>()
                    .0
                    .iter()
                    .zip(block.as_chunks_mut::<$width>().0);
                for (part, (from, to)) in parts.enumerate() {
                    // SAFETY: `from` is exactly one vector long, and the load needs no alignment.
                    let bytes = unsafe { $load(from.as_ptr().cast()) };
                    let newlines = $equal(bytes, all(b'\n'));
                    let spaces = $or($equal(bytes, all(b' ')), between(bytes, b'\t', b'\r'));
                    let flat = $or(
                        $and($xor(spaces, newlines), all(flat_blanks)),
                        $and(newlines, all(flat_newlines)),
                    );
                    let small = $or(bytes, $and(between(bytes, b'A', b'Z'), all(lower & 0x20)));
                    let rewritten = $xor(small, $and(flat, $xor(bytes, all(b' '))));
                    // SAFETY: `to` is exactly one vector long, and the store needs no alignment.
                    unsafe { $store(to.as_mut_ptr().cast(), rewritten) };
                    found.spaces |= u64::from($bits(spaces) as u32) << (part * $width);
                    found.newlines |= u64::from($bits(newlines) as u32) << (part * $width);
                }
                *marks = found;
            }
        }
    };
}

classifier! {
    classify_sse2, "sse2", 16, _mm_loadu_si128, _mm_storeu_si128, _mm_set1_epi8, _mm_cmpeq_epi8,
    _mm_min_epu8, _mm_sub_epi8, _mm_and_si128, _mm_or_si128, _mm_xor_si128, _mm_movemask_epi8
}
classifier! {
    classify_avx2, "avx2", 32, _mm256_loadu_si256, _mm256_storeu_si256, _mm256_set1_epi8, _mm256_cmpeq_epi8,
    _mm256_min_epu8, _mm256_sub_epi8, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_movemask_epi8
}

pub fn classify(source: &[Block], rewrite: Rewrite, blocks: &mut [Block], marks: &mut [Marks]) {
    // SAFETY: SSE2 is part of x86-64.
    unsafe { classify_sse2(source, rewrite, blocks, marks) }
}

/// Proof that this processor has AVX2 and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn classify(
        self,
        source: &[Block],
        rewrite: Rewrite,
        blocks: &mut [Block],
        marks: &mut [Marks],
    ) {
        // SAFETY: only `detect` makes a `Self`.
        unsafe { classify_avx2(source, rewrite, blocks, marks) }
    }

    pub fn compact(self, bytes: &mut [u8], kept: &[u64]) -> usize {
        // SAFETY: only `detect` makes a `Self`.
        unsafe { compact_avx2(bytes, kept) }
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn compact_avx2(bytes: &mut [u8], kept: &[u64]) -> usize {
    assert_eq!(bytes.len(), kept.len() * BLOCK);
    let untouched = kept.iter().take_while(|&&mask| mask == u64::MAX).count();
    let (bytes, mut length) = (bytes.as_mut_ptr(), untouched * BLOCK);
    for (block, mask) in kept.iter().enumerate().skip(untouched) {
        for (group, bits) in mask.to_le_bytes().into_iter().enumerate() {
            let shuffle = _mm_cvtsi64_si128(SHUFFLES[usize::from(bits)]);
            // SAFETY: the eight bytes read are in bounds by the assertion. The eight written start no
            // later than those, since `length` grows by at most eight a group.
            unsafe {
                let eight = _mm_loadl_epi64(bytes.add(block * BLOCK + group * 8).cast());
                _mm_storel_epi64(bytes.add(length).cast(), _mm_shuffle_epi8(eight, shuffle));
            }
            length += bits.count_ones() as usize;
        }
    }
    length
}
