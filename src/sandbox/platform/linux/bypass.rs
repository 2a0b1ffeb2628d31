//! Lets the launcher make the system calls that its own seccomp filter forbids to programs.
//!
//! The filter is loaded in the launcher, so it binds the launcher too. It allows any call that has
//! a random token in an unused argument. `exec` leaves no trace of the token in the program.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct BypassToken(pub u64);

impl BypassToken {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 8];
        let read = File::open("/dev/urandom")?.read_exact(&mut bytes);
        read.context("reading /dev/urandom")?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// Makes a system call with up to five `arguments`, and the token as the sixth.
    ///
    /// # Safety
    /// The arguments must be valid for that system call, and it must not take a sixth.
    pub unsafe fn syscall(self, number: libc::c_long, arguments: &[usize]) -> io::Result<()> {
        let [a, b, c, d, e] = std::array::from_fn(|index| *arguments.get(index).unwrap_or(&0));
        // SAFETY: the caller vouches for the arguments.
        check(unsafe { libc::syscall(number, a, b, c, d, e, self.0) }).map(drop)
    }
}

/// Turns the return value of `libc::syscall`, or of a thin wrapper of it, into a result.
pub fn check(returned: libc::c_long) -> io::Result<libc::c_long> {
    match returned {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(returned),
    }
}
