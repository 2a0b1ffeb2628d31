//! A file whose contents must stay the same for as long as the grader uses it.
//!
//! A file is read many times: to be hashed for the cache, to be judged, and to be shown. If it
//! changed in between, a result would be stored or reported for contents that were never judged.
//! So the first read records the file's size and times, and a later read fails if they differ.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, hash};

use parking_lot::Mutex;

/// Two of them are equal if their paths are.
pub struct PinnedFile {
    path: PathBuf,
    version: Mutex<Option<Version>>,
    hash: OnceLock<blake3::Hash>,
}

#[derive(Clone, Copy, PartialEq)]
struct Version {
    size: u64,
    modified_ns: i64,
    changed_ns: i64,
}

/// Fails as soon as the file has changed under it.
pub struct PinnedReader {
    pinned: Arc<PinnedFile>,
    file: File,
    version: Version,
}

impl PinnedFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            version: Mutex::new(None),
            hash: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses anything but a regular file, since opening a FIFO would block for ever.
    pub fn size(&self) -> io::Result<u64> {
        match fs::metadata(&self.path) {
            Ok(metadata) if metadata.is_file() => Ok(metadata.len()),
            Ok(_) => Err(self.with_name(&io::Error::other("not a regular file"))),
            Err(error) => Err(self.with_name(&error)),
        }
    }

    pub fn open(self: &Arc<Self>) -> io::Result<PinnedReader> {
        self.size()?;
        let file = File::open(&self.path).map_err(|error| self.with_name(&error))?;
        let mut reader = PinnedReader {
            pinned: Arc::clone(self),
            version: Version::of(&file.metadata().map_err(|error| self.with_name(&error))?),
            file,
        };
        let mut pinned = self.version.lock();
        if *pinned.get_or_insert(reader.version) != reader.version {
            // A file that was only touched, or saved with the same contents, is still good.
            match self.hash.get() {
                Some(hash) if *hash == hash_of(&mut reader)? => reader.file.rewind()?,
                _ => return Err(self.changed()),
            }
            *pinned = Some(reader.version);
        }
        Ok(reader)
    }

    /// The hash of the contents, which is computed once.
    pub fn content_hash(self: &Arc<Self>) -> io::Result<blake3::Hash> {
        if let Some(hash) = self.hash.get() {
            return Ok(*hash);
        }
        let hash = hash_of(&mut self.open()?)?;
        Ok(*self.hash.get_or_init(|| hash))
    }

    fn with_name(&self, error: &io::Error) -> io::Error {
        let message = format!("cannot read {}: {error}", self.path.display());
        io::Error::new(error.kind(), message)
    }

    fn changed(&self) -> io::Error {
        let path = self.path.display();
        io::Error::other(format!("{path} changed during the run; run again"))
    }
}

impl Version {
    fn of(file: &Metadata) -> Self {
        let nanoseconds =
            |seconds: i64, rest| seconds.wrapping_mul(1_000_000_000).wrapping_add(rest);
        Self {
            size: file.len(),
            modified_ns: nanoseconds(file.mtime(), file.mtime_nsec()),
            changed_ns: nanoseconds(file.ctime(), file.ctime_nsec()),
        }
    }
}

impl Read for PinnedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let with_name = |error| self.pinned.with_name(&error);
        let count = self.file.read(buffer).map_err(with_name)?;
        if Version::of(&self.file.metadata().map_err(with_name)?) != self.version {
            return Err(self.pinned.changed());
        }
        Ok(count)
    }
}

fn hash_of(reader: &mut PinnedReader) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(reader)?.finalize())
}

impl PartialEq for PinnedFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for PinnedFile {}

impl hash::Hash for PinnedFile {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        self.path.hash(hasher);
    }
}

impl fmt::Debug for PinnedFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_file_cannot_be_read_until_it_is_restored() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("1.out");
        fs::write(&path, "3").unwrap();
        let pinned = Arc::new(PinnedFile::new(path.clone()));
        pinned.content_hash().unwrap();
        let opened_before = pinned.open().unwrap();

        fs::write(&path, "999").unwrap();
        for error in [io::read_to_string(opened_before).err(), pinned.open().err()] {
            assert!(error.unwrap().to_string().contains("1.out changed"));
        }

        fs::write(&path, "3").unwrap();
        assert_eq!(io::read_to_string(pinned.open().unwrap()).unwrap(), "3");
    }
}
