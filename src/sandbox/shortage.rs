//! Tells when a program failed because the grader itself has less to give than the limits promise.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{ExitReason, Outcome, linux};
use crate::model::Limits;

/// The remedy, if so. `was_refused_memory` is for a program that reported a failed allocation.
pub fn host_shortage(
    outcome: &Outcome,
    limits: &Limits,
    was_refused_memory: bool,
) -> Option<&'static str> {
    let cap = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
    match outcome.exit_reason {
        ExitReason::Signalled(libc::SIGSEGV) if outcome.memory >= cap(Resource::Stack) => {
            Some("the grader's own stack limit is below the memory limit; raise `ulimit -Hs`")
        }
        ExitReason::Signalled(libc::SIGXCPU | libc::SIGKILL)
            if outcome.cpu.as_secs_f64() + 0.1 >= cap(Resource::Cpu) as f64 =>
        {
            Some("the grader's own CPU limit is below the time limit; raise `ulimit -Ht`")
        }
        ExitReason::Signalled(libc::SIGKILL)
            if linux::available_memory().is_some_and(|free| free < limits.memory) =>
        {
            Some(
                "the program was killed, and this machine has less memory free than the memory limit",
            )
        }
        _ if was_refused_memory && cap(Resource::As).min(cap(Resource::Data)) < u64::MAX => Some(
            "an allocation failed under the grader's own cap on memory; lift `ulimit -Hv` and `-Hd`",
        ),
        _ => None,
    }
}

/// For the launcher, whose programs would inherit them.
pub fn lift_soft_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Nproc] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(
            resource,
            Rlimit {
                current: maximum,
                maximum,
            },
        );
    }
}
