//! The messages between a runner and its launcher, and how they cross their Unix socket.
//!
//! The runner sends one [`Setup`] and receives a [`SetupReply`]. After that, each
//! [`Request`] but `Stop` is answered by one [`Report`]. A message is a length, a body and any
//! number of descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::backend::Backend;
use super::platform::{Native, NativeIsolation};
use super::spawn::SpawnRequest;

/// The launcher's `argv[0]`. It avoids the word "grader", so that killing the grader by name spares
/// the process that cleans up.
pub const LAUNCHER_NAME: &str = "sandbox-launcher";
/// Bytes of ancillary data for the standard streams, the file access rules and a place in a queue.
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(6));
const LENGTH_BYTES: usize = size_of::<u32>();

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub isolation: Option<NativeIsolation>,
    pub folder: OsString,
}

/// The id of the process that will spawn programs, or why the set-up failed. The listener, if there
/// is one, comes with it.
pub type SetupReply = Result<i32, String>;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Spawn(SpawnRequest),
    /// As `Spawn`, with a place in a queue of runs.
    Queue(SpawnRequest),
    /// Starts a fork server, whose command gets the number of its socket at this position.
    Serve {
        request: SpawnRequest,
        socket_position: usize,
    },
    /// Starts a program through the fork server, whose child reads `request`.
    Fork {
        request: Vec<u8>,
        timeout: Duration,
    },
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ended(Usage),
    /// The fork server with this id is ready.
    Serving(i32),
    /// `exec` refused the file, with this `errno`.
    NotExecutable(i32),
    /// The sandbox itself failed. The text names the step and its error.
    Failed(String),
}

/// How a run ended and what it used, according to `wait4`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub wait_status: i32,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes of the largest single process.
    pub memory: u64,
    /// How many processes outlived the first.
    pub survivors: usize,
    /// The launcher ended the run because [`SpawnRequest::timeout`] had passed.
    pub timed_out: bool,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let header = vec![0; LENGTH_BYTES];
    let mut bytes = postcard::to_extend(message, header).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - LENGTH_BYTES).map_err(io::Error::other)?;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_ne_bytes());

    let sent = send_bytes(socket, &bytes, descriptors)?;
    socket.write_all(&bytes[sent..])
}

/// Returns how many of the bytes were sent.
pub fn send_bytes(
    socket: impl AsFd,
    bytes: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let data = [IoSlice::new(bytes)];
    Ok(retry_on_intr(|| {
        sendmsg(&socket, &data, &mut control, Native::SEND_FLAGS)
    })?)
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; LENGTH_BYTES];
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let data = &mut [IoSliceMut::new(&mut length)];
    let received = retry_on_intr(|| recvmsg(socket, data, &mut control, Native::RECEIVE_FLAGS))?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    if Native::RECEIVE_FLAGS.is_empty() {
        for descriptor in &descriptors {
            fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
        }
    }
    // The kernel drops the descriptors that do not fit under the limit on open files.
    if received.flags.contains(ReturnFlags::CTRUNC) {
        return Err(Errno::MFILE.into());
    }

    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
    Ok((message, descriptors))
}
