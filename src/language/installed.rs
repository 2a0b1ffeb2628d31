//! Notices changes to the software on this machine, by the sizes and modification times of files.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache::Key;

/// The maximum number of files and folders that are examined in one tree.
const MAX_TREE_ENTRIES: usize = 50_000;
/// These change whenever a shared library or a command is installed for the whole system.
const SYSTEM_INDEXES: [&str; 3] = ["/etc/ld.so.cache", "/usr/bin", "/usr/local/bin"];
const SYSTEM_INCLUDE_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// A key that changes with any of these files, or with the list of entries in any of these folders.
pub fn metadata_fingerprint(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Key {
    let mut key = Key::builder();
    for path in paths {
        let metadata = fs::metadata(&path).ok();
        let state = metadata.map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
        key = key.value((state, path.as_ref()));
    }
    key.finish()
}

/// A key that changes with any file below these folders.
pub fn tree_fingerprint(folders: &[PathBuf]) -> Key {
    metadata_fingerprint(folders.iter().flat_map(|folder| {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        let entries = walk.flatten().take(MAX_TREE_ENTRIES);
        let is_file = |entry: &DirEntry| !entry.file_type().is_dir();
        entries.filter(is_file).map(DirEntry::into_path)
    }))
}

/// A key that changes when something is installed for the system or in a toolchain's folders.
pub fn installed_fingerprint(toolchain_folders: &[PathBuf]) -> Key {
    let own = toolchain_folders.iter().map(PathBuf::as_path);
    metadata_fingerprint(own.chain(SYSTEM_INDEXES.map(Path::new)))
}

/// The folders in which a compiler with these folders finds the headers of installed libraries.
pub fn include_folders(toolchain_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::from(SYSTEM_INCLUDE_FOLDERS.map(PathBuf::from));
    let own = toolchain_folders.iter();
    folders.extend(own.filter(|folder| folder.ends_with("include")).cloned());
    folders.sort();
    folders.dedup();
    folders
}
