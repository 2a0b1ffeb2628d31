//! Creates the hidden temporary file that holds a file's new contents until it is renamed.
//!
//! Its name follows from the target's, so the next write removes one that a killed grader left.
//! The crates for atomic writes use random names, and so would leave such a file for ever. A lock
//! tells an abandoned file from one that is still being written.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use tempfile::{Builder, NamedTempFile};

/// Creates the temporary file for `target` in `folder`. If another writer is using the usual name,
/// the file gets a random one.
pub fn create(folder: &Path, target: &Path) -> io::Result<NamedTempFile> {
    let hash = blake3::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    let name = format!(".grader-{}", &hash.to_hex()[..16]);
    let path = folder.join(&name);
    remove_if_abandoned(&path);

    let mut builder = Builder::new();
    builder.prefix(&name);
    builder.permissions(Permissions::from_mode(0o666));
    if let Ok(mut file) = builder.clone().rand_bytes(0).tempfile_in(folder) {
        // On a file system without locks this fails in another way, and nobody removes the file.
        let is_contested = matches!(file.as_file().try_lock(), Err(TryLockError::WouldBlock));
        if !is_contested && is_same_file(file.as_file(), &path) {
            return Ok(file);
        }
        // Another writer took the new file for an abandoned one, and now owns the name.
        file.disable_cleanup(true);
    }
    builder.tempfile_in(folder)
}

fn remove_if_abandoned(path: &Path) {
    let flags = OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    if let Ok(file) = rustix::fs::open(path, flags, Mode::empty()).map(File::from)
        && file.try_lock().is_ok()
        && is_same_file(&file, path)
    {
        let _ = fs::remove_file(path);
    }
}

/// Whether `path` still names the open file.
fn is_same_file(file: &File, path: &Path) -> bool {
    match (file.metadata(), path.symlink_metadata()) {
        (Ok(open), Ok(named)) => open.dev() == named.dev() && open.ino() == named.ino(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_file_is_removed_and_one_in_use_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let new_file = || create(folder.path(), Path::new("grades.csv")).unwrap();
        let first = new_file();
        let second = new_file();
        assert!(first.path() != second.path() && is_same_file(first.as_file(), first.path()));
        drop(second);
        let (file, abandoned) = first.keep().unwrap();
        file.unlock().unwrap();
        assert_eq!(new_file().path(), abandoned);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
