//! A hash of a value that is derived from its type, so that no list of fields is kept by hand.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

/// A hash of every field that a value serializes. [`Data`](super::Data) serializes as a hash of
/// its contents, so a fingerprint does not depend on where the files are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(blake3::Hash);

impl Fingerprint {
    /// Fails if a file cannot be read. Without it, different contents would get the same hash.
    pub fn of(value: &impl Serialize) -> Result<Self> {
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, value)?;
        Ok(Self(hasher.finalize()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.to_hex()[..32])
    }
}
