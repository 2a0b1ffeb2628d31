//! The temporary folder of one grader process. If a grader is killed, the next one removes its
//! folder.

use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::backend::Backend;
use super::job::MIN_DISK_LIMIT;
use super::platform::Native;
use super::untrusted::{MAX_ENTRIES, clear_folder};
use crate::model::MIB;

const PREFIX: &str = "grader-scratch-";
/// A file that is created once the folder is locked. An unlocked folder with this file has been
/// abandoned; one without it may be new.
const MARKER: &str = "locked";
const FALLBACK_FOLDER: &str = "/var/tmp";
/// A trial allocation is slow on some file systems, so its success counts for this long.
const ALLOCATION_INTERVAL: Duration = Duration::from_secs(3);

pub struct Scratch {
    path: PathBuf,
    /// The lock is held until this process ends, however it ends.
    _lock: File,
    next_number: AtomicU64,
    /// The time and size of the last trial allocation, if it succeeded.
    last_allocation: Mutex<Option<(Instant, u64)>>,
}

impl Scratch {
    /// Creates the folder in `TMPDIR`, or in `/var/tmp` if no program can be written and run there,
    /// or only that has room for a run's files.
    pub fn new() -> Result<Self> {
        let preferred = std::env::temp_dir();
        let advice = "set TMPDIR to a folder where programs can be written and run";
        let mut folders = [preferred.as_path(), Path::new(FALLBACK_FOLDER)];
        folders.sort_by_key(|folder| free_space(folder) < 2 * MIN_DISK_LIMIT);
        Self::create_in(folders[0])
            .or_else(|error| Self::create_in(folders[1]).or(Err(error)))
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
            last_allocation: Mutex::new(None),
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

    /// Whether the disk has too little room for even a small file.
    pub(super) fn is_full(&self) -> bool {
        free_space(&self.path) < MIB
    }

    /// Whether a file of this size can be made. Unlike the free space, this shows a quota.
    pub(super) fn can_hold(&self, bytes: u64) -> bool {
        let mut last_success = self.last_allocation.lock();
        if last_success
            .is_some_and(|(time, held)| held >= bytes && time.elapsed() < ALLOCATION_INTERVAL)
        {
            return true;
        }
        let allocate = |file| Native::allocate(&file, bytes).unwrap_or(Ok(()));
        let is_allocated = tempfile::tempfile_in(&self.path).and_then(allocate).is_ok();
        *last_success = is_allocated.then(|| (Instant::now(), bytes));
        is_allocated
    }
}

/// The bytes that can be written in a folder, or 0 if it cannot take the files of one run.
pub(super) fn free_space(folder: &Path) -> u64 {
    // A file system that has no limit reports a total of 0.
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail < MAX_ENTRIES as u64 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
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
