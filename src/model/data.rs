//! The contents of a test file or source file, on disk or in memory.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Data {
    /// Refuses anything but a regular file, since a FIFO would block for ever.
    /// Errors name the file.
    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        match self {
            Self::File(path) => {
                self.size()?;
                let file = File::open(path).map_err(|error| read_error(path, &error))?;
                Ok(Box::new(file))
            }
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
            Self::File(path) => match fs::metadata(path) {
                Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
                Ok(_) => Err(read_error(path, &io::Error::other("not a regular file"))),
                Err(error) => Err(read_error(path, &error)),
            },
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }
}

/// Serializes as a hash of the contents, for a [`Fingerprint`](super::Fingerprint).
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut hasher = blake3::Hasher::new();
        let hashed = self.open().and_then(|reader| hasher.update_reader(reader));
        let hasher = hashed.map_err(serde::ser::Error::custom)?;
        out.serialize_str(&hasher.finalize().to_hex())
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

fn read_error(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot read {}: {error}", path.display()),
    )
}
