//! Limits the bytes and the entries that may be unpacked. Archives that share a budget share its
//! limits.

use super::error::{Result, UnpackError};
use crate::model::MIB;

/// The maximum ratio of an archive's entries to those that may be written. Entries that are not
/// written, such as the contents of `.git`, cost little.
const LISTED_PER_WRITTEN_ENTRY: u64 = 10;

#[derive(Clone, Debug, Default)]
pub struct Budget {
    max_bytes: u64,
    max_entries: u64,
    spent_bytes: u64,
    spent_entries: u64,
}

impl Budget {
    /// The budget for a problem package.
    pub fn package() -> Self {
        Self::new(8192 * MIB, 200_000)
    }

    /// The budget for a download that holds a whole class.
    pub fn class() -> Self {
        Self::new(4096 * MIB, 200_000)
    }

    /// The budget for all the archives of one student.
    pub fn student() -> Self {
        Self::new(256 * MIB, 20_000)
    }

    pub(super) fn new(max_bytes: u64, max_entries: u64) -> Self {
        Self {
            max_bytes,
            max_entries,
            ..Self::default()
        }
    }

    /// Checks the number of entries that one archive lists, whether or not they are written.
    pub(super) fn check_listed(&self, entries: u64) -> Result<()> {
        Self::new(0, self.max_entries).spend(0, entries / LISTED_PER_WRITTEN_ENTRY)
    }

    /// Spends both amounts or, if either is too large, neither.
    pub(super) fn spend(&mut self, bytes: u64, entries: u64) -> Result<()> {
        let limit = if bytes > self.max_bytes - self.spent_bytes {
            format!("{} MiB unpacked", self.max_bytes / MIB)
        } else if entries > self.max_entries - self.spent_entries {
            format!("{} entries", self.max_entries)
        } else {
            self.spent_bytes += bytes;
            self.spent_entries += entries;
            return Ok(());
        };
        Err(UnpackError::TooLarge(limit))
    }
}
