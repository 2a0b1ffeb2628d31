//! Reads the address in a `bind` or `connect` call, and finds its place in the working folder.
//! See unix(7).

use std::ffi::{OsStr, OsString};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use rustix::fs::{AtFlags, FileType, Mode, OFlags};
use rustix::io::Errno;

use super::notification::Call;

/// The bytes with which the address of every Unix socket starts.
const FAMILY: [u8; 2] = (libc::AF_UNIX as libc::sa_family_t).to_ne_bytes();

/// The grader's own copy of an address, which the program cannot change after a check.
pub enum SocketAddress {
    Path(PathBuf),
    Abstract(Vec<u8>),
}

impl SocketAddress {
    pub fn read(call: &Call) -> io::Result<Self> {
        let [_, pointer, length, ..] = call.arguments;
        let mut buffer = [0; size_of::<libc::sockaddr_un>()];
        let length = length as libc::socklen_t as usize;
        let bytes = buffer.get_mut(..length).ok_or(Errno::INVAL)?;
        call.memory()?.read_exact_at(bytes, pointer)?;
        match bytes.strip_prefix(&FAMILY) {
            None | Some([]) => Err(Errno::INVAL.into()),
            Some([0, name @ ..]) => Ok(Self::Abstract(name.into())),
            Some(path) => {
                let end = memchr::memchr(0, path).unwrap_or(path.len());
                Ok(Self::Path(OsStr::from_bytes(&path[..end]).into()))
            }
        }
    }

    /// The address as `getsockname` returns it.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Path(path) => [&FAMILY, path.as_os_str().as_bytes(), &[0]].concat(),
            Self::Abstract(name) => [&FAMILY[..], &[0], name].concat(),
        }
    }
}

/// The place of a socket's file, which is always inside the working folder.
pub struct SocketFile {
    parent: OwnedFd,
    name: OsString,
}

impl SocketFile {
    /// Walks down from the working folder. It follows no link and no `..`, so it cannot be led out
    /// of the folder, whatever the program renames meanwhile.
    pub fn locate(call: &Call, path: &Path, folder: &Path) -> io::Result<Self> {
        let path = current_folder(call)?.join(path);
        let relative = path.strip_prefix(folder).map_err(|_| Errno::ACCESS)?;
        let mut names = Vec::new();
        for component in relative.components() {
            let Component::Normal(name) = component else {
                return Err(Errno::ACCESS.into());
            };
            names.push(name);
        }
        let name = names.pop().ok_or(Errno::ACCESS)?.into();
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut parent = rustix::fs::open(folder, flags, Mode::empty())?;
        for name in names {
            parent = rustix::fs::openat(&parent, name, flags, Mode::empty())?;
        }
        Ok(Self { parent, name })
    }

    /// Creates the file that a program expects after `bind`. No socket listens on it.
    pub fn create(&self) -> io::Result<()> {
        match rustix::fs::mknodat(&self.parent, &self.name, FileType::Socket, Mode::RWXU, 0) {
            Err(Errno::EXIST) => Err(Errno::ADDRINUSE.into()),
            other => Ok(other?),
        }
    }

    pub fn inode(&self) -> io::Result<u64> {
        let status = rustix::fs::statat(&self.parent, &self.name, AtFlags::SYMLINK_NOFOLLOW)?;
        Ok(status.st_ino)
    }
}

/// The caller's current folder as the caller sees it. Under namespaces it has a root of its own.
fn current_folder(call: &Call) -> io::Result<PathBuf> {
    let root = fs::read_link(format!("/proc/{}/root", call.thread))?;
    let current = fs::read_link(format!("/proc/{}/cwd", call.thread))?;
    let relative = current.strip_prefix(root).map_err(|_| Errno::ACCESS)?;
    Ok(Path::new("/").join(relative))
}
