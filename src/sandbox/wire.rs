//! The messages between a runner and its launcher: a length, a body, and any descriptors.

use std::ffi::{CString, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Level;
use super::view::View;

/// The three standard streams and a Landlock ruleset.
const MAX_DESCRIPTORS: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    pub folder: OsString,
}

/// Comes with the seccomp listener, if there is one.
#[derive(Serialize, Deserialize)]
pub struct Ready {
    /// The process that spawns, as the grader numbers it.
    pub spawner: i32,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Spawn(Spawn),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Spawn {
    pub command: Vec<CString>,
    pub environment: Vec<CString>,
    pub stack: u64,
    pub file_size: u64,
    /// For a grader that is suspended: the launcher ends the run by itself after this long.
    pub backstop: Duration,
    /// What to mount, under namespaces.
    pub view: Option<View>,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ended(Usage),
    NotExecutable(i32),
    /// Our own failure, as the step and its error.
    Failed(String),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    pub wait_status: i32,
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak of the largest single process, in bytes.
    pub memory: u64,
    /// How many processes outlived the first.
    pub survivors: usize,
    pub met_backstop: bool,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent = retry_on_intr(|| {
        rustix::net::sendmsg(
            socket,
            &[IoSlice::new(&bytes)],
            &mut control,
            SendFlags::NOSIGNAL,
        )
    })?;
    socket.write_all(&bytes[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    if received.flags.contains(rustix::net::ReturnFlags::CTRUNC) {
        return Err(rustix::io::Errno::MFILE.into());
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((
        postcard::from_bytes(&body).map_err(io::Error::other)?,
        descriptors,
    ))
}
