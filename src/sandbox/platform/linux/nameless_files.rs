//! Measures a run's files that have no name: memfds, which are memory, and `O_TMPFILE` and removed
//! files, which are disk use.
//!
//! A program can hold such a file where `/proc` does not show it, as in a mapping or in a socket's
//! queue. So the grader keeps a descriptor of its own from the moment the file has no name, and
//! closes it when the kernel says that nobody else has the file open. A scan of the run's
//! descriptors finds the files that the grader could not keep.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use rustix::fs::{FlockOperation, flock};

use super::procfs::Process;

/// The most files that are kept for one run, so that no run uses up the grader's descriptors.
const MAX_KEPT_FILES: usize = 32;
/// `libc` does not name this `fcntl` command.
const F_SETSIG: libc::c_int = 10;

/// A file's device and inode.
type FileId = (u64, u64);

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Memory,
    Disk,
}

#[derive(Clone, Copy, Default)]
pub struct NamelessBytes {
    pub memory: u64,
    pub disk: u64,
}

#[derive(Default)]
pub struct NamelessFiles {
    kept: HashMap<FileId, (Storage, File)>,
    /// The other files that the last scan found, with their sizes.
    scanned: HashMap<FileId, (Storage, u64)>,
    /// The highest totals since [`Self::take_peak`] was last called.
    peak: NamelessBytes,
}

impl NamelessFiles {
    /// Keeps a file that the run is about to be given, or whose name it is about to remove.
    pub fn keep(&mut self, file: &OwnedFd, storage: Storage) -> io::Result<()> {
        self.measure();
        if storage == Storage::Memory {
            // A lease cannot see a memfd's first descriptor. This lock lasts as long as that does.
            flock(file, FlockOperation::NonBlockingLockShared)?;
        }
        let own = File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
        let id = id_of(&own.metadata()?);
        if self.kept.len() < MAX_KEPT_FILES && is_open_elsewhere(&own, storage) {
            self.scanned.remove(&id);
            self.kept.insert(id, (storage, own));
        }
        Ok(())
    }

    /// Looks through the descriptors of these processes. `input` does not count.
    pub fn scan(&mut self, processes: &[Process], input: Option<&File>) {
        let input = input.and_then(|file| Some(id_of(&file.metadata().ok()?)));
        self.scanned.clear();
        for descriptor in processes.iter().flat_map(Process::descriptors) {
            if let Ok(file) = fs::metadata(&descriptor)
                && is_nameless(&file)
                && Some(id_of(&file)) != input
                && !self.kept.contains_key(&id_of(&file))
            {
                let target = fs::read_link(&descriptor).unwrap_or_default();
                let is_memfd = target.to_string_lossy().starts_with("/memfd:");
                let storage = if is_memfd {
                    Storage::Memory
                } else {
                    Storage::Disk
                };
                self.scanned
                    .insert(id_of(&file), (storage, bytes_of(&file)));
            }
        }
    }

    pub fn take_peak(&mut self) -> NamelessBytes {
        self.measure();
        std::mem::take(&mut self.peak)
    }

    /// The inodes of the memfds that are counted here.
    pub fn memfd_inodes(&self) -> Vec<u64> {
        let kept = self.kept.iter().map(|(id, (storage, _))| (id, storage));
        let scanned = self.scanned.iter().map(|(id, (storage, _))| (id, storage));
        let memfds = kept
            .chain(scanned)
            .filter(|(_, storage)| **storage == Storage::Memory);
        memfds.map(|((_, inode), _)| *inode).collect()
    }

    /// A file that the run has closed is measured one last time, so no peak goes unseen.
    fn measure(&mut self) {
        let mut sizes = Vec::from_iter(self.scanned.values().copied());
        self.kept.retain(|_, (storage, file)| {
            let metadata = file.metadata().ok().filter(is_nameless);
            sizes.extend(metadata.map(|file| (*storage, bytes_of(&file))));
            is_open_elsewhere(file, *storage)
        });
        let total = |wanted| {
            let sizes = sizes.iter().filter(|(storage, _)| *storage == wanted);
            sizes.map(|(_, bytes)| bytes).sum()
        };
        self.peak.memory = self.peak.memory.max(total(Storage::Memory));
        self.peak.disk = self.peak.disk.max(total(Storage::Disk));
    }
}

/// The kernel grants a write lease only on a file that nobody else has open or mapped. On a file
/// system without leases the answer is no. See fcntl(2).
fn is_open_elsewhere(file: &File, storage: Storage) -> bool {
    if storage == Storage::Memory && flock(file, FlockOperation::NonBlockingLockExclusive).is_err()
    {
        return true;
    }
    // SAFETY: these commands take a number, and touch no memory.
    let fcntl =
        |command, value: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), command, value) };
    // Whoever opens a leased file sends its holder a signal. This one is ignored by default.
    if fcntl(F_SETSIG, libc::SIGURG) < 0 {
        return false;
    }
    if fcntl(libc::F_SETLEASE, libc::F_WRLCK) < 0 {
        return io::Error::last_os_error().raw_os_error() == Some(libc::EAGAIN);
    }
    fcntl(libc::F_SETLEASE, libc::F_UNLCK);
    false
}

fn is_nameless(file: &Metadata) -> bool {
    file.is_file() && file.nlink() == 0
}

fn id_of(file: &Metadata) -> FileId {
    (file.dev(), file.ino())
}

fn bytes_of(file: &Metadata) -> u64 {
    file.blocks() * 512
}
