//! The temporary folder of one grader process. If a grader is killed, the next one removes its
//! folder.

use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};

use super::backend::Backend;
use super::platform::Native;
use super::untrusted::clear_folder;
use crate::model::MIB;

const PREFIX: &str = "grader-scratch-";
/// A file that is created once the folder is locked. An unlocked folder with this file has been
/// abandoned; one without it may be new.
const MARKER: &str = "locked";
/// A disk with fewer free bytes or fewer free inodes than these counts as full.
const MIN_FREE_BYTES: u64 = MIB;
const MIN_FREE_INODES: u64 = 8;

pub struct Scratch {
    path: PathBuf,
    /// The lock is held until this process ends, however it ends.
    _lock: File,
    next_number: AtomicU64,
}

impl Scratch {
    /// Creates the folder in `TMPDIR`, or in `/var/tmp` if no program can be written and run there.
    pub fn new() -> Result<Self> {
        let preferred = std::env::temp_dir();
        let advice = "set TMPDIR to a folder where programs can be written and run";
        Self::create_in(&preferred)
            .or_else(|error| Self::create_in(Path::new("/var/tmp")).or(Err(error)))
            .with_context(|| format!("cannot work in {}; {advice}", preferred.display()))
    }

    fn create_in(parent: &Path) -> Result<Self> {
        let parent = parent.canonicalize()?;
        ensure!(!Native::is_mounted_noexec(&parent)?, "it is mounted noexec");
        remove_abandoned(&parent);
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&parent)?;
        let lock = File::open(folder.path())?;
        // Some network file systems have no locks. Without the marker, no other grader removes it.
        if lock.lock().is_ok() {
            File::create(folder.path().join(MARKER))?;
        }
        Ok(Self {
            path: folder.keep(),
            _lock: lock,
            next_number: AtomicU64::new(0),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An unused path in the folder, whose file name starts with `prefix`.
    pub fn fresh_path(&self, prefix: &str) -> PathBuf {
        let number = self.next_number.fetch_add(1, Ordering::Relaxed);
        self.path.join(format!("{prefix}-{number}"))
    }

    /// Creates a folder at an unused path.
    pub fn fresh_folder(&self, prefix: &str) -> io::Result<PathBuf> {
        let path = self.fresh_path(prefix);
        fs::create_dir(&path)?;
        Ok(path)
    }

    /// Whether the disk has so little room that a program may have failed for that reason alone.
    pub fn is_full(&self) -> bool {
        // A file system that has no limit reports a total of 0.
        rustix::fs::statvfs(&self.path).is_ok_and(|disk| {
            (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < MIN_FREE_BYTES)
                || (disk.f_files > 0 && disk.f_favail < MIN_FREE_INODES)
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if is_own_scratch_folder(&entry)
            && entry.path().join(MARKER).exists()
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

fn is_own_scratch_folder(entry: &DirEntry) -> bool {
    let user = || rustix::process::geteuid().as_raw();
    let is_own_folder = |metadata: fs::Metadata| metadata.is_dir() && metadata.uid() == user();
    entry.file_name().to_string_lossy().starts_with(PREFIX)
        && entry.metadata().is_ok_and(is_own_folder)
}

/// Removes the marker after the subfolders, so that the next grader resumes a partial removal.
fn remove(path: &Path) {
    let remove_tree = |folder: &Path| clear_folder(folder).and_then(|()| fs::remove_dir(folder));
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let _ = remove_tree(&entry.path());
        }
    }
    let _ = remove_tree(path);
}
