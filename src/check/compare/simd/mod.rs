//! Chooses the fastest implementation on this processor of the two inner loops that canonicalize
//! output: classifying bytes, and compacting those that are kept.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use portable::{BLOCK_SIZE, Block, Masks, Rewrite};

/// An instruction set. All of them give the same results.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    #[cfg(any(test, not(target_arch = "x86_64")))]
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Kernel {
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        return x86::Avx2::detect().map_or(Self::Sse2, Self::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        Self::Scalar
    }

    /// Copies `source` to `out` under `rewrite`, and stores where its white space is in `masks`.
    pub fn classify(
        self,
        source: &[Block],
        rewrite: Rewrite,
        out: &mut [Block],
        masks: &mut [Masks],
    ) {
        match self {
            #[cfg(any(test, not(target_arch = "x86_64")))]
            Self::Scalar => portable::classify(source, rewrite, out, masks),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: SSE2 is part of x86-64.
            Self::Sse2 => unsafe { x86::classify_sse2(source, rewrite, out, masks) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only if the processor has AVX2.
            Self::Avx2(_) => unsafe { x86::classify_avx2(source, rewrite, out, masks) },
        }
    }

    /// Moves the bytes whose bits are set in `kept` to the front, and returns their number.
    pub fn compact(self, bytes: &mut [u8], kept: &[u64]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx2(_) = self {
            // SAFETY: an `Avx2` exists only if the processor has AVX2 and POPCNT.
            return unsafe { x86::compact_avx2(bytes, kept) };
        }
        portable::compact(bytes, kept)
    }
}
