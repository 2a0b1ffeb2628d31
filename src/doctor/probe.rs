//! The probes that `grader doctor` runs in the sandbox. Each tries one thing that the sandbox must
//! stop, and ends by itself if it is not stopped.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, test_kill_process};

use crate::sandbox::{ExitReason, Limit, MAX_PROCESSES};

// The doc comments of the variants are what `grader doctor` prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Probe {
    /// other files cannot be read
    Read,
    /// other files cannot be changed
    Change,
    /// no network
    Network,
    /// no signals to other processes
    Signal,
    /// no inherited environment
    Environment,
    /// at most 256 tasks
    Tasks,
    /// the time limit holds
    Time,
    /// the memory limit holds
    Memory,
    /// the output limit holds
    Output,
    /// disk use is capped
    Disk,
}

impl Probe {
    /// Runs inside the sandbox, and returns whether the forbidden action succeeded. `target` is the
    /// path, port or process id to aim at.
    pub fn attempt(self, target: &str) -> bool {
        match self {
            Self::Read => fs::read(target).is_ok(),
            Self::Change => {
                File::options().append(true).open(target).is_ok()
                    || fs::set_permissions(target, Permissions::from_mode(0o600)).is_ok()
            }
            Self::Network => target.parse().is_ok_and(can_connect),
            Self::Signal => target.parse().is_ok_and(can_signal),
            Self::Environment => std::env::vars_os().next().is_some(),
            Self::Tasks => {
                let start_thread = |_| thread::Builder::new().spawn(thread::park).is_ok();
                let all_started = (0..MAX_PROCESSES + 20).all(start_thread);
                // Where tasks are counted by sampling, a sample has to see them.
                thread::sleep(Duration::from_millis(100));
                all_started
            }
            Self::Time => {
                let started = Instant::now();
                while started.elapsed() < Duration::from_secs(5) {}
                true
            }
            Self::Memory => !std::hint::black_box(vec![1_u8; 128 << 20]).is_empty(),
            Self::Output => can_write_mib(io::stdout(), 8),
            Self::Disk => (0..30).all(|number| {
                File::create(number.to_string()).is_ok_and(|file| can_write_mib(file, 10))
            }),
        }
    }

    /// Whether a probe that ended in this way was stopped. A probe exits with 0 if its action was
    /// refused, and with 1 if it succeeded.
    pub(super) fn is_stopped_by(self, exit_reason: ExitReason) -> bool {
        match self {
            Self::Time => exit_reason == ExitReason::Exceeded(Limit::Cpu),
            Self::Memory => exit_reason == ExitReason::Exceeded(Limit::Memory),
            Self::Output => exit_reason == ExitReason::Exceeded(Limit::Output),
            Self::Disk => matches!(exit_reason, ExitReason::Exceeded(Limit::Disk(_))),
            Self::Tasks if exit_reason == ExitReason::Exceeded(Limit::Processes) => true,
            _ => exit_reason == ExitReason::Exited(0),
        }
    }
}

fn can_connect(port: u16) -> bool {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()
}

/// Sends signal 0, which is checked like any other and does nothing.
fn can_signal(pid: i32) -> bool {
    pid > 1 && Pid::from_raw(pid).is_some_and(|pid| test_kill_process(pid).is_ok())
}

fn can_write_mib(mut out: impl Write, mib: u32) -> bool {
    (0..mib).all(|_| out.write_all(&[b'x'; 1 << 20]).is_ok())
}
