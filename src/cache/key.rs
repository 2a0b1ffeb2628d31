//! The address of a cache entry: a hash of all that went into it.

use std::fmt;
use std::io::{self, Read};

use crate::model::Data;

/// Identifies this build, so that no two builds of the grader share entries.
const GRADER_BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), env!("GRADER_SOURCE_HASH"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

pub struct KeyBuilder(blake3::Hasher);

impl Key {
    /// Starts a key that already depends on the grader's own version and sources.
    pub fn builder() -> KeyBuilder {
        KeyBuilder(blake3::Hasher::new()).bytes(GRADER_BUILD)
    }

    pub fn of_data(data: &Data) -> io::Result<Self> {
        data.content_hash().map(Self)
    }

    pub fn of_stream(reader: impl Read) -> io::Result<Self> {
        let hash = blake3::Hasher::new().update_reader(reader)?.finalize();
        Ok(Self(hash))
    }
}

impl KeyBuilder {
    /// Adds bytes and their length, so that two parts cannot be mistaken for one.
    pub fn bytes(mut self, part: impl AsRef<[u8]>) -> Self {
        let length = part.as_ref().len() as u64;
        self.0.update(&length.to_le_bytes()).update(part.as_ref());
        self
    }

    /// Adds a value by its `Debug` form, which covers every field, even one that is added later.
    pub fn value(self, part: impl fmt::Debug) -> Self {
        self.bytes(format!("{part:?}"))
    }

    pub fn key(self, part: Key) -> Self {
        self.bytes(part.0.as_bytes())
    }

    pub fn finish(self) -> Key {
        Key(self.0.finalize())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.to_hex()[..32])
    }
}
