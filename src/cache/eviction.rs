//! Keeps the cache within its size by removing the least recently used entries. The modification
//! time of an entry's file records its last use.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A use is recorded only if the last recorded one is older than this, to save writes.
const MIN_TOUCH_INTERVAL: Duration = Duration::from_secs(60);

pub struct EntryFile {
    pub size: u64,
    last_used: SystemTime,
    path: PathBuf,
}

/// Opens an entry, if it is a regular file, and records that it was used.
pub fn open_and_touch(path: &Path) -> Option<File> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let file = File::open(path).ok()?;
    if metadata.modified().ok()?.elapsed().unwrap_or_default() > MIN_TOUCH_INTERVAL {
        let _ = file.set_modified(SystemTime::now());
    }
    Some(file)
}

pub fn list_entries(folder: PathBuf) -> impl Iterator<Item = EntryFile> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some(EntryFile {
            size: metadata.len(),
            last_used: metadata.modified().ok()?,
            path: entry.path(),
        })
    })
}

/// Keeps the most recently used entries that fit in `capacity` bytes, and removes the others.
pub fn evict(mut entries: Vec<EntryFile>, mut capacity: u64) {
    entries.sort_by_key(|entry| Reverse(entry.last_used));
    for entry in entries {
        match capacity.checked_sub(entry.size) {
            Some(remaining) => capacity = remaining,
            None => drop(fs::remove_file(entry.path)),
        }
    }
}
