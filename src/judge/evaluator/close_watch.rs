//! Reports which files of a folder were open for writing, and have been closed.

use std::ffi::OsStr;
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

/// A file with several hard links counts only if it was opened by its name in this folder.
pub struct CloseWatch {
    folder: PathBuf,
    events: OwnedFd,
}

impl CloseWatch {
    /// Watches the folder of `fifo`, which must have a reader. `None` if inotify is used up, or does
    /// not report a trial with that FIFO.
    pub fn beside(fifo: &Path) -> Option<Self> {
        let watch = Self {
            folder: fifo.parent()?.into(),
            events: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
        };
        inotify::add_watch(&watch.events, &watch.folder, WatchFlags::CLOSE_WRITE).ok()?;
        let mut options = File::options();
        drop(
            options
                .write(true)
                .custom_flags(libc::O_NONBLOCK)
                .open(fifo)
                .ok()?,
        );
        (watch.take_closed() == [fifo]).then_some(watch)
    }

    /// The files that were closed since the last call.
    pub fn take_closed(&self) -> Vec<PathBuf> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        let mut paths = Vec::new();
        while let Ok(event) = reader.next() {
            let name = event
                .file_name()
                .map(|own| OsStr::from_bytes(own.to_bytes()));
            paths.extend(name.map(|name| self.folder.join(name)));
        }
        paths
    }
}
