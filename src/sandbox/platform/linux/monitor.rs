//! Samples the processes of a run from `/proc`.
//!
//! The launcher's figures at the end are exact. Samples serve to stop a run in time, and to see
//! what those figures miss: the memory of several processes together, and children that nobody
//! waited for.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use super::notification::Call;
use super::procfs::{self, Process};
use super::supervisor::Supervisor;
use crate::sandbox::backend::{Monitor, Session, UsageSample};
use crate::sandbox::job::{Job, MAX_PROCESSES};

/// A run is idle once all its tasks were asleep in this many samples in a row.
const SAMPLES_UNTIL_IDLE: u32 = 3;
/// The open files are scanned once in this many samples.
const SAMPLES_PER_FILE_SCAN: u32 = 4;
/// Within the memory limit, the pause after reading proportional sizes is this many times as long
/// as the reading took.
const PSS_PAUSE_FACTOR: u32 = 20;

#[derive(Default)]
pub struct ProcMonitor {
    session: Session,
    supervisor: Supervisor,
    input: Option<File>,
    memory_limit: u64,
    is_build_tool: bool,
    pids: Vec<i32>,
    /// The last reading of each process that was ever seen.
    cpu_by_pid: HashMap<i32, Duration>,
    last_memory_sum: u64,
    /// When the proportional sizes may be read again, if they have been read before.
    next_pss_at: Option<Instant>,
    sample_count: u32,
    idle_sample_count: u32,
    latest: UsageSample,
}

impl Monitor for ProcMonitor {
    fn new(session: Session, job: &Job<'_>, input: Option<File>) -> Self {
        Self {
            session,
            input,
            memory_limit: job.limits.memory,
            is_build_tool: job.is_build_tool(),
            ..Self::default()
        }
    }

    fn sample(&mut self) -> UsageSample {
        self.latest.has_forked = self.supervisor.has_forked;
        self.latest.auto_reaps_children = self.supervisor.auto_reaps_children;
        let processes = self.read_processes();
        if self.is_before_exec(&processes) {
            return self.latest;
        }
        self.latest.tasks = processes.iter().map(|process| process.threads).sum();
        self.latest.exceeds_task_limit =
            !self.session.has_listener && self.latest.tasks > MAX_PROCESSES;
        let cpu_before = self.latest.cpu;
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        if self.latest.cpu == cpu_before && processes.iter().all(Process::is_asleep) {
            self.idle_sample_count += 1;
        } else {
            self.idle_sample_count = 0;
        }
        self.latest.is_idle = self.idle_sample_count >= SAMPLES_UNTIL_IDLE;
        self.sample_count += 1;
        if self.sample_count.is_multiple_of(SAMPLES_PER_FILE_SCAN) {
            self.latest.unlinked_bytes = procfs::unlinked_bytes(&processes, self.input.as_ref());
        }
        self.latest
    }

    fn time_waiting_for_cpu(&self) -> Duration {
        let pids = self.pids.iter().copied();
        let longest = pids.map(procfs::longest_run_queue_wait).max();
        longest.unwrap_or_default()
    }

    fn answer(&mut self, listener: &OwnedFd, folder: &Path) -> io::Result<()> {
        if let Some(call) = Call::receive(listener)? {
            let answer = self.supervisor.decide(&call, self.session, folder);
            call.reply(listener, answer);
        }
        Ok(())
    }
}

impl ProcMonitor {
    fn read_processes(&mut self) -> Vec<Process> {
        // Listing `/proc` is slow, and needless while the supervisor has seen no fork.
        if !self.session.has_listener || self.supervisor.has_forked || self.pids.is_empty() {
            self.pids = procfs::run_processes(self.session);
        }
        let pids = self.pids.iter().copied();
        let mut processes: Vec<_> = pids.filter_map(Process::read).collect();
        // Without isolation, an earlier run's orphans stay in the session until they are reaped.
        let spawner = self.session.spawner_pid;
        let child = processes.iter().find(|process| process.parent == spawner);
        let group = child.map(|child| child.group);
        processes.retain(|process| Some(process.group) == group);
        processes
    }

    /// Until it calls `exec`, the first process shows the launcher's memory and the sandbox's time.
    fn is_before_exec(&self, processes: &[Process]) -> bool {
        let [only] = processes else { return false };
        self.cpu_by_pid.is_empty() && !only.has_execed && only.parent == self.session.spawner_pid
    }

    /// Takes the larger of two sums, since each can only fall short of the true time.
    fn sample_cpu(&mut self, processes: &[Process]) {
        // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
        let mut with_reaped = Duration::ZERO;
        for process in processes {
            self.cpu_by_pid.insert(process.pid, process.cpu);
            with_reaped += process.cpu + process.reaped_cpu;
        }
        let ever_seen = self.cpu_by_pid.values().sum();
        self.latest.cpu = self.latest.cpu.max(ever_seen).max(with_reaped);
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let mut sum = 0;
        for process in processes {
            sum += process.resident;
            self.latest.memory = self.latest.memory.max(process.resident);
        }
        // This sum counts shared pages many times, so it cannot be trusted to raise the peak.
        if sum > self.latest.memory {
            // The true sum is slow to read, so that is seldom done while the limit is not at stake.
            let started = Instant::now();
            let is_too_soon = self.next_pss_at.is_some_and(|next| started < next);
            if sum <= self.memory_limit && (self.is_build_tool || is_too_soon) {
                return;
            }
            sum = proportional_sum(processes);
            self.next_pss_at = Some(Instant::now() + started.elapsed() * PSS_PAUSE_FACTOR);
        }
        // The processes are not read at one instant, so a sum counts only if two samples show it.
        self.latest.memory = self.latest.memory.max(sum.min(self.last_memory_sum));
        self.last_memory_sum = sum;
    }
}

/// The processes' memory in bytes. Pages shared since a `fork` count once, and a `vfork` child has
/// none of its own.
fn proportional_sum(processes: &[Process]) -> u64 {
    let owns_memory = |process: &&Process| !process.borrows_memory(processes);
    let owners = processes.iter().filter(owns_memory);
    owners.map(Process::proportional_memory).sum()
}
