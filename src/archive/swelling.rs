//! Among submissions, files that swell far beyond their packed size share a small allowance of disk.

use super::UnpackError;
use crate::model::MIB;

const SMALL_FILE: u64 = 64 << 10;
const SUSPECT_RATIO: u64 = 100;
const ALLOWANCE: u64 = 64 * MIB;

/// Of one archive.
pub struct Swelling {
    is_limited: bool,
    spent: u64,
}

impl Swelling {
    pub fn new(is_limited: bool) -> Self {
        Self {
            is_limited,
            spent: 0,
        }
    }

    pub fn allows(&self, size: u64, packed: u64) -> bool {
        self.cost(size, packed) <= ALLOWANCE - self.spent
    }

    /// False, and nothing is spent, if the file is not allowed.
    pub fn spend(&mut self, size: u64, packed: u64) -> bool {
        let is_allowed = self.allows(size, packed);
        self.spent += if is_allowed {
            self.cost(size, packed)
        } else {
            0
        };
        is_allowed
    }

    pub fn refusal() -> UnpackError {
        UnpackError::TooLarge(format!(
            "{} MiB for files that swell {SUSPECT_RATIO}-fold",
            ALLOWANCE / MIB
        ))
    }

    fn cost(&self, size: u64, packed: u64) -> u64 {
        if self.is_limited && size > SMALL_FILE && size / SUSPECT_RATIO > packed {
            size
        } else {
            0
        }
    }
}
