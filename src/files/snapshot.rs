//! Detects changed files by polling their metadata. Unlike change notifications, this also works
//! on network shares and in containers' mounts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use walkdir::os::unix::MetadataExt;
use walkdir::{DirEntry, WalkDir};

/// A hash that changes when a file under `paths` is saved, added or removed.
pub fn snapshot(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_watched).flatten() {
            if !entry.file_type().is_dir()
                && let Ok(file) = entry.metadata()
            {
                let changed_at = (file.ctime(), file.ctime_nsec());
                (entry.path(), file.size(), file.ino(), changed_at).hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}

/// Hidden files, editors' backups and build folders are not watched, unless they were asked for.
fn is_watched(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    let is_ignored = matches!(name, [b'.', ..] | [.., b'~'] | b"target" | b"node_modules");
    entry.depth() == 0 || !is_ignored
}
