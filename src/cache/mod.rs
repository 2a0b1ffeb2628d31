//! What is kept between runs, addressed by content.
//!
//! Several graders may share it with no locks: an entry appears by a rename, and is checked against its
//! checksum each time it is read. Whatever goes wrong here is a miss, never an error.

mod journal;
mod key;
mod upkeep;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

pub use journal::Journal;
pub use key::{Key, KeyBuilder};

const CHECKSUM_LENGTH: u64 = 32;

#[derive(Clone, Copy, Debug)]
pub enum EntryKind {
    Program,
    CompileError,
    Header,
    /// What a generator or a reference printed.
    Output,
    Results,
    ToolVersion,
}

impl EntryKind {
    pub const ALL: [Self; 6] = [
        Self::Program,
        Self::CompileError,
        Self::Header,
        Self::Output,
        Self::Results,
        Self::ToolVersion,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "programs",
            Self::CompileError => "compile-errors",
            Self::Header => "headers",
            Self::Output => "outputs",
            Self::Results => "results",
            Self::ToolVersion => "tool-versions",
        }
    }
}

pub struct Cache {
    folder: PathBuf,
    has_grown: AtomicBool,
    trouble: OnceLock<String>,
}

impl Cache {
    /// `GRADER_CACHE_DIR`, or `grader` in the user's cache folder.
    pub fn from_environment() -> Self {
        let variable = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let user_cache =
            || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let folder = variable("GRADER_CACHE_DIR").or_else(|| Some(user_cache()?.join("grader")));
        Self::at(&folder.unwrap_or_else(|| ".grader-cache".into()))
    }

    pub fn at(folder: &Path) -> Self {
        let cache = Self {
            folder: folder.into(),
            has_grown: AtomicBool::new(false),
            trouble: OnceLock::new(),
        };
        // Made now so that the sandbox can hide it. It holds answers, so it is private.
        cache.note(
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder),
        );
        cache
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Why something could not be stored, if that happened.
    pub fn warning(&self) -> Option<String> {
        let (folder, cause) = (self.folder.display(), self.trouble.get()?);
        Some(format!(
            "cannot write to the cache in {folder}: {cause}; set GRADER_CACHE_DIR to a writable folder"
        ))
    }

    /// The entry's contents, if it is there and whole.
    pub fn open(&self, kind: EntryKind, key: Key) -> Option<io::Take<File>> {
        let mut file = open_regular(&self.path(kind, key))?;
        let length = file.seek(SeekFrom::End(-(CHECKSUM_LENGTH as i64))).ok()?;
        let mut checksum = [0; CHECKSUM_LENGTH as usize];
        file.read_exact(&mut checksum)
            .and_then(|()| file.rewind())
            .ok()?;
        let is_whole = checksummer(key)
            .update_reader((&file).take(length))
            .ok()?
            .finalize()
            == checksum;
        (is_whole && file.rewind().is_ok()).then(|| file.take(length))
    }

    pub fn text(&self, kind: EntryKind, key: Key) -> Option<String> {
        io::read_to_string(self.open(kind, key)?).ok()
    }

    pub fn store(
        &self,
        kind: EntryKind,
        key: Key,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        self.note((|| {
            let draft = tempfile::NamedTempFile::new_in(self.prepare(kind)?)?;
            let mut writer =
                BufWriter::with_capacity(1 << 16, Checksummed(draft.as_file(), checksummer(key)));
            write(&mut writer)?;
            let Checksummed(mut file, hasher) = writer.into_inner()?;
            file.write_all(hasher.finalize().as_bytes())?;
            draft.persist(self.path(kind, key))?;
            Ok(())
        })());
    }

    pub fn store_text(&self, kind: EntryKind, key: Key, text: &str) {
        self.store(kind, key, |out| out.write_all(text.as_bytes()));
    }

    fn shelf(&self, kind: EntryKind) -> PathBuf {
        self.folder.join("grader-1").join(kind.name())
    }

    fn path(&self, kind: EntryKind, key: Key) -> PathBuf {
        self.shelf(kind).join(key.to_string())
    }

    fn prepare(&self, kind: EntryKind) -> io::Result<PathBuf> {
        self.has_grown.store(true, Ordering::Relaxed);
        let shelf = self.shelf(kind);
        fs::create_dir_all(&shelf).map(|()| shelf)
    }

    fn note(&self, result: io::Result<()>) {
        if let Err(error) = result {
            self.trouble.get_or_init(|| error.to_string());
        }
    }
}

/// Also marks the entry as used, since the oldest go first when the cache is trimmed.
fn open_regular(path: &Path) -> Option<File> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let file = File::open(path).ok()?;
    if metadata
        .modified()
        .ok()?
        .elapsed()
        .is_ok_and(|age| age > Duration::from_secs(60))
    {
        let _ = file.set_modified(SystemTime::now());
    }
    Some(file)
}

/// The key is part of the checksum, so an entry under another's name is damaged too.
fn checksummer(key: Key) -> blake3::Hasher {
    let mut hasher = blake3::Hasher::new();
    hasher.update(key.to_string().as_bytes());
    hasher
}

struct Checksummed<'a>(&'a File, blake3::Hasher);

impl Write for Checksummed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_with_any_byte_changed_or_cut_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::at(folder.path()), Key::builder().finish());
        cache.store_text(EntryKind::Output, key, "42");
        assert_eq!(cache.text(EntryKind::Output, key).as_deref(), Some("42"));
        let (path, whole) = (
            cache.path(EntryKind::Output, key),
            fs::read(cache.path(EntryKind::Output, key)).unwrap(),
        );
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&changed, &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.text(EntryKind::Output, key), None);
            }
        }
    }
}
