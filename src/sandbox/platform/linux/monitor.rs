//! Samples the processes of a run from `/proc`.
//!
//! The launcher's figures at the end are exact. Samples serve to stop a run in time, and to see
//! what those figures miss: the memory of several processes together, files that have no name,
//! children that nobody waited for, and time spent waiting for a core.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use super::notification::Call;
use super::procfs::{self, Process};
use super::supervisor::Supervisor;
use super::tracer::Tracer;
use crate::sandbox::backend::{Monitor, Session, UsageSample};
use crate::sandbox::job::{Job, MAX_PROCESSES};

/// A run is idle once all its tasks were asleep in this many samples in a row.
const SAMPLES_UNTIL_IDLE: u32 = 3;
/// The open files are scanned once in this many samples.
const SAMPLES_PER_FILE_SCAN: u32 = 4;
/// Within the memory limit, the pause after reading proportional sizes is this many times as long
/// as the reading took.
const PSS_PAUSE_FACTOR: u32 = 20;
/// What a longer interval between samples exceeds this by, the wall clock leaves out by itself.
const MAX_CREDITED_INTERVAL: Duration = Duration::from_millis(110);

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
    /// CPU time of children that were waited for before a sample saw them.
    unseen_cpu: Duration,
    /// The sum of the intervals between samples in which the run had or wanted a core.
    runnable_time: Duration,
    last_sampled_at: Option<Instant>,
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
        self.read_supervisor();
        let processes = self.read_processes();
        if self.is_before_exec(&processes) {
            return self.latest;
        }
        self.latest.tasks = processes.iter().map(|process| process.threads).sum();
        self.latest.exceeds_task_limit =
            !self.session.has_listener && self.latest.tasks > MAX_PROCESSES;
        let cpu_before = self.latest.cpu;
        self.sample_cpu(&processes);
        self.sample_runnable_time(&processes, self.latest.cpu - cpu_before);
        self.sample_count += 1;
        let files = &mut self.supervisor.nameless_files;
        if self.sample_count.is_multiple_of(SAMPLES_PER_FILE_SCAN) {
            files.scan(&processes, self.input.as_ref());
        }
        let nameless = files.take_peak();
        self.latest.unlinked_bytes = nameless.disk;
        self.sample_memory(&processes, nameless.memory);
        if self.latest.cpu == cpu_before && processes.iter().all(Process::is_asleep) {
            self.idle_sample_count += 1;
        } else {
            self.idle_sample_count = 0;
        }
        self.latest.is_idle = self.idle_sample_count >= SAMPLES_UNTIL_IDLE;
        self.latest
    }

    fn is_asleep(&mut self) -> bool {
        self.read_processes().iter().all(Process::is_asleep)
    }

    fn finish(&mut self) -> UsageSample {
        self.read_supervisor();
        self.sample_cpu(&[]);
        self.supervisor.nameless_files.scan(&[], None);
        let nameless = self.supervisor.nameless_files.take_peak();
        self.latest.memory = self.latest.memory.max(nameless.memory);
        self.latest.unlinked_bytes = nameless.disk;
        self.latest
    }

    fn time_waiting_for_cpu(&self) -> Duration {
        let pids = self.pids.iter().copied();
        let longest = pids.map(procfs::longest_run_queue_wait).max();
        // The kernel's figure is exact, but it is lost when a task exits.
        let sampled = self.runnable_time.saturating_sub(self.latest.cpu);
        longest.unwrap_or_default().max(sampled)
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
    fn read_supervisor(&mut self) {
        let supervisor = &self.supervisor;
        self.latest.has_forked = supervisor.has_forked;
        self.latest.has_unrecorded_children =
            supervisor.auto_reaps_children && supervisor.tracer.is_none();
        self.latest.has_removed_files = supervisor.has_removed_files || !self.session.has_listener;
        let tasks = supervisor.most_tasks.max(self.latest.tasks);
        self.latest.tasks_wanted = self.latest.tasks_wanted.max(tasks);
    }

    fn read_processes(&mut self) -> Vec<Process> {
        if self.session.server_pid.is_some() && !self.supervisor.has_forked {
            self.pids = Vec::from_iter(self.supervisor.server_child);
            return Vec::from_iter(self.supervisor.server_child.and_then(Process::read));
        }
        // Listing `/proc` is slow, and needless while the supervisor has seen no fork.
        let is_one_process = self.session.has_listener && !self.supervisor.has_forked;
        if is_one_process && self.pids.is_empty() {
            self.pids = procfs::children(self.session.spawner_pid);
        }
        if !is_one_process || self.pids.is_empty() {
            self.pids = procfs::run_processes(self.session);
        }
        let pids = self.pids.iter().copied();
        let mut processes: Vec<_> = pids.filter_map(Process::read).collect();
        // Without isolation, an earlier run's orphans stay in the session until they are reaped.
        let spawner = self.session.server_pid.unwrap_or(self.session.spawner_pid);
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

    /// The sum can fall short of the true time, but never exceeds it.
    fn sample_cpu(&mut self, processes: &[Process]) {
        // Parents are read first, so a child that is reaped meanwhile is missed, not counted twice.
        let mut with_reaped = Duration::ZERO;
        for process in processes {
            with_reaped += process.cpu + process.reaped_cpu;
        }
        let alive = processes.iter().map(|process| (process.pid, process.cpu));
        for (pid, cpu) in alive.chain(self.supervisor.tracer.iter().flat_map(Tracer::take_exits)) {
            let known = self.cpu_by_pid.entry(pid).or_default();
            *known = cpu.max(*known);
        }
        let ever_seen = self.cpu_by_pid.values().sum();
        self.unseen_cpu = self.unseen_cpu.max(with_reaped.saturating_sub(ever_seen));
        self.latest.cpu = ever_seen + self.unseen_cpu;
    }

    /// `cpu_used` is the CPU time since the last sample.
    fn sample_runnable_time(&mut self, processes: &[Process], cpu_used: Duration) {
        let now = Instant::now();
        let previous = self.last_sampled_at.replace(now).unwrap_or(now);
        let interval = (now - previous).min(MAX_CREDITED_INTERVAL);
        // The threads' states are read only if the CPU time leaves it open.
        if cpu_used > interval.mul_f64(0.9) || processes.iter().any(Process::is_runnable) {
            self.runnable_time += interval;
        }
    }

    fn sample_memory(&mut self, processes: &[Process], memfd_bytes: u64) {
        self.latest.memory = self.latest.memory.max(memfd_bytes);
        let mut sum = memfd_bytes;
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
            if memfd_bytes > 0 {
                let inodes = self.supervisor.nameless_files.memfd_inodes();
                let mapped = processes
                    .iter()
                    .map(|process| process.mapped_from_memfds(&inodes));
                sum = sum.saturating_sub(mapped.sum()) + memfd_bytes;
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_waiting_of_children_is_credited_after_they_have_gone() {
        let mut monitor = ProcMonitor::default();
        // A thread that reads its own state is running, so it stands for a runnable child.
        let child = || Process::read(rustix::thread::gettid().as_raw_pid()).unwrap();
        for _ in 0..40 {
            monitor.last_sampled_at = Some(Instant::now() - MAX_CREDITED_INTERVAL);
            monitor.sample_runnable_time(&[child()], Duration::ZERO);
        }
        monitor.last_sampled_at = Some(Instant::now() - MAX_CREDITED_INTERVAL);
        monitor.sample_runnable_time(&[], Duration::ZERO);
        monitor.latest.cpu = Duration::from_millis(500);
        let waited = MAX_CREDITED_INTERVAL * 40 - monitor.latest.cpu;
        assert_eq!(monitor.time_waiting_for_cpu(), waited);
    }
}
