//! Detects a program that failed because the machine, or the grader's own resource limits, gave it
//! less than the problem's limits promise.

use rustix::process::Resource;

use super::backend::Backend;
use super::job::{ExitReason, RunOutcome};
use super::platform::Native;
use super::rlimit::hard_limit;
use crate::model::Limits;

/// Returns the cause and the remedy if the host was at fault. `was_refused_memory` says that the
/// program reported a failed allocation.
pub fn host_shortage(
    outcome: &RunOutcome,
    limits: &Limits,
    was_refused_memory: bool,
) -> Option<&'static str> {
    let reached_cpu_limit = || outcome.cpu.as_secs_f64() + 0.1 >= hard_limit(Resource::Cpu) as f64;
    let is_memory_low = || Native::available_memory().is_some_and(|free| free < limits.memory);
    let is_memory_capped = || hard_limit(Resource::As).min(hard_limit(Resource::Data)) < u64::MAX;
    let message = match outcome.exit_reason {
        ExitReason::Signalled(libc::SIGSEGV) if outcome.memory >= hard_limit(Resource::Stack) => {
            "the grader's own stack limit is below the memory limit; raise `ulimit -Hs`"
        }
        ExitReason::Signalled(libc::SIGXCPU | libc::SIGKILL) if reached_cpu_limit() => {
            "the grader's own CPU limit is below the time limit; raise `ulimit -Ht`"
        }
        ExitReason::Signalled(libc::SIGKILL) if is_memory_low() => {
            "the program was killed, and this machine has less memory free than the memory limit"
        }
        _ if was_refused_memory && is_memory_capped() => {
            "an allocation failed under the grader's own cap on memory; lift `ulimit -Hv` and `-Hd`"
        }
        _ => return None,
    };
    Some(message)
}
