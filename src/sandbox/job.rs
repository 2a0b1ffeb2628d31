//! What is asked of the sandbox, and what comes back.

use std::ffi::OsString;
use std::io::Read;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Limits, MIB};

/// Threads and processes together.
pub const MAX_TASKS: usize = 256;
const MIN_DISK: u64 = 256 * MIB;

pub struct Job<'a> {
    /// The first word is an absolute path.
    pub command: Vec<OsString>,
    /// `NAME=value`. Nothing else is inherited.
    pub environment: Vec<OsString>,
    pub access: &'a Arc<Access>,
    pub limits: Limits,
    pub wall_time: Duration,
    pub input: Input<'a>,
    pub output: Output<'a>,
}

/// What a program may read and execute, besides the system's libraries and its working folder.
#[derive(Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
}

pub enum Input<'a> {
    Empty,
    /// Copied into a seekable file that the program cannot alter.
    Bytes(&'a mut dyn Read),
    Descriptor(BorrowedFd<'a>),
}

pub enum Output<'a> {
    /// Read it from the [`Running`](super::Running) program.
    Stream,
    /// Mixed into standard error, and both count towards the output limit. For compilers.
    WithErrors,
    Descriptor(BorrowedFd<'a>),
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub exit_reason: ExitReason,
    pub cpu: Duration,
    pub wall: Duration,
    /// The resident peak in bytes.
    pub memory: u64,
    /// Its start and its end.
    pub stderr: Vec<u8>,
    /// It spent a noticeable time waiting for a core. Known only for a run that met the wall clock.
    pub waited_for_cpu: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitReason {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// The caller stopped it.
    Stopped,
    /// `execve` refused the file, with this `errno`.
    NotExecutable(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    /// With the cap in bytes.
    Disk(u64),
    Tasks,
}

impl Job<'_> {
    /// The cap on all that it writes to files, with room for an output that goes to a named file.
    pub(super) fn disk_limit(&self) -> u64 {
        MIN_DISK.max(self.limits.output.saturating_mul(2))
    }
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.exit_reason == ExitReason::Exited(0)
    }
}
