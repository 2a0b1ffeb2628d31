//! The sandbox's input and output: a [`Job`] to run, and the [`RunOutcome`] of running it.

use std::ffi::OsString;
use std::io::Read;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Limits, MIB};

/// Maximum number of threads and processes, together, that a run may have at once.
pub const MAX_PROCESSES: usize = 256;
/// The number of descriptors that a process may have open.
pub(super) const MAX_OPEN_FILES: u64 = 1024;
/// Bytes that a run may write to files, however low its output limit is.
pub(super) const MIN_DISK_LIMIT: u64 = 256 * MIB;

pub struct Job<'a> {
    /// The program, as an absolute path, followed by its arguments.
    pub command: Vec<OsString>,
    /// Variables as `NAME=value`. The program inherits no others.
    pub environment: Vec<OsString>,
    pub access: &'a Arc<Access>,
    pub limits: Limits,
    pub wall_time: Duration,
    pub input: Input<'a>,
    pub output: Output<'a>,
    /// With this, the program is forked from a waiting interpreter where that is possible.
    pub quick_start: Option<Arc<QuickStart>>,
}

/// Says that a command is a Python interpreter with options, followed by a script or `-c`.
#[derive(Debug, PartialEq, Eq)]
pub struct QuickStart {
    /// The index in the command of the script or `-c`.
    pub script_position: usize,
    pub preparation: Preparation,
}

/// What the waiting interpreter does before it forks. No part of it may come from a student.
#[derive(Debug, PartialEq, Eq)]
pub enum Preparation {
    /// It imports these installed modules.
    Imports(Vec<String>),
    /// It runs the job's own script, until that calls the `wait_for_run` in its `__main__`.
    Script {
        /// The script's name, and the arguments that it has until then.
        arguments: Vec<String>,
        /// The name and contents of the script, and of each module that is beside it.
        files: Vec<(String, Vec<u8>)>,
        /// What is in the working folder until then.
        working_files: Vec<(PathBuf, Vec<u8>)>,
    },
}

impl Preparation {
    pub(super) fn files(&self) -> &[(String, Vec<u8>)] {
        match self {
            Self::Imports(_) => &[],
            Self::Script { files, .. } => files,
        }
    }
}

/// What a quick start spares a program, and what is therefore added to its figures.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SparedUsage {
    pub cpu: Duration,
    /// A forked process lacks the pages of libraries that it does not touch, but has the server's
    /// own code, so this can be negative.
    pub memory: i64,
}

/// What a program may read and execute, besides the system's libraries and its working folder.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    /// Each of its processes may read its own folder in `/proc`, and not only the first. That may
    /// show it the command lines of all others, so nothing that such a run prints may be shown.
    pub reads_processes: bool,
    /// The folder of all built programs, which is otherwise hidden. Only a fork server has this.
    pub(super) programs_folder: Option<PathBuf>,
}

impl Access {
    pub fn to(readable: Vec<PathBuf>) -> Self {
        Self {
            readable,
            ..Self::default()
        }
    }
}

/// Where a program's standard input comes from.
pub enum Input<'a> {
    Empty,
    /// The bytes are copied into a seekable file that the program cannot alter.
    Bytes(&'a mut dyn Read),
    Descriptor(BorrowedFd<'a>),
}

/// Where a program's standard output goes.
pub enum Output<'a> {
    /// The caller reads it from the value that `Runner::start` returns.
    Stream,
    /// As `Stream`, through a terminal, on which the C library prints a prompt before it reads.
    Terminal,
    /// It is merged into standard error, and both count towards the output limit. Compilers and
    /// other build tools use this.
    MergedIntoStderr,
    Descriptor(BorrowedFd<'a>),
}

#[derive(Clone, Debug)]
pub struct RunOutcome {
    pub exit_reason: ExitReason,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory in bytes.
    pub memory: u64,
    /// Standard error, without its middle if it is long.
    pub stderr: Vec<u8>,
    /// The program spent a noticeable time waiting for a core. This is measured only for a run
    /// that reached its wall time limit.
    pub waited_for_cpu: bool,
    /// It had a quick start, and the estimate of what that spared it could decide about a limit.
    pub needs_plain_start: bool,
    pub demand: Demand,
}

/// What a run asked of the machine. If the run fails, this tells whether the machine was short.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// The bytes that it was entitled to, if it may have written a file.
    pub disk: Option<u64>,
    /// At some moment the disk had less room than that.
    pub saw_low_disk: bool,
    pub tasks: usize,
    /// The kernel's count of processes killed for lack of memory, at the run's first sample.
    pub out_of_memory_kills: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitReason {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// The caller stopped the program.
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
    /// The value is the limit in bytes.
    Disk(u64),
    Processes,
}

impl Job<'_> {
    /// Has the command started by the one that these words begin, if there are any.
    pub fn prefix_command(&mut self, words: impl IntoIterator<Item = OsString>) {
        let length = self.command.len();
        self.command.splice(0..0, words);
        self.quick_start.take_if(|_| self.command.len() > length);
    }

    /// Maximum bytes in all the files that the program writes. It leaves room for an output that
    /// goes to a named file.
    pub(super) fn disk_limit(&self) -> u64 {
        MIN_DISK_LIMIT.max(self.limits.output.saturating_mul(2))
    }

    /// A build tool's time and memory are never reported, so they can be sampled coarsely.
    pub(super) fn is_build_tool(&self) -> bool {
        matches!(self.output, Output::MergedIntoStderr)
    }
}

impl RunOutcome {
    pub fn succeeded(&self) -> bool {
        self.exit_reason == ExitReason::Exited(0)
    }

    /// The exit status as a shell reports it, if the program ended by itself.
    pub fn shell_status(&self) -> Option<i32> {
        match self.exit_reason {
            ExitReason::Exited(status) => Some(status),
            ExitReason::Signalled(signal) => Some(128 + signal),
            _ => None,
        }
    }
}
