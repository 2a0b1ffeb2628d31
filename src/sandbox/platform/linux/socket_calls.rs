//! Gives a run Unix stream sockets that reach only each other.
//!
//! The kernel never carries out a program's own `bind` or `connect`, because the program could
//! change the address after a check. Here an address is only a key in a table that belongs to the
//! run. The grader makes the real socket in a folder that no program can reach, and puts it in
//! place of the caller's descriptor. So no socket outside the run can be named, on any kernel.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::Path;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
use tempfile::TempDir;

use super::account::Account;
use super::notification::{Answer, Call};
use super::nscd::{self, NscdServer};
use super::socket_address::{SocketAddress, SocketFile};
use crate::sandbox::job::MAX_PROCESSES;

/// Maximum number of times that one run may bind a socket.
const MAX_BINDS: usize = 1024;
/// The grader cannot wait in `connect`, so each listener has room for every task of the run.
const BACKLOG: i32 = MAX_PROCESSES as i32;

#[derive(PartialEq, Eq, Hash)]
enum ListenerKey {
    /// The inode of a file in the working folder.
    File(u64),
    Abstract(Vec<u8>),
    Nscd,
}

/// The sockets of one run. It costs nothing until the first one is bound.
#[derive(Default)]
pub struct RunSockets {
    /// The real address of each listener.
    listeners: HashMap<ListenerKey, SocketAddrUnix>,
    /// The address that the program gave each listener, by the inode of the socket.
    given_addresses: HashMap<u64, SocketAddress>,
    private_folder: Option<PrivateFolder>,
    nscd: Option<NscdServer>,
}

impl RunSockets {
    pub fn answer(&mut self, call: &Call, folder: &Path) -> Answer {
        let answer = match call.number {
            libc::SYS_bind => self.bind(call, folder),
            libc::SYS_connect => self.connect(call, folder),
            _ => self.getsockname(call),
        };
        answer.unwrap_or_else(|error| Answer::Deny(error.raw_os_error().unwrap_or(libc::EACCES)))
    }

    fn bind(&mut self, call: &Call, folder: &Path) -> io::Result<Answer> {
        let original = CallerSocket::read(call)?;
        let address = SocketAddress::read(call)?;
        let key = match &address {
            SocketAddress::Path(path) => {
                let file = SocketFile::locate(call, path, folder)?;
                file.create()?;
                ListenerKey::File(file.inode()?)
            }
            SocketAddress::Abstract(name) => {
                let key = ListenerKey::Abstract(name.clone());
                if self.listeners.get(&key).is_some_and(is_listening) {
                    return Err(Errno::ADDRINUSE.into());
                }
                key
            }
        };
        let socket = self.listen(key, folder)?;
        let inode = rustix::fs::fstat(&socket)?.st_ino;
        self.given_addresses.insert(inode, address);
        original.replace_with(socket)
    }

    fn connect(&mut self, call: &Call, folder: &Path) -> io::Result<Answer> {
        let original = CallerSocket::read(call)?;
        let key = match SocketAddress::read(call)? {
            SocketAddress::Path(path) if path == Path::new(nscd::SOCKET_PATH) => {
                self.start_nscd(folder)?;
                ListenerKey::Nscd
            }
            SocketAddress::Path(path) => {
                ListenerKey::File(SocketFile::locate(call, &path, folder)?.inode()?)
            }
            SocketAddress::Abstract(name) => ListenerKey::Abstract(name),
        };
        let real_address = self.listeners.get(&key).ok_or(Errno::CONNREFUSED)?;
        let socket = new_socket(SocketType::STREAM, SocketFlags::NONBLOCK)?;
        net::connect(&socket, real_address)?;
        original.replace_with(socket)
    }

    /// Reports the address that the program gave a listener, in place of the real one.
    fn getsockname(&self, call: &Call) -> io::Result<Answer> {
        let caller_socket = CallerSocket::read(call).ok();
        let given = caller_socket.and_then(|socket| self.given_addresses.get(&socket.inode));
        let Some(bytes) = given.map(SocketAddress::to_bytes) else {
            return Ok(Answer::Continue);
        };
        let [_, address_pointer, length_pointer, ..] = call.arguments;
        let memory = call.memory()?;
        let mut capacity = [0; size_of::<libc::socklen_t>()];
        memory.read_exact_at(&mut capacity, length_pointer)?;
        let count = bytes.len().min(u32::from_ne_bytes(capacity) as usize);
        memory.write_all_at(&bytes[..count], address_pointer)?;
        memory.write_all_at(&(bytes.len() as u32).to_ne_bytes(), length_pointer)?;
        Ok(Answer::Success)
    }

    fn start_nscd(&mut self, folder: &Path) -> io::Result<()> {
        if self.nscd.is_none() {
            let listener = self.listen(ListenerKey::Nscd, folder)?;
            self.nscd = Some(NscdServer::start(listener.into(), Account::new(folder))?);
        }
        Ok(())
    }

    /// Makes a listening socket, and enters it in the table.
    fn listen(&mut self, key: ListenerKey, folder: &Path) -> io::Result<OwnedFd> {
        let private_folder = match &mut self.private_folder {
            Some(existing) => existing,
            absent => absent.insert(PrivateFolder::beside(folder)?),
        };
        let real_address = private_folder.fresh_address()?;
        let socket = new_socket(SocketType::STREAM, SocketFlags::empty())?;
        net::bind(&socket, &real_address)?;
        net::listen(&socket, BACKLOG)?;
        self.listeners.insert(key, real_address);
        Ok(socket)
    }
}

/// Holds the files of a run's real sockets, and is removed when the run ends.
struct PrivateFolder {
    _folder: TempDir,
    /// Addresses go through this descriptor, since the folder's path may be too long for one.
    descriptor: File,
    address_count: usize,
}

impl PrivateFolder {
    fn beside(working_folder: &Path) -> io::Result<Self> {
        let scratch = working_folder.parent().ok_or(Errno::ACCESS)?;
        let folder = TempDir::with_prefix_in("sockets-", scratch)?;
        Ok(Self {
            descriptor: File::open(folder.path())?,
            _folder: folder,
            address_count: 0,
        })
    }

    fn fresh_address(&mut self) -> io::Result<SocketAddrUnix> {
        if self.address_count == MAX_BINDS {
            return Err(Errno::NOBUFS.into());
        }
        self.address_count += 1;
        let descriptor = self.descriptor.as_raw_fd();
        let path = format!("/proc/self/fd/{descriptor}/{}", self.address_count);
        Ok(SocketAddrUnix::new(path)?)
    }
}

/// The socket that a call names in its first argument.
struct CallerSocket {
    number: RawFd,
    inode: u64,
    flags: OFlags,
}

impl CallerSocket {
    fn read(call: &Call) -> io::Result<Self> {
        let number = call.arguments[0] as RawFd;
        let link = format!("/proc/{}/fd/{number}", call.thread);
        let metadata = fs::metadata(link).map_err(|_| Errno::BADF)?;
        if !metadata.file_type().is_socket() {
            return Err(Errno::NOTSOCK.into());
        }
        let details = fs::read_to_string(format!("/proc/{}/fdinfo/{number}", call.thread))?;
        let octal = details.lines().find_map(|line| line.strip_prefix("flags:"));
        let bits = octal.and_then(|digits| u32::from_str_radix(digits.trim(), 8).ok());
        Ok(Self {
            number,
            inode: metadata.ino(),
            flags: OFlags::from_bits_retain(bits.ok_or(Errno::BADF)?),
        })
    }

    /// The replacement keeps the descriptor's number and flags.
    fn replace_with(self, socket: OwnedFd) -> io::Result<Answer> {
        rustix::io::ioctl_fionbio(&socket, self.flags.contains(OFlags::NONBLOCK))?;
        Ok(Answer::Replace {
            number: self.number,
            file: socket,
            flags: self.flags & OFlags::CLOEXEC,
        })
    }
}

fn new_socket(socket_type: SocketType, flags: SocketFlags) -> rustix::io::Result<OwnedFd> {
    let flags = flags | SocketFlags::CLOEXEC;
    net::socket_with(AddressFamily::UNIX, socket_type, flags, None)
}

/// Probes with a socket of the wrong type, so that a listener is sent no connection.
fn is_listening(real_address: &SocketAddrUnix) -> bool {
    let probe = new_socket(SocketType::DGRAM, SocketFlags::empty());
    probe.and_then(|probe| net::connect(probe, real_address)) == Err(Errno::PROTOTYPE)
}
