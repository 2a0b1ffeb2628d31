//! Decides the calls on files that Landlock does not check (`chmod` and locks) or would refuse to
//! an ordinary program (temporary files in `/tmp` and `/dev/shm`).
//!
//! The caller can change its memory at any time. So what is done on its behalf uses a copy of the
//! path and stays inside the working folder, and what may continue is checked again by Landlock.

use std::ffi::{OsStr, OsString};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{Mode, OFlags};

use super::notification::{Answer, Call};
use super::syscalls::LEGACY;

pub fn answer(call: &Call, folder: &Path) -> Answer {
    decide(call, folder)
        .unwrap_or_else(|error| Answer::Deny(error.raw_os_error().unwrap_or(libc::EPERM)))
}

fn decide(call: &Call, folder: &Path) -> io::Result<Answer> {
    let [first, second, third, fourth, ..] = call.arguments;
    let cwd = libc::AT_FDCWD as u64;
    let is_one_of = |calls: &[libc::c_long]| calls.contains(&call.number);
    match call.number {
        libc::SYS_flock | libc::SYS_fcntl => lock(&descriptor_path(call, first), folder),
        libc::SYS_fchmod => chmod(&descriptor_path(call, first), second, folder),
        libc::SYS_fchmodat => chmod(&resolve_at(call, first, second)?, third, folder),
        _ if is_one_of(LEGACY.chmod) => chmod(&resolve_at(call, cwd, first)?, second, folder),
        libc::SYS_openat => open(call, second, third, folder),
        _ if is_one_of(LEGACY.open) => open(call, first, second, folder),
        libc::SYS_linkat => link(call, second, fourth, folder),
        _ if is_one_of(LEGACY.link) => link(call, first, second, folder),
        libc::SYS_unlinkat => unlink(call, second, folder),
        _ if is_one_of(LEGACY.unlink) => unlink(call, first, folder),
        _ => Ok(Answer::Deny(libc::ENOSYS)),
    }
}

/// A lock on a file outside the working folder could stall the file's other users.
fn lock(descriptor: &Path, folder: &Path) -> io::Result<Answer> {
    if fs::read_link(descriptor)?.starts_with(folder) {
        return Ok(Answer::Continue);
    }
    Ok(Answer::Deny(libc::ENOLCK))
}

fn chmod(path: &Path, mode: u64, folder: &Path) -> io::Result<Answer> {
    // The descriptor pins the file, so that the program cannot swap it after the check.
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let pinned = format!("/proc/self/fd/{}", file.as_raw_fd());
    let canonical = fs::read_link(&pinned)?;
    if !canonical.starts_with(folder) {
        return Ok(Answer::Deny(libc::EPERM));
    }
    // The working folder itself keeps its mode, since it serves the next run too.
    if canonical != folder {
        fs::set_permissions(&pinned, fs::Permissions::from_mode(mode as u32 & 0o777))?;
    }
    Ok(Answer::Success)
}

fn open(call: &Call, address: u64, flags: u64, folder: &Path) -> io::Result<Answer> {
    let requested = OFlags::from_bits_retain(flags as u32);
    let names_tmp = || read_path(call, address).is_ok_and(|path| path == Path::new("/tmp"));
    let creation_flags = OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC;
    let (path, flags) = if let Some(path) = redirect(call, address, folder) {
        (path, requested & creation_flags)
    } else if requested.contains(OFlags::TMPFILE) && names_tmp() {
        (folder.into(), OFlags::TMPFILE | OFlags::EXCL)
    } else {
        return Ok(Answer::Continue);
    };
    let flags = flags | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR)?;
    Ok(Answer::Descriptor(file))
}

fn link(call: &Call, old: u64, new: u64, folder: &Path) -> io::Result<Answer> {
    match (redirect(call, old, folder), redirect(call, new, folder)) {
        (Some(old), Some(new)) => fs::hard_link(old, new).map(|()| Answer::Success),
        _ => Ok(Answer::Continue),
    }
}

fn unlink(call: &Call, address: u64, folder: &Path) -> io::Result<Answer> {
    match redirect(call, address, folder) {
        Some(path) => fs::remove_file(path).map(|()| Answer::Success),
        None => Ok(Answer::Continue),
    }
}

/// Copies the path at `address` out of the caller's memory.
fn read_path(call: &Call, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let count = call.memory()?.read_at(&mut bytes, address)?;
    let end = memchr::memchr(0, &bytes[..count]).ok_or(rustix::io::Errno::NAMETOOLONG)?;
    Ok(OsStr::from_bytes(&bytes[..end]).into())
}

/// The link in `/proc` to what one of the caller's descriptors refers to.
fn descriptor_path(call: &Call, descriptor: u64) -> PathBuf {
    match descriptor as i32 {
        libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread).into(),
        number => format!("/proc/{}/fd/{number}", call.thread).into(),
    }
}

/// A path by which the grader reaches the file that the caller names, relative to `directory`.
fn resolve_at(call: &Call, directory: u64, address: u64) -> io::Result<PathBuf> {
    let path = read_path(call, address)?;
    Ok(match path.strip_prefix("/proc/self") {
        Ok(rest) => Path::new(&format!("/proc/{}", call.thread)).join(rest),
        Err(_) => descriptor_path(call, directory).join(path),
    })
}

/// Maps a file directly in `/dev/shm` or `/tmp` to a hidden file in the working folder.
fn redirect(call: &Call, address: u64, folder: &Path) -> Option<PathBuf> {
    let path = read_path(call, address).ok()?;
    let parent = path.parent()?;
    if parent != Path::new("/dev/shm") && parent != Path::new("/tmp") {
        return None;
    }
    let mut name = OsString::from(".shared-");
    name.push(path.file_name()?);
    Some(folder.join(name))
}
