//! How much may be unpacked. Archives that share a budget share its limits.

use super::UnpackError;
use crate::model::MIB;

#[derive(Clone, Debug)]
pub struct Budget {
    most_bytes: u64,
    most_entries: u64,
    bytes: u64,
    entries: u64,
}

impl Budget {
    /// For a problem package.
    pub fn package() -> Self {
        Self::new(8192 * MIB, 200_000)
    }

    /// For a download that holds a whole class.
    pub fn class() -> Self {
        Self::new(4096 * MIB, 200_000)
    }

    /// For all the archives of one student.
    pub fn student() -> Self {
        Self::new(256 * MIB, 20_000)
    }

    pub(super) fn new(most_bytes: u64, most_entries: u64) -> Self {
        Self {
            most_bytes,
            most_entries,
            bytes: 0,
            entries: 0,
        }
    }

    /// Entries that are not written, such as those of `.git`, cost little, so there may be ten times as many.
    pub(super) fn check_listed(&self, entries: u64) -> Result<(), UnpackError> {
        Self::new(0, self.most_entries).spend(0, entries / 10)
    }

    /// A refusal spends nothing.
    pub(super) fn spend(&mut self, bytes: u64, entries: u64) -> Result<(), UnpackError> {
        if bytes > self.most_bytes - self.bytes {
            return Err(UnpackError::TooLarge(format!(
                "{} MiB unpacked",
                self.most_bytes / MIB
            )));
        }
        if entries > self.most_entries - self.entries {
            return Err(UnpackError::TooLarge(format!(
                "{} entries",
                self.most_entries
            )));
        }
        self.bytes += bytes;
        self.entries += entries;
        Ok(())
    }
}
