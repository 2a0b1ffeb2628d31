//! The one temporary folder of a grader process. One left by a killed grader is removed by the next.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};

use super::clear_folder;
use crate::model::MIB;

const PREFIX: &str = "grader-scratch-";
/// Made once the folder is locked, so that a sweep can tell an abandoned folder from a new one.
const MARKER: &str = "locked";

pub struct Scratch {
    path: PathBuf,
    /// Held until this process ends, however it ends.
    _lock: File,
    made: AtomicU64,
}

impl Scratch {
    /// In `TMPDIR`, or in `/var/tmp` if programs cannot be written and run there.
    pub fn new() -> Result<Self> {
        let first = std::env::temp_dir();
        Self::inside(&first).or_else(|error| Self::inside(Path::new("/var/tmp")).map_err(|_| error)).with_context(
            || {
                format!(
                    "cannot work in {}; set TMPDIR to a folder where programs can be written and run",
                    first.display()
                )
            },
        )
    }

    fn inside(parent: &Path) -> Result<Self> {
        let parent = parent.canonicalize()?;
        ensure!(
            !statvfs(&parent)?.f_flag.contains(StatVfsMountFlags::NOEXEC),
            "it is mounted noexec"
        );
        sweep(&parent);
        let private = fs::Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(private)
            .tempdir_in(&parent)?;
        let lock = File::open(folder.path())?;
        // Some network file systems have no locks. Without the marker the folder is never swept.
        if lock.lock().is_ok() {
            File::create(folder.path().join(MARKER))?;
        }
        Ok(Self {
            path: folder.keep(),
            _lock: lock,
            made: AtomicU64::new(0),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A path in here that nothing has used.
    pub fn fresh_path(&self, kind: &str) -> PathBuf {
        self.path.join(format!(
            "{kind}-{}",
            self.made.fetch_add(1, Ordering::Relaxed)
        ))
    }

    pub fn fresh_folder(&self, kind: &str) -> io::Result<PathBuf> {
        let path = self.fresh_path(kind);
        fs::create_dir(&path).map(|()| path)
    }

    /// Whether the disk has so little room that a program may have failed for that alone.
    pub fn is_full(&self) -> bool {
        let is_short = |free: u64, all: u64, least: u64| all > 0 && free < least;
        statvfs(&self.path).is_ok_and(|disk| {
            is_short(disk.f_bavail * disk.f_frsize, disk.f_blocks, MIB)
                || is_short(disk.f_favail, disk.f_files, 8)
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| {
                found.is_dir() && found.uid() == rustix::process::geteuid().as_raw()
            });
        if is_ours
            && entry.path().join(MARKER).exists()
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

/// The marker goes last, so that a removal that is cut short is taken up again.
fn remove(path: &Path) {
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let _ = clear_folder(&entry.path()).and_then(|()| fs::remove_dir(entry.path()));
        }
    }
    let _ = clear_folder(path).and_then(|()| fs::remove_dir(path));
}
