//! The grader's handle on a launcher process: starts it, sets it up, and ends it when dropped.

use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use super::backend::{Backend, Session};
use super::platform::{Native, NativeIsolation};
use super::protocol::{self, LAUNCHER_NAME, Report, Setup, SetupReply};

pub struct LauncherHandle {
    process: Child,
    pub session: Session,
    pub socket: UnixStream,
    /// The descriptor on which the kernel asks about a program's system calls, if there is one.
    pub listener: Option<OwnedFd>,
}

impl LauncherHandle {
    pub fn start(isolation: Option<NativeIsolation>, folder: &Path) -> Result<Self> {
        let (socket, launcher_end) = UnixStream::pair().context("cannot make a socket")?;
        let process = Command::new(Native::own_executable()?)
            .arg0(LAUNCHER_NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(OwnedFd::from(launcher_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a launcher")?;
        // The handle is made before the set-up, so that a failure also reaps the process.
        let mut launcher = Self {
            process,
            session: Session::default(),
            socket,
            listener: None,
        };
        let folder = folder.into();
        let setup = Setup { isolation, folder };
        let (reply, mut descriptors) = protocol::send(&launcher.socket, &setup, &[])
            .and_then(|()| protocol::receive::<SetupReply>(&launcher.socket))
            .context("the launcher ended while setting up")?;
        launcher.listener = descriptors.pop();
        launcher.session = Session {
            id: launcher.process.id() as i32,
            spawner_pid: reply.map_err(anyhow::Error::msg)?,
            server_pid: None,
            has_listener: launcher.listener.is_some(),
        };
        Ok(launcher)
    }

    /// Its socket, and then its listener if it has one.
    pub fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let listener = self.listener.iter().map(AsFd::as_fd);
        [self.socket.as_fd()].into_iter().chain(listener)
    }

    /// Reads the report of a run. If the launcher has died instead, kills what is left of the run.
    pub fn receive_report(&mut self) -> Report {
        match protocol::receive(&self.socket) {
            Ok((Report::Serving(pid), _)) => {
                self.session.server_pid = Some(pid);
                Report::Serving(pid)
            }
            Ok((report, _)) => report,
            Err(error) => {
                Native::kill_orphans(self.session);
                Report::Failed(format!("the launcher ended unexpectedly: {error}"))
            }
        }
    }
}

impl Drop for LauncherHandle {
    /// A closed socket makes the launcher end its run and exit.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        // The launcher may be waiting for a fork server that waits for an answer on this.
        self.listener = None;
        let _ = self.process.wait();
    }
}
