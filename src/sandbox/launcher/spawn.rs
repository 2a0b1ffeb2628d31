//! Starting a program with POSIX calls alone, and the steps that every way of starting shares.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::reap::signal_set;
use crate::sandbox::wire::Spawn;

pub enum Spawned {
    /// The leader of a new process group. `setup_cpu` went into the sandbox, not the program.
    Running {
        pid: Pid,
        setup_cpu: Duration,
    },
    NotExecutable(i32),
}

impl Spawned {
    /// Tells a file that cannot be run from a machine that is short of something.
    pub fn refused(error: io::Error) -> Result<Self> {
        use libc::{EACCES, EINVAL, EISDIR, ELOOP, ENOENT, ENOEXEC, ENOTDIR, ETXTBSY};
        match error.raw_os_error() {
            Some(
                errno @ (EACCES | EINVAL | EISDIR | ELOOP | ENOENT | ENOEXEC | ENOTDIR | ETXTBSY),
            ) => Ok(Self::NotExecutable(errno)),
            _ => Err(error).context("starting the program"),
        }
    }
}

pub fn unconfined(spawn: &Spawn, descriptors: &[OwnedFd]) -> Result<Spawned> {
    let mut words = spawn
        .command
        .iter()
        .map(|word| OsStr::from_bytes(word.as_bytes()));
    let mut command = Command::new(words.next().context("the command is empty")?);
    command.args(words).env_clear().process_group(0);
    for (name, value) in spawn
        .environment
        .iter()
        .filter_map(|entry| entry.to_str().ok()?.split_once('='))
    {
        command.env(name, value);
    }
    let streams: Vec<_> = descriptors.iter().map(AsRawFd::as_raw_fd).collect();
    let (stack, file_size) = (spawn.stack, spawn.file_size);
    // SAFETY: the launcher has one thread, so the forked child may do anything.
    unsafe { command.pre_exec(move || prepare_child(&streams, stack, file_size)) };
    match command.spawn() {
        Ok(child) => Ok(Spawned::Running {
            pid: Pid::from_child(&child),
            setup_cpu: Duration::ZERO,
        }),
        Err(error) => Spawned::refused(error),
    }
}

/// Runs between `fork` and `exec`. The first three of `streams` become the standard ones.
pub fn prepare_child(streams: &[RawFd], stack: u64, file_size: u64) -> io::Result<()> {
    for (&source, target) in streams.iter().zip(0..3) {
        // SAFETY: the child has its own descriptor table and is about to exec.
        if unsafe { libc::dup2(source, target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // The hard limit stays, since contest programs often raise their own stack limit.
    let maximum = getrlimit(Resource::Stack).maximum;
    setrlimit(
        Resource::Stack,
        Rlimit {
            current: Some(stack.min(maximum.unwrap_or(u64::MAX))),
            maximum,
        },
    )?;
    setrlimit(
        Resource::Fsize,
        Rlimit {
            current: Some(file_size),
            maximum: Some(file_size),
        },
    )?;
    // SAFETY: the set is initialised, and the old mask is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &signal_set(&[]), std::ptr::null_mut()) };
    Ok(())
}
