//! The file calls that Landlock cannot judge, or would refuse to an ordinary program.
//!
//! The caller can change its memory at any time. So what we do for it, we do on our own copy of the path and
//! inside the working folder; and what we let proceed, Landlock checks again.

use std::ffi::OsStr;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{Mode, OFlags};

use super::broker::{Answer, Call};
use super::syscalls::OLDER;

pub fn answer(call: &Call, folder: &Path) -> Answer {
    let [first, second, third, fourth, ..] = call.arguments;
    let here = libc::AT_FDCWD as u64;
    let is = |older: &[libc::c_long]| older.contains(&call.number);
    let answer = match call.number {
        libc::SYS_flock | libc::SYS_fcntl => lock(&call.descriptor(first), folder),
        libc::SYS_fchmod => chmod(&call.descriptor(first), second, folder),
        libc::SYS_fchmodat => call
            .path_at(first, second)
            .and_then(|path| chmod(&path, third, folder)),
        _ if is(OLDER.chmod) => call
            .path_at(here, first)
            .and_then(|path| chmod(&path, second, folder)),
        libc::SYS_openat => open(call, second, third, folder),
        _ if is(OLDER.open) => open(call, first, second, folder),
        libc::SYS_linkat => link(call, second, fourth, folder),
        _ if is(OLDER.link) => link(call, first, second, folder),
        libc::SYS_unlinkat => unlink(call, second, folder),
        _ if is(OLDER.unlink) => unlink(call, first, folder),
        _ => Ok(Answer::Refuse(libc::ENOSYS)),
    };
    answer.unwrap_or_else(|error| Answer::Refuse(error.raw_os_error().unwrap_or(libc::EPERM)))
}

/// A lock on a file outside could stall its other users.
fn lock(descriptor: &Path, folder: &Path) -> io::Result<Answer> {
    Ok(if fs::read_link(descriptor)?.starts_with(folder) {
        Answer::Proceed
    } else {
        Answer::Refuse(libc::ENOLCK)
    })
}

fn chmod(path: &Path, mode: u64, folder: &Path) -> io::Result<Answer> {
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let pinned = format!("/proc/self/fd/{}", file.as_raw_fd());
    let real = fs::read_link(&pinned)?;
    if !real.starts_with(folder) {
        return Ok(Answer::Refuse(libc::EPERM));
    }
    // The folder itself serves the next run too.
    if real != folder {
        fs::set_permissions(&pinned, fs::Permissions::from_mode(mode as u32 & 0o777))?;
    }
    Ok(Answer::Done)
}

fn open(call: &Call, path: u64, flags: u64, folder: &Path) -> io::Result<Answer> {
    let asked = OFlags::from_bits_retain(flags as u32);
    let (place, flags) = match call.stand_in(path, folder) {
        Some(place) => (
            place,
            asked & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC),
        ),
        None if asked.contains(OFlags::TMPFILE)
            && call.text(path).is_ok_and(|path| path == Path::new("/tmp")) =>
        {
            (folder.into(), OFlags::TMPFILE | OFlags::EXCL)
        }
        None => return Ok(Answer::Proceed),
    };
    let always = OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(Answer::Descriptor(rustix::fs::open(
        place,
        flags | always,
        Mode::RUSR | Mode::WUSR,
    )?))
}

fn link(call: &Call, old: u64, new: u64, folder: &Path) -> io::Result<Answer> {
    match call.stand_in(old, folder).zip(call.stand_in(new, folder)) {
        Some((old, new)) => fs::hard_link(old, new).map(|()| Answer::Done),
        None => Ok(Answer::Proceed),
    }
}

fn unlink(call: &Call, path: u64, folder: &Path) -> io::Result<Answer> {
    match call.stand_in(path, folder) {
        Some(place) => fs::remove_file(place).map(|()| Answer::Done),
        None => Ok(Answer::Proceed),
    }
}

impl Call {
    fn text(&self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = self.memory()?.read_at(&mut bytes, address)?;
        let end = memchr::memchr(0, &bytes[..count]).ok_or(rustix::io::Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(&bytes[..end]).into())
    }

    fn descriptor(&self, number: u64) -> PathBuf {
        match number as i32 {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.thread).into(),
            number => format!("/proc/{}/fd/{number}", self.thread).into(),
        }
    }

    fn path_at(&self, base: u64, address: u64) -> io::Result<PathBuf> {
        let path = self.text(address)?;
        Ok(match path.strip_prefix("/proc/self") {
            Ok(rest) => Path::new(&format!("/proc/{}", self.thread)).join(rest),
            Err(_) => self.descriptor(base).join(path),
        })
    }

    /// Where a file that the program names in `/dev/shm` or `/tmp` really lies.
    fn stand_in(&self, address: u64, folder: &Path) -> Option<PathBuf> {
        let path = self.text(address).ok()?;
        let name = path.file_name().filter(|_| {
            ["/dev/shm", "/tmp"]
                .iter()
                .any(|shared| path.parent() == Some(Path::new(shared)))
        })?;
        Some(folder.join(OsStr::from_bytes(&[b".shared-", name.as_bytes()].concat())))
    }
}
