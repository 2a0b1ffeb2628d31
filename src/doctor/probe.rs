//! Small misdeeds, each of which ends by itself, for the sandbox to stop.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, test_kill_process};

use crate::sandbox::{ExitReason, Limit, MAX_TASKS};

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
    /// Runs inside the sandbox. Returns whether the misdeed succeeded.
    pub fn attempt(self, target: &str) -> bool {
        let write =
            |out: &mut dyn Write, mib| (0..mib).all(|_| out.write_all(&[b'x'; 1 << 20]).is_ok());
        match self {
            Self::Read => fs::read(target).is_ok(),
            Self::Change => {
                File::options().append(true).open(target).is_ok()
                    || fs::set_permissions(target, Permissions::from_mode(0o600)).is_ok()
            }
            Self::Network => target
                .parse()
                .is_ok_and(|port: u16| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()),
            // Signal 0 is checked like any other, and does nothing.
            Self::Signal => target
                .parse()
                .ok()
                .filter(|&pid| pid > 1)
                .and_then(Pid::from_raw)
                .is_some_and(|pid| test_kill_process(pid).is_ok()),
            Self::Environment => std::env::vars_os().next().is_some(),
            Self::Tasks => {
                let all_started =
                    (0..MAX_TASKS + 20).all(|_| thread::Builder::new().spawn(thread::park).is_ok());
                thread::sleep(Duration::from_millis(100));
                all_started
            }
            Self::Time => {
                let started = Instant::now();
                while started.elapsed() < Duration::from_secs(5) {}
                true
            }
            Self::Memory => !std::hint::black_box(vec![1_u8; 128 << 20]).is_empty(),
            Self::Output => write(&mut io::stdout(), 8),
            Self::Disk => (0..30).all(|number| {
                File::create(number.to_string()).is_ok_and(|mut file| write(&mut file, 10))
            }),
        }
    }

    /// A probe exits with 0 if it was refused, and with 1 if not.
    pub(super) fn is_stopped_by(self, exit_reason: ExitReason) -> bool {
        match self {
            Self::Time => exit_reason == ExitReason::Exceeded(Limit::Cpu),
            Self::Memory => exit_reason == ExitReason::Exceeded(Limit::Memory),
            Self::Output => exit_reason == ExitReason::Exceeded(Limit::Output),
            Self::Disk => matches!(exit_reason, ExitReason::Exceeded(Limit::Disk(_))),
            _ => {
                exit_reason == ExitReason::Exited(0)
                    || (self, exit_reason) == (Self::Tasks, ExitReason::Exceeded(Limit::Tasks))
            }
        }
    }
}

pub(super) fn describe(exit_reason: ExitReason) -> String {
    match exit_reason {
        ExitReason::Exited(1) => "a program was not stopped".into(),
        other => format!("the trial ended unexpectedly: {other:?}"),
    }
}
