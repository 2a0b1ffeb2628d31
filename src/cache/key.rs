//! The address of a cache entry: a hash of all that went into it.

use std::fmt;
use std::io::{self, Read};

use crate::model::Data;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

pub struct KeyBuilder(blake3::Hasher);

impl Key {
    /// Every key holds the grader's own version.
    pub fn builder() -> KeyBuilder {
        KeyBuilder(blake3::Hasher::new()).bytes(concat!(
            env!("CARGO_PKG_VERSION"),
            env!("GRADER_SOURCE_HASH")
        ))
    }

    pub fn of_data(data: &Data) -> io::Result<Self> {
        Self::of_stream(data.open()?)
    }

    pub fn of_stream(reader: impl Read) -> io::Result<Self> {
        Ok(Self(
            blake3::Hasher::new().update_reader(reader)?.finalize(),
        ))
    }
}

impl KeyBuilder {
    /// With its length, so that parts cannot run together.
    pub fn bytes(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0
            .update(&(part.as_ref().len() as u64).to_le_bytes())
            .update(part.as_ref());
        self
    }

    /// By its `Debug` form, which takes in every field, also those added later.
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
