//! What every way of starting a program shares: the request, the result, and the child's last steps
//! before `exec`.

use std::ffi::CString;
use std::io;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use libc::{EACCES, EINVAL, EISDIR, ELOOP, ENOENT, ENOEXEC, ENOTDIR, ETXTBSY};
use rustix::process::{Pid, Resource};
use serde::{Deserialize, Serialize};

use super::view::View;
use super::{rlimit, signals};

/// The errors with which `exec` says that a file cannot be run.
const BAD_FILE_ERRORS: &[i32] = &[
    EACCES, EINVAL, EISDIR, ELOOP, ENOENT, ENOEXEC, ENOTDIR, ETXTBSY,
];

#[derive(Serialize, Deserialize)]
pub struct SpawnRequest {
    pub command: Vec<CString>,
    pub environment: Vec<CString>,
    /// Maximum bytes of stack.
    pub stack: u64,
    /// Maximum bytes in one file.
    pub file_size: u64,
    /// The launcher ends the run by itself after this long, in case the grader is suspended.
    pub timeout: Duration,
    /// The files that the program may read, if the isolation takes its rules in this form.
    pub view: Option<View>,
}

pub enum Spawned {
    Running {
        pid: Pid,
        /// The time that the process spent on entering the sandbox, before `exec`.
        setup_cpu: Duration,
        /// The moment from which its wall time counts.
        started: Instant,
    },
    /// `exec` refused the file, with this `errno`.
    NotExecutable(i32),
}

impl Spawned {
    /// A file that cannot be run is the program's fault. Any other error is the machine's.
    pub fn from_exec_error(error: io::Error) -> Result<Self> {
        match error.raw_os_error() {
            Some(errno) if BAD_FILE_ERRORS.contains(&errno) => Ok(Self::NotExecutable(errno)),
            _ => Err(error).context("starting the program"),
        }
    }
}

/// Makes the first three `descriptors` the standard streams, sets the limits and unblocks signals.
/// It runs between `fork` and `exec`, so it neither allocates nor locks.
pub fn prepare_child(descriptors: &[impl AsRawFd], stack: u64, file_size: u64) -> io::Result<()> {
    for (source, target) in descriptors.iter().zip(0..3) {
        // SAFETY: the child has its own descriptor table and is about to exec.
        if unsafe { libc::dup2(source.as_raw_fd(), target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // The hard limit stays, since contest programs often raise their own stack limit.
    rlimit::set_soft_limit(Resource::Stack, stack)?;
    rlimit::set_hard_limit(Resource::Fsize, file_size)?;
    signals::block_only(&[]);
    Ok(())
}
