//! The launcher's side of a fork server: a child that waits, and forks to start each program.
//!
//! They share a socket that keeps messages apart. The server sends its id when it is ready. For each
//! run the launcher sends one byte, at which the server forks, and then the request, which only the
//! child reads. The child sends its id once it is confined, and the server reports its end.

use std::ffi::CString;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::io::{FdFlags, fcntl_setfd, read, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::process::Pid;

use super::reap;
use crate::sandbox::backend::Spawner;
use crate::sandbox::protocol::{Usage, send_bytes};
use crate::sandbox::spawn::{SpawnRequest, Spawned};

/// The report of a child's end, as `waitid` wrote it.
#[repr(C)]
struct End(libc::siginfo_t, libc::rusage);

pub struct ForkServer<'a, S: Spawner> {
    pub pid: Pid,
    socket: OwnedFd,
    spawner: &'a S,
}

impl<'a, S: Spawner> ForkServer<'a, S> {
    /// Starts the request's command, with the number of its socket inserted at `socket_position`.
    pub fn start(
        spawner: &'a S,
        mut request: SpawnRequest,
        socket_position: usize,
        descriptors: &[OwnedFd],
        runner: &UnixStream,
    ) -> Result<Self> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (socket, inherited) = socketpair(family, kind, SocketFlags::empty(), None)?;
        fcntl_setfd(&socket, FdFlags::CLOEXEC)?;
        let number = CString::new(inherited.as_raw_fd().to_string())?;
        request.command.insert(socket_position, number);
        let Spawned::Running { pid, .. } = spawner.spawn(&request, descriptors, None)? else {
            bail!("the fork server cannot be run");
        };
        drop(inherited);
        let server = Self {
            pid,
            socket,
            spawner,
        };
        let own = Some(server.socket.as_fd());
        reap::wait_for_end(pid, Instant::now(), request.timeout, runner, own);
        // A wrapper script may have started the interpreter as a process of its own.
        ensure!(reap::is_readable(&server.socket) && server.receive_pid()? == pid);
        Ok(server)
    }

    /// Has the server fork, and waits for the end of the child. `request` is opaque here.
    pub fn run(
        &self,
        request: &[u8],
        timeout: Duration,
        descriptors: Vec<OwnedFd>,
        runner: &UnixStream,
    ) -> Result<Usage> {
        let started = Instant::now();
        send_bytes(&self.socket, &[0], &[])?;
        let borrowed = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
        send_bytes(&self.socket, request, &borrowed)?;
        let leader = self.receive_pid()?;
        let own = Some(self.socket.as_fd());
        let mut usage = reap::wait_for_end(self.pid, started, timeout, runner, own);
        usage.wall = started.elapsed();
        self.spawner.kill_group(leader);
        let bytes = self.receive::<{ size_of::<End>() }>();
        let bytes = bytes.context("the fork server ended during the run")?;
        // SAFETY: both structures are plain numbers, for which any bytes are valid, and the report
        // of a child's end sets `si_status`.
        let (End(info, used), status) = unsafe {
            let end: End = std::mem::transmute(bytes);
            let status = end.0.si_status();
            (end, status)
        };
        let has_exited = info.si_code == libc::CLD_EXITED;
        usage.wait_status = if has_exited { status << 8 } else { status };
        reap::add(&used, &mut usage);
        reap::reap_survivors(leader, &mut usage);
        Ok(usage)
    }

    fn receive_pid(&self) -> Result<Pid> {
        let pid = self.receive().map(i32::from_ne_bytes);
        let pid = pid.filter(|&pid| pid > 1).and_then(Pid::from_raw);
        pid.context("the fork server could not start a process")
    }

    /// The next message, if it has exactly this length.
    fn receive<const LENGTH: usize>(&self) -> Option<[u8; LENGTH]> {
        let mut buffer = [0; 2 * size_of::<End>()];
        let count = retry_on_intr(|| read(&self.socket, &mut buffer)).ok()?;
        buffer[..count].try_into().ok()
    }
}

impl<S: Spawner> Drop for ForkServer<'_, S> {
    fn drop(&mut self) {
        self.spawner.kill_group(self.pid);
        let _ = reap::reap_group(self.pid, &mut Usage::default());
        // The last child, which the server kept unreaped, is this process's now.
        reap::reap_exited();
    }
}
