//! The launcher process. It spawns one program at a time and leaves nothing of it behind.
//!
//! It is a process of its own for three reasons. A child's `ru_maxrss` starts at its parent's, so the parent
//! must be small. A seccomp filter is slow to load, so it is loaded here once and inherited. And when the
//! grader is killed, the launcher sees its socket close and ends the run.

mod reap;
mod spawn;

use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

pub(super) use self::spawn::{Spawned, prepare_child};
use super::wire::{self, Ready, Report, Request, Setup, Spawn};
use super::{Level, linux, shortage};

/// Its `argv[0]`. It avoids the word "grader", so that killing the grader by name spares what cleans up.
pub(super) const NAME: &str = "sandbox-launcher";

/// If this process was started as a launcher, serves until the grader is gone.
pub fn serve_if_launcher() -> Option<ExitCode> {
    if std::env::args_os().next()? != NAME {
        return None;
    }
    // SAFETY: the runner gave this process its socket as standard input, and nothing else here uses that.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    Some(if serve(&socket).is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn serve(socket: &UnixStream) -> io::Result<()> {
    let (setup, _) = wire::receive::<Setup>(socket)?;
    let (launcher, spawner, listener) = match Launcher::set_up(&setup) {
        Ok(ready) => ready,
        Err(error) => return wire::send(socket, &Err::<Ready, _>(format!("{error:#}")), &[]),
    };
    let descriptors: Vec<_> = listener.iter().map(AsFd::as_fd).collect();
    wire::send(socket, &Ok::<_, String>(Ready { spawner }), &descriptors)?;
    drop(listener);
    loop {
        // A `Stop` that comes now was meant for a run that has since ended.
        if let (Request::Spawn(spawn), descriptors) = wire::receive(socket)? {
            let report = launcher.run(&spawn, descriptors, socket);
            wire::send(
                socket,
                &report.unwrap_or_else(|error| Report::Failed(format!("{error:#}"))),
                &[],
            )?;
        }
    }
}

struct Launcher {
    confinement: Option<linux::Confinement>,
}

impl Launcher {
    fn set_up(setup: &Setup) -> Result<(Self, i32, Option<OwnedFd>)> {
        process::setsid().context("setsid")?;
        close_inherited_descriptors();
        reap::reset_signals();
        shortage::lift_soft_limits();
        process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        // 1, unlike 0, also stops a core dump that is piped to a handler.
        let core = Some(
            process::getrlimit(Resource::Core)
                .maximum
                .map_or(1, |most| most.min(1)),
        );
        process::setrlimit(
            Resource::Core,
            Rlimit {
                current: core,
                maximum: core,
            },
        )
        .context("setrlimit")?;
        let files = Some(
            process::getrlimit(Resource::Nofile)
                .maximum
                .map_or(1024, |most| most.min(1024)),
        );
        process::setrlimit(
            Resource::Nofile,
            Rlimit {
                current: files,
                maximum: files,
            },
        )
        .context("setrlimit")?;
        std::env::set_current_dir(&setup.folder).context("entering the working folder")?;
        if setup.level == Level::None {
            return Ok((
                Self { confinement: None },
                process::getpid().as_raw_pid(),
                None,
            ));
        }
        let (confinement, spawner, listener) =
            linux::Confinement::set_up(setup.level, Path::new(&setup.folder))?;
        Ok((
            Self {
                confinement: Some(confinement),
            },
            spawner,
            listener,
        ))
    }

    fn run(&self, spawn: &Spawn, descriptors: Vec<OwnedFd>, socket: &UnixStream) -> Result<Report> {
        let started = Instant::now();
        let spawned = match &self.confinement {
            Some(confinement) => confinement.spawn(spawn, &descriptors),
            None => spawn::unconfined(spawn, &descriptors),
        };
        drop(descriptors);
        match spawned? {
            Spawned::Running { pid, setup_cpu } => {
                let mut usage = reap::wait_for_tree(pid, started, spawn.backstop, socket, || {
                    self.kill_group(pid)
                })?;
                usage.cpu = usage.cpu.saturating_sub(setup_cpu);
                Ok(Report::Ended(usage))
            }
            Spawned::NotExecutable(errno) => Ok(Report::NotExecutable(errno)),
        }
    }

    fn kill_group(&self, leader: Pid) {
        match &self.confinement {
            Some(confinement) => confinement.kill_group(leader),
            None => drop(process::kill_process_group(leader, Signal::KILL)),
        }
    }
}

/// Whoever started the grader may have left it descriptors that are not closed on `exec`.
fn close_inherited_descriptors() {
    let listed = std::fs::read_dir("/dev/fd").map(|entries| {
        entries
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .collect::<Vec<i32>>()
    });
    for descriptor in listed
        .unwrap_or_else(|_| (3..1024).collect())
        .into_iter()
        .filter(|&number| number > 2)
    {
        // SAFETY: this process has one thread and owns nothing above 2 yet.
        unsafe { libc::close(descriptor) };
    }
}
