//! Compares what a run is promised with what the machine can give. A program that fails while the
//! machine falls short must get no verdict.
//!
//! It goes by measurements. What a program or its compiler printed is never enough.

use std::fmt;
use std::path::PathBuf;

use rustix::process::Resource;

use super::backend::Backend;
use super::job::{ExitReason, Limit, MAX_OPEN_FILES, MAX_PROCESSES, MIN_DISK_LIMIT, RunOutcome};
use super::platform::Native;
use super::rlimit::hard_limit;
use super::scratch::{Scratch, free_space};
use crate::model::{Limits, MIB};

/// A compiler can need this much memory, whatever the problems' limits are.
const MIN_MEMORY_PER_RUN: u64 = 512 * MIB;
/// The address space that a program needs for libraries and thread stacks, besides its memory.
const ADDRESS_SPACE_OVERHEAD: u64 = 128 * MIB;
/// A run with a lower peak did not exhaust any machine's memory.
const MIN_PEAK_FOR_LOW_MEMORY: u64 = 16 * MIB;

/// Its `Display` gives the cause and the remedy.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortage {
    OpenFiles(u64),
    Disk(PathBuf, u64),
    Tasks,
    Memory,
    AddressSpace,
    Stack,
    Cpu,
}

/// How many runs at once can each have all that they are promised. It is at least 1.
pub fn max_parallel_runs(scratch: &Scratch, memory_per_run: u64) -> usize {
    let memory = Native::available_memory().unwrap_or(u64::MAX);
    let tasks = Native::available_tasks().unwrap_or(u64::MAX);
    // Disk use is sampled, so a run may pass its limit for a moment.
    let by_disk = free_space(scratch.path()) / (2 * MIN_DISK_LIMIT);
    let by_memory = memory / memory_per_run.max(MIN_MEMORY_PER_RUN);
    let by_tasks = tasks / MAX_PROCESSES as u64;
    by_disk.min(by_memory).min(by_tasks).max(1) as usize
}

/// The promises that the machine cannot keep even for one run at a time.
pub fn standing_shortages(scratch: &Scratch) -> Vec<Shortage> {
    let is_disk_low = free_space(scratch.path()) < MIN_DISK_LIMIT;
    let disk = is_disk_low.then(|| Shortage::Disk(scratch.path().into(), MIN_DISK_LIMIT));
    let tasks = lacks_tasks(MAX_PROCESSES).then_some(Shortage::Tasks);
    [of_open_files(), disk, tasks]
        .into_iter()
        .flatten()
        .collect()
}

/// What may have made a run fail, other than the program. `was_refused_memory` says that the
/// program reported a failed allocation.
pub fn find_shortage(
    scratch: &Scratch,
    outcome: &RunOutcome,
    limits: &Limits,
    was_refused_memory: bool,
) -> Option<Shortage> {
    if let ExitReason::Exceeded(Limit::Memory | Limit::Output | Limit::Disk(_) | Limit::Processes) =
        outcome.exit_reason
    {
        return None;
    }
    of_crash(outcome, limits)
        .or_else(of_open_files)
        .or_else(|| of_disk(scratch, outcome))
        .or_else(|| lacks_tasks(outcome.demand.tasks).then_some(Shortage::Tasks))
        .or_else(|| lacks_memory(outcome, limits, was_refused_memory).then_some(Shortage::Memory))
}

/// The grader's own resource limits, which end a program that reaches them.
fn of_crash(outcome: &RunOutcome, limits: &Limits) -> Option<Shortage> {
    let reached_cpu_limit = outcome.cpu.as_secs_f64() + 0.1 >= hard_limit(Resource::Cpu) as f64;
    let address_space = hard_limit(Resource::As).min(hard_limit(Resource::Data));
    match outcome.exit_reason {
        ExitReason::Signalled(libc::SIGSEGV) if outcome.memory >= hard_limit(Resource::Stack) => {
            Some(Shortage::Stack)
        }
        ExitReason::Signalled(libc::SIGXCPU | libc::SIGKILL) if reached_cpu_limit => {
            Some(Shortage::Cpu)
        }
        ExitReason::Signalled(_) | ExitReason::Exited(1..)
            if address_space < limits.memory.saturating_add(ADDRESS_SPACE_OVERHEAD) =>
        {
            Some(Shortage::AddressSpace)
        }
        _ => None,
    }
}

fn of_open_files() -> Option<Shortage> {
    let limit = hard_limit(Resource::Nofile);
    (limit < MAX_OPEN_FILES).then_some(Shortage::OpenFiles(limit))
}

fn of_disk(scratch: &Scratch, outcome: &RunOutcome) -> Option<Shortage> {
    let demand = &outcome.demand;
    let is_short = demand.saw_low_disk
        || scratch.is_full()
        || demand.disk.is_some_and(|bytes| !scratch.can_hold(bytes));
    is_short.then(|| Shortage::Disk(scratch.path().into(), demand.disk.unwrap_or(MIN_DISK_LIMIT)))
}

fn lacks_tasks(wanted: usize) -> bool {
    wanted > 1 && Native::available_tasks().is_some_and(|tasks| tasks < wanted as u64)
}

fn lacks_memory(outcome: &RunOutcome, limits: &Limits, was_refused_memory: bool) -> bool {
    let was_killed = outcome.exit_reason == ExitReason::Signalled(libc::SIGKILL);
    // After a refusal or a kill, the peak does not show how much the program wanted.
    let wanted = if was_refused_memory || was_killed {
        limits.memory
    } else {
        limits.memory.min(outcome.memory + outcome.memory / 4)
    };
    let kills_before = outcome.demand.out_of_memory_kills;
    (kills_before.is_some() && Native::out_of_memory_kills() > kills_before)
        || (wanted >= MIN_PEAK_FOR_LOW_MEMORY
            && Native::available_memory().is_some_and(|free| free < wanted))
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenFiles(limit) => write!(
                f,
                "a program is allowed {MAX_OPEN_FILES} open files, but the grader itself is limited to \
                 {limit}; raise the limit that `ulimit -Hn` shows"
            ),
            Self::Disk(folder, bytes) => write!(
                f,
                "a program is allowed to write {} MiB, but {} has no room for that; free some \
                 space, set TMPDIR to a folder on another disk, or raise your disk quota or the \
                 limit that `ulimit -f` shows",
                bytes / MIB,
                folder.parent().unwrap_or(folder).display()
            ),
            Self::Tasks => write!(
                f,
                "a program is allowed {MAX_PROCESSES} threads and processes, but the machine allows \
                 fewer; raise the limit that `ulimit -Hu` shows, or the container's limit on processes"
            ),
            Self::Memory => f.write_str("the machine ran short of memory; close other programs, or run fewer tests at once with --jobs"),
            Self::AddressSpace => f.write_str(
                "the grader itself is allowed too little memory for the problem's memory limit; \
                 raise the limits that `ulimit -Hv` and `ulimit -Hd` show",
            ),
            Self::Stack => f.write_str("the grader itself is allowed less stack than the problem's memory limit; \
                 raise the limit that `ulimit -Hs` shows"),
            Self::Cpu => f.write_str("the grader itself is allowed less CPU time than the problem's time limit; \
                 raise the limit that `ulimit -Ht` shows"),
        }
    }
}
