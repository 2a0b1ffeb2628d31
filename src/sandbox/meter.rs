//! Samples a running tree. The launcher's figures at the end are exact; these are for stopping it in time,
//! and for what those figures miss: the sum of several processes' memory, and children that nobody reaped.

use std::collections::HashMap;
use std::fs::File;
use std::time::{Duration, Instant};

use super::linux::{Family, Process};

const SAMPLES_UNTIL_IDLE: u32 = 3;
const SAMPLES_PER_FILE_SCAN: u32 = 4;

pub struct Meter {
    family: Family,
    members: Vec<i32>,
    /// The last reading of each process that was ever seen.
    own_cpu: HashMap<i32, Duration>,
    memory_limit: u64,
    /// Nobody will read the figures, as for a compiler.
    is_for_limits_only: bool,
    last_sum: u64,
    next_sum: Instant,
    samples: u32,
    idle_samples: u32,
    pub cpu: Duration,
    pub memory: u64,
    pub tasks: usize,
    /// Bytes in files that are open but have no name.
    pub unlinked_files: u64,
}

impl Meter {
    pub fn new(family: Family, memory_limit: u64, is_for_limits_only: bool) -> Self {
        Self {
            family,
            members: Vec::new(),
            own_cpu: HashMap::new(),
            memory_limit,
            is_for_limits_only,
            last_sum: 0,
            next_sum: Instant::now(),
            samples: 0,
            idle_samples: 0,
            cpu: Duration::ZERO,
            memory: 0,
            tasks: 0,
            unlinked_files: 0,
        }
    }

    pub fn sample(&mut self, may_have_forked: bool, input: Option<&File>) {
        if may_have_forked || self.members.is_empty() {
            self.members = self.family.members();
        }
        // Until it has called `exec`, the first process is the launcher's memory and the sandbox's time.
        let is_program =
            |process: &Process| process.has_execed || process.parent != self.family.spawner;
        let mut processes: Vec<_> = self
            .members
            .iter()
            .filter_map(|&pid| Process::read(pid))
            .collect();
        // Without a sandbox, an earlier run's orphans stay in the session until the system reaps them.
        let group = processes
            .iter()
            .find(|process| process.parent == self.family.spawner)
            .map(|child| child.group);
        processes.retain(|process| Some(process.group) == group);
        if processes.len() == 1 && self.own_cpu.is_empty() && !is_program(&processes[0]) {
            return;
        }
        self.tasks = processes.iter().map(|process| process.threads).sum();
        let cpu_before = self.cpu;
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        let is_asleep = self.cpu == cpu_before && processes.iter().all(Process::is_asleep);
        self.idle_samples = if is_asleep { self.idle_samples + 1 } else { 0 };
        self.samples += 1;
        if self.samples.is_multiple_of(SAMPLES_PER_FILE_SCAN) {
            self.unlinked_files = Process::unlinked_bytes(&processes, input);
        }
    }

    /// Both sums can only fall short, so the larger is the better.
    fn sample_cpu(&mut self, processes: &[Process]) {
        self.own_cpu
            .extend(processes.iter().map(|process| (process.pid, process.cpu)));
        let ever_seen: Duration = self.own_cpu.values().sum();
        // Parents are read first, so a child that is reaped meanwhile is missed rather than counted twice.
        let with_reaped = processes
            .iter()
            .map(|process| process.cpu + process.reaped_cpu)
            .sum();
        self.cpu = self.cpu.max(ever_seen).max(with_reaped);
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let largest = processes
            .iter()
            .map(|process| process.resident)
            .max()
            .unwrap_or(0);
        self.memory = self.memory.max(largest);
        let mut sum: u64 = processes.iter().map(|process| process.resident).sum();
        if sum > self.memory {
            // The true sum is slow to get, so it is taken seldom while even the plain one is within the limit.
            if sum <= self.memory_limit
                && (self.is_for_limits_only || Instant::now() < self.next_sum)
            {
                return;
            }
            let started = Instant::now();
            // Pages shared since a `fork` count once, and a `vfork` child has none of its own.
            let owners = processes
                .iter()
                .filter(|child| !processes.iter().any(|parent| child.borrows_from(parent)));
            sum = owners.map(Process::proportional_memory).sum();
            self.next_sum = Instant::now() + started.elapsed() * 20;
        }
        // The processes are not read at one instant, so a sum counts only if it holds for two samples.
        self.memory = self.memory.max(sum.min(self.last_sum));
        self.last_sum = sum;
    }

    pub fn is_idle(&self) -> bool {
        self.idle_samples >= SAMPLES_UNTIL_IDLE
    }

    pub fn time_waiting_for_a_core(&self) -> Duration {
        self.members
            .iter()
            .map(|&pid| Process::longest_wait(pid))
            .max()
            .unwrap_or_default()
    }
}
