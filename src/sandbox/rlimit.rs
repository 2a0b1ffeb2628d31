//! Reads and sets the resource limits of the calling process. See getrlimit(2).

use rustix::io::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The hard limit, or `u64::MAX` if there is none.
pub fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// Sets the soft limit to `value`, or to the hard limit if that is lower.
pub fn set_soft_limit(resource: Resource, value: u64) -> Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(resource, Rlimit { current, maximum })
}

/// Sets the soft and the hard limit, so that a program cannot raise it again.
pub fn set_hard_limit(resource: Resource, value: u64) -> Result<()> {
    let current = Some(value);
    let maximum = Some(value);
    setrlimit(resource, Rlimit { current, maximum })
}
