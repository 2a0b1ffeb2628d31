//! Notices saved files by looking at them, which also works on network shares and in containers' mounts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// Differs once a file under `paths` has been saved, added or removed. Hidden files and editors' backups do not count.
pub fn snapshot(paths: &[PathBuf]) -> u64 {
    let is_work = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0
            || !(name.starts_with(b".")
                || name.ends_with(b"~")
                || name == b"target"
                || name == b"node_modules")
    };
    let mut hasher = DefaultHasher::new();
    for entry in paths
        .iter()
        .flat_map(|path| {
            WalkDir::new(path)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_work)
        })
        .flatten()
    {
        if let Some(file) = entry
            .metadata()
            .ok()
            .filter(|_| !entry.file_type().is_dir())
        {
            (
                entry.path(),
                file.size(),
                file.ino(),
                file.ctime(),
                file.ctime_nsec(),
            )
                .hash(&mut hasher);
        }
    }
    hasher.finish()
}
