//! A FIFO between two sandboxes, which neither side can be left waiting to open.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::sandbox::make_fifo;

/// The grader keeps a reading end, so a writer neither blocks in `open` nor gets `SIGPIPE`.
pub struct NamedPipe {
    /// A name in a folder that neither side can change.
    path: PathBuf,
    /// Its name in the manager's folder.
    pub managers_path: PathBuf,
    reader: File,
    writer: Mutex<Option<File>>,
}

impl NamedPipe {
    /// Makes the FIFO at `path`, and gives it the other two names too.
    pub fn new(path: PathBuf, programs_path: &Path, managers_path: PathBuf) -> io::Result<Self> {
        make_fifo(&path)?;
        for name in [programs_path, &managers_path] {
            // An earlier run may have left anything under that name.
            let _ = fs::remove_file(name);
            fs::hard_link(&path, name)?;
        }
        Ok(Self {
            reader: File::options()
                .read(true)
                .custom_flags(libc::O_NONBLOCK)
                .open(&path)?,
            writer: Mutex::new(None),
            path,
            managers_path,
        })
    }

    /// Keeps the reader from seeing the end of the stream, until [`Self::end`] is called.
    pub fn hold_open(&self) -> io::Result<()> {
        *self.writer.lock() = Some(self.open_writer()?);
        Ok(())
    }

    /// Lets the reader see the end of the stream. A reader that opens the FIFO later waits for a
    /// writer, so this must be called again for as long as one may come.
    pub fn end(&self) -> io::Result<()> {
        self.writer.lock().take();
        self.open_writer().map(drop)
    }

    /// Whether a writer has opened it, and none has it open now.
    pub fn was_closed(&self) -> bool {
        let mut watched = [PollFd::new(&self.reader, PollFlags::empty())];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().contains(PollFlags::HUP)
    }

    /// Empties a full pipe, so that a writer whose reader has ended does not block.
    pub fn discard_if_full(&self) -> io::Result<()> {
        let writer = self.open_writer()?;
        let mut watched = [PollFd::new(&writer, PollFlags::OUT)];
        if poll(&mut watched, Some(&Timespec::default())) != Ok(0) {
            return Ok(());
        }
        match (&self.reader).read(&mut vec![0; 1 << 16]) {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    fn open_writer(&self) -> io::Result<File> {
        File::options()
            .write(true)
            .custom_flags(libc::O_NONBLOCK)
            .open(&self.path)
    }
}

impl Drop for NamedPipe {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
