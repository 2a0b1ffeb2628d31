//! Limits what may be unpacked. Archives that share a budget share its limits.

use std::array;
use std::ops::{Add, AddAssign, Index, IndexMut};

use super::error::{Result, UnpackError};
use crate::model::MIB;

/// Maximum entries that are listed of a tar, in which an entry may take up only a few bytes.
const MAX_LISTED_ENTRIES: u64 = 2_000_000;
/// The maximum ratio of the bytes of a tar that are read through to those that may be written.
const READ_PER_WRITTEN_BYTE: u64 = 2;
/// A file of up to this many bytes is never counted as highly compressed.
const MAX_EXEMPT_BYTES: u64 = 64 << 10;
/// A file is highly compressed if its size is more than this many times its compressed size.
const MAX_RATIO: u64 = 100;

/// What the archives of one student may take up.
pub const STUDENT_LIMITS: Cost = Cost([256 * MIB, 20_000, 64 * MIB]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Bytes,
    Entries,
    /// The bytes of highly compressed files. Their small limit stops a decompression bomb.
    HighRatioBytes,
}

/// An amount of each resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost(pub(super) [u64; 3]);

#[derive(Clone, Debug)]
pub struct Budget {
    pub(super) limits: Cost,
    pub(super) spent: Cost,
}

impl Resource {
    pub(super) const ALL: [Self; 3] = [Self::Bytes, Self::Entries, Self::HighRatioBytes];

    /// Names a limit on this resource, for a message.
    pub(super) fn describe(self, limits: Cost) -> String {
        let (limit, mib) = (limits[self], limits[self] / MIB);
        match self {
            Self::Bytes => format!("{mib} MiB unpacked"),
            Self::Entries => format!("{limit} entries"),
            Self::HighRatioBytes => format!("{mib} MiB for files that swell {MAX_RATIO}-fold"),
        }
    }
}

impl Cost {
    pub(super) const ONE_ENTRY: Self = Self([0, 1, 0]);

    pub(super) fn of_file(size: u64, compressed_size: u64) -> Self {
        let has_high_ratio = size > MAX_EXEMPT_BYTES && size / MAX_RATIO > compressed_size;
        Self([size, 1, if has_high_ratio { size } else { 0 }])
    }

    /// The first resource of which this is more than `limits`.
    pub(super) fn excess_over(self, limits: Self) -> Option<Resource> {
        let mut resources = Resource::ALL.into_iter();
        resources.find(|&resource| self[resource] > limits[resource])
    }

    pub(super) fn saturating_sub(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at].saturating_sub(other.0[at])))
    }
}

/// Saturates, since an archive may state any size.
impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at].saturating_add(other.0[at])))
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Index<Resource> for Cost {
    type Output = u64;

    fn index(&self, resource: Resource) -> &u64 {
        &self.0[resource as usize]
    }
}

impl IndexMut<Resource> for Cost {
    fn index_mut(&mut self, resource: Resource) -> &mut u64 {
        &mut self.0[resource as usize]
    }
}

impl Budget {
    /// The budget for a problem package. Tests may be compressed at any ratio.
    pub fn package() -> Self {
        Self::new(Cost([8192 * MIB, 200_000, u64::MAX]))
    }

    /// The budget for a download that holds a whole class.
    pub fn class() -> Self {
        Self::new(Cost([4096 * MIB, 200_000, 512 * MIB]))
    }

    /// The budget for all the archives of one student.
    pub fn student() -> Self {
        Self::new(STUDENT_LIMITS)
    }

    pub(super) fn new(limits: Cost) -> Self {
        let spent = Cost::default();
        Self { limits, spent }
    }

    pub(super) fn remaining(&self) -> Cost {
        self.limits.saturating_sub(self.spent)
    }

    /// Checks the bytes that are read through, and the entries that are listed, in one tar.
    pub(super) fn check_listed(&self, bytes: u64, entries: u64) -> Result<()> {
        let mut limits = self.limits;
        limits[Resource::Bytes] *= READ_PER_WRITTEN_BYTE;
        limits[Resource::Entries] = MAX_LISTED_ENTRIES;
        Self::new(limits).spend(Cost([bytes, entries, 0]))
    }

    /// Spends all of `cost` or, if any part is too large, nothing.
    pub(super) fn spend(&mut self, cost: Cost) -> Result<()> {
        if let Some(resource) = cost.excess_over(self.remaining()) {
            return Err(UnpackError::TooLarge(resource.describe(self.limits)));
        }
        self.spent += cost;
        Ok(())
    }
}
