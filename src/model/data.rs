//! The contents of a test file or source file, on disk or in memory.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::pinned_file::PinnedFile;

/// A value and its clones give the same bytes at every read, or else an error that names the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    File(Arc<PinnedFile>),
    Bytes(Arc<[u8]>),
}

impl Data {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(Arc::new(PinnedFile::new(path.into())))
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        match self {
            Self::File(file) => Ok(Box::new(file.open()?)),
            Self::Bytes(bytes) => Ok(Box::new(Cursor::new(Arc::clone(bytes)))),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        self.head(u64::MAX)
    }

    /// The first `max_bytes` bytes.
    pub fn head(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::File(file) => file.size(),
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
        }
    }

    pub fn content_hash(&self) -> io::Result<blake3::Hash> {
        match self {
            Self::File(file) => file.content_hash(),
            Self::Bytes(bytes) => Ok(blake3::hash(bytes)),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(file.path()),
            Self::Bytes(_) => None,
        }
    }
}

/// Serializes as a hash of the contents, for a [`Fingerprint`](super::Fingerprint).
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let hash = self.content_hash().map_err(serde::ser::Error::custom)?;
        out.serialize_str(&hash.to_hex())
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}
