//! Why a run did not end normally: which limit it exceeded, or how it crashed.

use std::{fmt, io};

use anyhow::{Result, bail};

use crate::build::Program;
use crate::model::{Limits, MIB};
use crate::results::{ExitStatus, Verdict};
use crate::sandbox::{ExitReason, Limit, MAX_PROCESSES, RunOutcome};

use super::exception::Exception;

/// Its `Display` is the message that the student reads.
#[derive(Clone, Debug)]
pub enum Failure {
    Exceeded(Limit, Limits),
    /// It exceeded the wall-clock limit while using little CPU time.
    Idle(Limits),
    /// Its language's runtime reported that memory ran out, with these words.
    OutOfMemory(String),
    NotExecutable,
    ExitStatus(i32, Option<Exception>),
    /// It exited with another status than the one that the test names.
    WrongStatus(ExitStatus, Option<Exception>),
    Signal(i32, Option<Exception>),
}

impl Failure {
    /// `None` if the run ended normally. An error means that the grader or the machine is at fault.
    pub fn of(outcome: &RunOutcome, program: &Program, limits: &Limits) -> Result<Option<Self>> {
        let exception = || {
            let stderr = program.readable_errors(&outcome.stderr);
            Exception::find(&stderr, &program.source_names)
        };
        let crash = match outcome.exit_reason {
            ExitReason::Exited(0) => return Ok(None),
            ExitReason::Exceeded(Limit::Wall) if outcome.cpu < limits.time / 4 => {
                return Ok(Some(Self::Idle(*limits)));
            }
            ExitReason::Exceeded(limit) => return Ok(Some(Self::Exceeded(limit, *limits))),
            ExitReason::Stopped => bail!("the run was stopped"),
            ExitReason::NotExecutable(libc::ENOEXEC) => return Ok(Some(Self::NotExecutable)),
            ExitReason::NotExecutable(errno) => {
                let cause = io::Error::from_raw_os_error(errno);
                bail!("cannot start the program: {cause}")
            }
            ExitReason::Exited(status) => Self::ExitStatus(status, exception()),
            ExitReason::Signalled(signal) => Self::Signal(signal, exception()),
        };
        Ok(Some(Self::out_of_memory(outcome, program).unwrap_or(crash)))
    }

    /// The failure, if standard error holds the words with which the language reports no memory.
    pub fn out_of_memory(outcome: &RunOutcome, program: &Program) -> Option<Self> {
        let marker = find_marker(outcome, &program.toolchain.language.out_of_memory)?;
        Some(Self::OutOfMemory(marker.clone()))
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Exceeded(Limit::Cpu | Limit::Wall, _) | Self::Idle(_) => Verdict::Tle,
            Self::Exceeded(Limit::Memory, _) | Self::OutOfMemory(_) => Verdict::Mle,
            Self::Exceeded(Limit::Output | Limit::Disk(_), _) => Verdict::Ole,
            Self::WrongStatus(..) => Verdict::Wa,
            _ => Verdict::Re,
        }
    }

    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::ExitStatus(_, exception)
            | Self::WrongStatus(_, exception)
            | Self::Signal(_, exception) => exception.as_ref(),
            _ => None,
        }
    }

    /// Whether two run-time errors have the same signal, or the same status and exception type.
    pub fn is_same_crash(&self, other: &Self) -> bool {
        let [own_type, other_type] = [self, other].map(|crash| crash.exception()?.type_name());
        match (self, other) {
            (Self::Signal(a, _), Self::Signal(b, _)) => a == b,
            (Self::ExitStatus(a, _), Self::ExitStatus(b, _)) => a == b && own_type == other_type,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exceeded(limit, limits) => f.write_str(&describe_limit(*limit, limits)),
            Self::Idle(limits) => {
                let exceeded = describe_limit(Limit::Wall, limits);
                write!(f, "{exceeded}, mostly asleep or waiting for input")
            }
            Self::OutOfMemory(marker) => write!(f, "ran out of memory ({marker})"),
            Self::NotExecutable => f.write_str("not an executable for this machine"),
            Self::ExitStatus(status, _) => write!(f, "exit status {status}"),
            Self::WrongStatus(ExitStatus { expected, actual }, _) => {
                write!(f, "expected the exit status {expected}, got {actual}")
            }
            Self::Signal(signal, _) => f.write_str(&describe_signal(*signal)),
        }?;
        self.exception()
            .map_or(Ok(()), |exception| write!(f, ": {exception}"))
    }
}

/// Whether a failed run printed the words with which its language reports an uncaught exception.
pub fn has_uncaught_exception(outcome: &RunOutcome, program: &Program) -> bool {
    !outcome.succeeded() && find_marker(outcome, &program.toolchain.language.uncaught).is_some()
}

fn find_marker<'a>(outcome: &RunOutcome, markers: &'a [String]) -> Option<&'a String> {
    let is_printed =
        |marker: &&String| memchr::memmem::find(&outcome.stderr, marker.as_bytes()).is_some();
    markers.iter().find(is_printed)
}

fn describe_limit(limit: Limit, limits: &Limits) -> String {
    let mib = |bytes: u64| (bytes as f64 / MIB as f64 * 1000.0).round() / 1000.0;
    match limit {
        Limit::Cpu => format!("over the limit of {:?} of CPU time", limits.time),
        Limit::Wall => format!("over {:?} on the wall clock", limits.wall_time()),
        Limit::Memory => format!("over the memory limit of {} MiB", mib(limits.memory)),
        Limit::Output => format!("over the output limit of {} MiB", mib(limits.output)),
        Limit::Disk(cap) => format!("wrote too many files, or over {} MiB to disk", mib(cap)),
        Limit::Processes => format!("started more than {MAX_PROCESSES} threads and processes"),
    }
}

fn describe_signal(signal: i32) -> String {
    let cause = match signal {
        libc::SIGSEGV => "segmentation fault: usually an index out of range or a bad pointer",
        libc::SIGABRT => {
            "aborted: usually a failed assertion, an uncaught exception or a damaged heap"
        }
        libc::SIGFPE => "arithmetic error: usually an integer division by zero",
        libc::SIGILL => "illegal instruction: often a function that returns no value",
        libc::SIGTRAP => "trap: often undefined behaviour that the compiler saw",
        libc::SIGBUS => "bus error: usually a bad pointer or a read past a mapped file",
        libc::SIGPIPE => "wrote to a closed pipe",
        libc::SIGALRM => "its own alarm went off",
        libc::SIGSYS => "a system call of another architecture, which the sandbox forbids",
        libc::SIGKILL => "killed",
        libc::SIGTERM => "told to end",
        _ => return format!("signal {signal}"),
    };
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("signal");
    format!("{name} ({cause})")
}
