//! Reports which files of a folder were open for writing, and have been closed. Only Linux can.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::inotify;

/// A file with several hard links counts only if it was opened by its name in this folder.
pub struct CloseWatch {
    folder: PathBuf,
    events: OwnedFd,
}

impl CloseWatch {
    /// Watches the folder of `fifo`, which must have a reader. `None` if inotify is absent or used
    /// up, or does not report a trial with that FIFO.
    pub fn beside(fifo: &Path) -> Option<Self> {
        let folder = fifo.parent()?;
        let watch = Self {
            events: watch_folder(folder)?,
            folder: folder.into(),
        };
        let mut options = File::options();
        options.write(true).custom_flags(libc::O_NONBLOCK);
        drop(options.open(fifo).ok()?);
        (watch.take_closed() == [fifo]).then_some(watch)
    }

    /// The files that were closed since the last call.
    pub fn take_closed(&self) -> Vec<PathBuf> {
        let names = read_names(&self.events);
        names.iter().map(|name| self.folder.join(name)).collect()
    }
}

#[cfg(target_os = "linux")]
fn watch_folder(folder: &Path) -> Option<OwnedFd> {
    let events =
        inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK).ok()?;
    inotify::add_watch(&events, folder, inotify::WatchFlags::CLOSE_WRITE).ok()?;
    Some(events)
}

#[cfg(target_os = "linux")]
fn read_names(events: &OwnedFd) -> Vec<String> {
    let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
    let mut reader = inotify::Reader::new(events, &mut buffer);
    let mut names = Vec::new();
    while let Ok(event) = reader.next() {
        names.extend(event.file_name().map(|own| own.to_string_lossy().into()));
    }
    names
}

#[cfg(not(target_os = "linux"))]
fn watch_folder(_: &Path) -> Option<OwnedFd> {
    None
}

#[cfg(not(target_os = "linux"))]
fn read_names(_: &OwnedFd) -> Vec<String> {
    Vec::new()
}
