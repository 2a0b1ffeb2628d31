//! The cache's folder on disk: where it is, and how entries are stored, read and removed.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::checksum;
use super::entry_kind::EntryKind;
use super::eviction::{evict, list_entries, open_and_touch};
use super::key::Key;
use crate::model::MIB;

/// Maximum size of the cache in MiB, unless `GRADER_CACHE_MIB` sets another.
const DEFAULT_CAPACITY_MIB: u64 = 2048;

pub struct Cache {
    folder: PathBuf,
    /// Something has been stored since the last eviction.
    has_grown: AtomicBool,
    first_write_error: OnceLock<String>,
}

impl Cache {
    /// Uses `GRADER_CACHE_DIR`, or else `grader` in the user's cache folder.
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let folder = if let Some(folder) = variable("GRADER_CACHE_DIR") {
            folder.into()
        } else if let Some(user_cache) = variable("XDG_CACHE_HOME") {
            Path::new(&user_cache).join("grader")
        } else {
            std::env::home_dir().map_or(".grader-cache".into(), |home| home.join(".cache/grader"))
        };
        Self::at(&folder)
    }

    pub fn at(folder: &Path) -> Self {
        let cache = Self {
            folder: folder.into(),
            has_grown: AtomicBool::new(false),
            first_write_error: OnceLock::new(),
        };
        // The folder must exist for the sandbox to hide it. It holds answers, so it is private.
        cache.record_error(DirBuilder::new().recursive(true).mode(0o700).create(folder));
        cache
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A message for the user, if something could not be stored.
    pub fn warning(&self) -> Option<String> {
        let cause = self.first_write_error.get()?;
        let folder = self.folder.display();
        Some(format!(
            "cannot write to the cache in {folder}: {cause}; \
             set GRADER_CACHE_DIR to a writable folder"
        ))
    }

    /// Returns a reader of the entry's contents, if it exists and is intact.
    pub fn open(&self, kind: EntryKind, key: Key) -> Option<io::Take<File>> {
        checksum::verify(open_and_touch(&self.entry_path(kind, key))?, key)
    }

    pub fn text(&self, kind: EntryKind, key: Key) -> Option<String> {
        io::read_to_string(self.open(kind, key)?).ok()
    }

    /// Stores what `write` writes. A failure shows only in [`Self::warning`].
    pub fn store(
        &self,
        kind: EntryKind,
        key: Key,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        let stored = self.prepare_write(kind).and_then(|folder| {
            let temporary = tempfile::NamedTempFile::new_in(folder)?;
            checksum::write_with_checksum(temporary.as_file(), key, write)?;
            Ok(temporary.persist(self.entry_path(kind, key))?)
        });
        self.record_error(stored);
    }

    pub fn store_text(&self, kind: EntryKind, key: Key, text: &str) {
        self.store(kind, key, |out| out.write_all(text.as_bytes()));
    }

    pub fn remove(&self, kind: EntryKind, key: Key) {
        let path = self.entry_path(kind, key);
        if path.exists() {
            self.record_error(fs::remove_file(path));
        }
    }

    /// Maximum size of the cache in bytes.
    pub fn capacity(&self) -> u64 {
        let setting = std::env::var("GRADER_CACHE_MIB").unwrap_or_default();
        let mib = setting.trim().parse().unwrap_or(DEFAULT_CAPACITY_MIB);
        mib.saturating_mul(MIB)
    }

    /// The number of entries of one kind, and their total bytes.
    pub fn measure(&self, kind: EntryKind) -> (usize, u64) {
        let entries: Vec<_> = list_entries(self.kind_folder(kind)).collect();
        (entries.len(), entries.iter().map(|entry| entry.size).sum())
    }

    /// If the cache has grown, removes the least recently used entries until the rest fit.
    pub fn evict(&self) {
        if self.has_grown.swap(false, Ordering::Relaxed) {
            let folders = EntryKind::ALL.map(|kind| self.kind_folder(kind));
            let entries = folders.into_iter().flat_map(list_entries).collect();
            evict(entries, self.capacity());
        }
    }

    /// Removes all entries, and leaves alone whatever else is in the cache's folder.
    pub fn clear(&self) -> io::Result<()> {
        let folders = EntryKind::ALL.map(|kind| self.kind_folder(kind));
        let mut existing = folders.iter().filter(|folder| folder.exists());
        existing.try_for_each(fs::remove_dir_all)
    }

    pub(super) fn entry_path(&self, kind: EntryKind, key: Key) -> PathBuf {
        self.kind_folder(kind).join(key.to_string())
    }

    /// Creates the folder for entries of this kind, and returns it.
    pub(super) fn prepare_write(&self, kind: EntryKind) -> io::Result<PathBuf> {
        self.has_grown.store(true, Ordering::Relaxed);
        let folder = self.kind_folder(kind);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Keeps the first error for [`Self::warning`].
    pub(super) fn record_error<T>(&self, result: io::Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.first_write_error.get_or_init(|| error.to_string());
        }
        result.ok()
    }

    fn kind_folder(&self, kind: EntryKind) -> PathBuf {
        self.folder.join("grader-1").join(kind.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_with_any_byte_changed_or_cut_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        let key = Key::builder().finish();
        cache.store_text(EntryKind::Output, key, "42");
        assert_eq!(cache.text(EntryKind::Output, key).as_deref(), Some("42"));
        let path = cache.entry_path(EntryKind::Output, key);
        let intact = fs::read(&path).unwrap();
        for index in 0..intact.len() {
            let mut changed = intact.clone();
            changed[index] ^= 1;
            for damaged in [&changed, &intact[..index]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.text(EntryKind::Output, key), None);
            }
        }
    }
}
