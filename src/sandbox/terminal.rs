//! Pseudo-terminals for a program's input and output. See pty(7) and termios(3).

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fcntl_setfl};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

/// A terminal from which a program reads what the caller types.
pub struct Terminal {
    master: File,
    program_end: OwnedFd,
    /// Another open file of the program's end, which does not block.
    probe: OwnedFd,
    path: PathBuf,
    is_canonical: bool,
}

impl Terminal {
    /// At the start of a line in canonical mode, this makes one read return nothing.
    pub const END_OF_FILE: u8 = 4;

    /// It starts in canonical mode.
    pub fn open() -> io::Result<Self> {
        let (master, path) = open_master()?;
        fcntl_setfl(&master, OFlags::NONBLOCK)?;
        let mut terminal = Self {
            master: master.into(),
            program_end: open_slave(&path, OFlags::RDONLY)?,
            probe: open_slave(&path, OFlags::RDONLY | OFlags::NONBLOCK)?,
            path,
            is_canonical: false,
        };
        terminal.set_canonical(true)?;
        Ok(terminal)
    }

    pub fn program_end(&self) -> BorrowedFd<'_> {
        self.program_end.as_fd()
    }

    /// The file that the program opens if it opens `/dev/stdin`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In canonical mode a read returns one line, which must be short. Otherwise any bytes pass.
    pub fn set_canonical(&mut self, is_canonical: bool) -> io::Result<()> {
        if is_canonical == std::mem::replace(&mut self.is_canonical, is_canonical) {
            return Ok(());
        }
        let mut settings = tcgetattr(&self.probe)?;
        settings.make_raw();
        settings.local_modes.set(LocalModes::ICANON, is_canonical);
        for unused in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL] {
            settings.special_codes[unused] = libc::_POSIX_VDISABLE;
        }
        Ok(tcsetattr(&self.probe, OptionalActions::Now, &settings)?)
    }

    /// Returns how many of the bytes there was room for.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.master.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            written => written,
        }
    }

    pub fn has_unread_input(&self) -> io::Result<bool> {
        let mut watched = [PollFd::new(&self.probe, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())))? > 0)
    }

    /// Whether some task is inside a read of the terminal. Linux lets only one in at a time, and
    /// refuses a second that does not block, even if it asks for no bytes (`n_tty_read`).
    pub fn has_blocked_reader(&self) -> bool {
        rustix::io::read(&self.probe, &mut [0_u8; 0]) == Err(Errno::AGAIN)
    }

    /// Tries [`Self::has_blocked_reader`] on a reader of its own.
    pub(super) fn shows_blocked_readers() -> io::Result<bool> {
        let mut terminal = Self::open()?;
        if terminal.has_blocked_reader() {
            return Ok(false);
        }
        let mut reader = File::from(terminal.program_end.try_clone()?);
        let reading = thread::Builder::new().spawn(move || reader.read(&mut [0]))?;
        let is_seen = (0..1000).any(|_| {
            thread::sleep(Duration::from_millis(1));
            terminal.has_blocked_reader()
        });
        terminal.write(b"\n")?;
        drop(reading.join());
        Ok(is_seen)
    }
}

/// The end to read from and the end to write to, of a terminal that changes no byte.
pub fn open_for_output() -> io::Result<(OwnedFd, OwnedFd)> {
    let (master, path) = open_master()?;
    let slave = open_slave(&path, OFlags::WRONLY)?;
    let mut settings = tcgetattr(&slave)?;
    settings.make_raw();
    tcsetattr(&slave, OptionalActions::Now, &settings)?;
    Ok((master, slave))
}

fn open_master() -> io::Result<(OwnedFd, PathBuf)> {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    // macOS has no flag for this. A launcher that starts meanwhile closes what it inherits.
    fcntl_setfd(&master, FdFlags::CLOEXEC)?;
    grantpt(&master)?;
    unlockpt(&master)?;
    let name = ptsname(&master, Vec::new())?.into_bytes();
    Ok((master, std::ffi::OsString::from_vec(name).into()))
}

fn open_slave(path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
    let flags = flags | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?)
}
