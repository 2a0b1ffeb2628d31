//! Guards against decompression bombs among submissions. The files of one archive that have a very
//! high compression ratio share a small allowance of disk space.

use super::error::{Result, UnpackError};
use crate::model::MIB;

/// A file of up to this many bytes may have any ratio.
const MAX_EXEMPT_BYTES: u64 = 64 << 10;
/// A file whose size is more than this many times its compressed size uses the allowance.
const MAX_RATIO: u64 = 100;
const ALLOWANCE_BYTES: u64 = 64 * MIB;

/// The bytes that one archive's highly compressed files may still take up.
pub enum RatioAllowance {
    Unlimited,
    Remaining(u64),
}

impl RatioAllowance {
    pub const LIMITED: Self = Self::Remaining(ALLOWANCE_BYTES);

    /// Returns what would be left after a file, or an error if the file does not fit.
    pub fn after(&self, size: u64, compressed_size: u64) -> Result<Self> {
        let Self::Remaining(remaining) = *self else {
            return Ok(Self::Unlimited);
        };
        let is_suspect = size > MAX_EXEMPT_BYTES && size / MAX_RATIO > compressed_size;
        let cost = if is_suspect { size } else { 0 };
        if cost > remaining {
            let mib = ALLOWANCE_BYTES / MIB;
            let limit = format!("{mib} MiB for files that swell {MAX_RATIO}-fold");
            return Err(UnpackError::TooLarge(limit));
        }
        Ok(Self::Remaining(remaining - cost))
    }

    /// Spends nothing if the file does not fit.
    pub fn spend(&mut self, size: u64, compressed_size: u64) -> Result<()> {
        *self = self.after(size, compressed_size)?;
        Ok(())
    }
}
