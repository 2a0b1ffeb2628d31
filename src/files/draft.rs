//! The hidden file in which a new version is written before it takes the old one's place.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use tempfile::{Builder, NamedTempFile};

/// Its name follows from that of `target`, so the next write removes one that a killed grader left.
/// A lock tells such a one from a draft that is still being written.
pub fn create(folder: &Path, target: &Path) -> io::Result<NamedTempFile> {
    let hash = blake3::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    let name = format!(".grader-{}", &hash.to_hex()[..16]);
    let path = folder.join(&name);
    let flags = OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    if let Ok(old) = rustix::fs::open(&path, flags, Mode::empty()).map(File::from)
        && old.try_lock().is_ok()
        && is_at(&old, &path)
    {
        let _ = fs::remove_file(&path);
    }
    let mut builder = Builder::new();
    builder
        .prefix(&name)
        .permissions(Permissions::from_mode(0o666));
    if let Ok(mut draft) = builder.clone().rand_bytes(0).tempfile_in(folder) {
        // Where there are no locks, nobody removes a draft either.
        let is_contested = matches!(
            draft.as_file().try_lock(),
            Err(fs::TryLockError::WouldBlock)
        );
        if !is_contested && is_at(draft.as_file(), &path) {
            return Ok(draft);
        }
        // Another writer took it for abandoned, and the name is now theirs.
        draft.disable_cleanup(true);
    }
    builder.tempfile_in(folder)
}

fn is_at(file: &File, path: &Path) -> bool {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    file.metadata()
        .map(identity)
        .ok()
        .zip(path.symlink_metadata().map(identity).ok())
        .is_some_and(|(a, b)| a == b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_draft_is_removed_and_a_live_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let draft = || create(folder.path(), Path::new("grades.csv")).unwrap();
        let (first, second) = (draft(), draft());
        assert!(first.path() != second.path() && is_at(first.as_file(), first.path()));
        drop(second);
        let (file, abandoned) = first.keep().unwrap();
        file.unlock().unwrap();
        assert_eq!(draft().path(), abandoned);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
