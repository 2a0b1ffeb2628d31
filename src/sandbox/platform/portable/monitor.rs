//! Samples a run with `ps`, to stop it in time. The figures at its end come from the launcher.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::process_list::{self, Process};
use crate::sandbox::backend::{Monitor, Session, UsageSample};
use crate::sandbox::job::{Job, MAX_PROCESSES};

/// The shortest time between two listings. Most runs are over before the first.
const MIN_INTERVAL: Duration = Duration::from_millis(40);
/// The pause after a listing is at least this many times as long as the listing took.
const PAUSE_FACTOR: u32 = 4;

pub struct PsMonitor {
    session: Session,
    /// The last reading of each process that was ever seen.
    cpu_by_pid: HashMap<Pid, Duration>,
    /// The sum of the intervals at whose end the run had or wanted a core.
    runnable_time: Duration,
    last_listed_at: Instant,
    pause: Duration,
    latest: UsageSample,
}

impl Monitor for PsMonitor {
    fn new(session: Session, _: &Job<'_>, _: Option<File>) -> Self {
        Self {
            session,
            cpu_by_pid: HashMap::new(),
            runnable_time: Duration::ZERO,
            last_listed_at: Instant::now(),
            pause: MIN_INTERVAL,
            latest: UsageSample {
                has_removed_files: true,
                ..UsageSample::default()
            },
        }
    }

    fn sample(&mut self) -> UsageSample {
        let started = Instant::now();
        if started < self.last_listed_at + self.pause {
            return self.latest;
        }
        let processes = self.list();
        if processes.iter().any(|process| process.is_running) {
            self.runnable_time += self.last_listed_at.elapsed();
        }
        self.last_listed_at = Instant::now();
        self.pause = MIN_INTERVAL.max(started.elapsed() * PAUSE_FACTOR);
        for process in &processes {
            let known = self.cpu_by_pid.entry(process.pid).or_default();
            *known = process.cpu.max(*known);
            // A sum would count shared pages many times, so only the largest process counts.
            self.latest.memory = self.latest.memory.max(process.resident);
        }
        self.latest.cpu = self.cpu_by_pid.values().sum();
        self.latest.tasks = processes.len();
        self.latest.exceeds_task_limit = processes.len() > MAX_PROCESSES;
        self.latest
    }

    fn is_asleep(&mut self) -> bool {
        !self.list().iter().any(|process| process.is_running)
    }

    fn finish(&mut self) -> UsageSample {
        self.latest
    }

    fn time_waiting_for_cpu(&self) -> Duration {
        self.runnable_time.saturating_sub(self.latest.cpu)
    }

    fn answer(&mut self, _: &OwnedFd, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl PsMonitor {
    /// An earlier run's orphans stay in the session until they are reaped, but in another group.
    fn list(&self) -> Vec<Process> {
        let mut processes = process_list::of_session(self.session);
        let first = processes
            .iter()
            .find(|own| own.parent == self.session.spawner_pid);
        let group = first.map(|own| own.group);
        processes.retain(|process| Some(process.group) == group);
        processes
    }
}
