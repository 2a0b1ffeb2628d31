//! Decides the calls on files that Landlock does not check (`chmod` and locks) or would refuse to
//! an ordinary program (temporary files in `/tmp` and `/dev/shm`). At either level, it also keeps
//! track of the files that are left without a name.
//!
//! The caller can change its memory at any time. So what is done on its behalf uses a copy of the
//! path and stays inside the working folder, and what may continue is checked again by Landlock.

use std::ffi::{OsStr, OsString};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{FileType, MemfdFlags, Mode, OFlags};

use super::nameless_files::{NamelessFiles, Storage};
use super::namespaces::root_mount_point;
use super::notification::{Answer, Call};
use super::syscalls::LEGACY;

pub fn answer(call: &Call, folder: &Path, nameless: &mut NamelessFiles) -> Answer {
    decide(call, folder, nameless)
        .unwrap_or_else(|error| Answer::Deny(error.raw_os_error().unwrap_or(libc::EPERM)))
}

/// Whether the call removes a file's name, or opens a file that has none.
pub fn may_leave_no_name(call: &Call) -> bool {
    let is_tmpfile = |argument: usize| to_flags(call.arguments[argument]).contains(OFlags::TMPFILE);
    match call.number {
        libc::SYS_openat => is_tmpfile(2),
        number if LEGACY.open.contains(&number) => is_tmpfile(1),
        number => number == libc::SYS_unlinkat || LEGACY.unlink.contains(&number),
    }
}

fn decide(call: &Call, folder: &Path, nameless: &mut NamelessFiles) -> io::Result<Answer> {
    let [first, second, third, fourth, ..] = call.arguments;
    let cwd = libc::AT_FDCWD as u64;
    let is_one_of = |calls: &[libc::c_long]| calls.contains(&call.number);
    match call.number {
        libc::SYS_flock | libc::SYS_fcntl => lock(&descriptor_path(call, first), folder),
        libc::SYS_fchmod => chmod(&descriptor_path(call, first), second, folder),
        libc::SYS_fchmodat => chmod(&resolve_at(call, first, second)?, third, folder),
        _ if is_one_of(LEGACY.chmod) => chmod(&resolve_at(call, cwd, first)?, second, folder),
        libc::SYS_memfd_create => Ok(create_memfd(call, nameless).unwrap_or(Answer::Continue)),
        libc::SYS_openat if may_leave_no_name(call) => {
            let created = create_tmpfile(call, [first, second, third, fourth], folder, nameless);
            Ok(created.unwrap_or(Answer::Continue))
        }
        _ if is_one_of(LEGACY.open) && may_leave_no_name(call) => {
            let created = create_tmpfile(call, [cwd, first, second, third], folder, nameless);
            Ok(created.unwrap_or(Answer::Continue))
        }
        libc::SYS_openat => open(call, second, third, folder),
        _ if is_one_of(LEGACY.open) => open(call, first, second, folder),
        libc::SYS_linkat => link(call, second, fourth, folder),
        _ if is_one_of(LEGACY.link) => link(call, first, second, folder),
        libc::SYS_unlinkat => unlink(call, first, second, folder, nameless),
        _ if is_one_of(LEGACY.unlink) => unlink(call, cwd, first, folder, nameless),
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
    let Some(path) = redirect(call, address, folder) else {
        return Ok(Answer::Continue);
    };
    let flags = to_flags(flags);
    let creation = flags & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
    let own = creation | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = rustix::fs::open(path, own, Mode::RUSR | Mode::WUSR)?;
    Ok(Answer::Descriptor { file, flags })
}

fn create_memfd(call: &Call, nameless: &mut NamelessFiles) -> io::Result<Answer> {
    let requested = MemfdFlags::from_bits_retain(call.arguments[1] as u32);
    let name = read_path(call, call.arguments[0])?;
    let file = rustix::fs::memfd_create(name, requested | MemfdFlags::CLOEXEC)?;
    nameless.keep(&file, Storage::Memory)?;
    let mut flags = OFlags::empty();
    flags.set(OFlags::CLOEXEC, requested.contains(MemfdFlags::CLOEXEC));
    Ok(Answer::Descriptor { file, flags })
}

/// `arguments` are those of `openat`. A file that is asked for in `/tmp` is made in `folder`.
fn create_tmpfile(
    call: &Call,
    arguments: [u64; 4],
    folder: &Path,
    nameless: &mut NamelessFiles,
) -> io::Result<Answer> {
    let [directory, address, flags, mode] = arguments;
    let parent = if read_path(call, address)? == Path::new("/tmp") {
        folder.into()
    } else {
        resolve_at(call, directory, address)?
    };
    let parent = pin_writable(&parent, OFlags::DIRECTORY, folder)?;
    let (flags, mode) = (to_flags(flags), Mode::from_raw_mode(mode as u32 & 0o755));
    let file = rustix::fs::openat(parent, ".", flags | OFlags::CLOEXEC, mode)?;
    // A file that cannot be kept is left to the scan.
    let _ = nameless.keep(&file, Storage::Disk);
    Ok(Answer::Descriptor { file, flags })
}

/// Opens a path without reading it. Fails unless it lies where the program may write.
fn pin_writable(path: &Path, flags: OFlags, folder: &Path) -> io::Result<OwnedFd> {
    let file = rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let canonical = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    // Under namespaces a path shows below the program's root, where all else is read-only.
    if canonical.starts_with(folder) || canonical.starts_with(root_mount_point(folder)) {
        return Ok(file);
    }
    Err(io::ErrorKind::PermissionDenied.into())
}

fn to_flags(argument: u64) -> OFlags {
    OFlags::from_bits_retain(argument as u32)
}

fn link(call: &Call, old: u64, new: u64, folder: &Path) -> io::Result<Answer> {
    match (redirect(call, old, folder), redirect(call, new, folder)) {
        (Some(old), Some(new)) => fs::hard_link(old, new).map(|()| Answer::Success),
        _ => Ok(Answer::Continue),
    }
}

fn unlink(
    call: &Call,
    directory: u64,
    address: u64,
    folder: &Path,
    nameless: &mut NamelessFiles,
) -> io::Result<Answer> {
    let redirected = redirect(call, address, folder).filter(|path| path.is_file());
    let path = redirected
        .clone()
        .map_or_else(|| resolve_at(call, directory, address), Ok);
    if let Ok(file) = path.and_then(|path| pin_writable(&path, OFlags::NOFOLLOW, folder))
        && FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_file()
    {
        let _ = nameless.keep(&file, Storage::Disk);
    }
    match redirected {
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
        Err(_) if path.is_absolute() => {
            let root = OsString::from(format!("/proc/{}/root", call.thread));
            [root, path.into()].join(OsStr::new("")).into()
        }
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
