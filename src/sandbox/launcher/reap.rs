//! Waits for a program to end, reaps its processes and adds up what they used.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use crate::sandbox::backend::Backend;
use crate::sandbox::platform::Native;
use crate::sandbox::protocol::{self, Request, Usage};
use crate::sandbox::signals;

/// Waits until `leader` exits, the timeout passes, the runner sends `Stop` or is gone, or the socket
/// of a fork server is readable. Returns the usage of the orphans that were reaped meanwhile.
///
/// The leader stays a zombie, so that its id cannot pass to another group before this one is
/// killed.
pub fn wait_for_end(
    leader: Pid,
    start: Instant,
    timeout: Duration,
    socket: &UnixStream,
    server: Option<BorrowedFd<'_>>,
) -> Usage {
    let mut usage = Usage::default();
    loop {
        while let Some(pid) = peek_exited_child() {
            if pid == leader.as_raw_pid() {
                return usage;
            }
            reap(pid, &mut usage);
        }
        let remaining = timeout.saturating_sub(start.elapsed());
        if remaining.is_zero() {
            usage.timed_out = true;
            return usage;
        }
        let [has_request, has_report] = readable_before_sigchld(socket, server, remaining);
        if has_report {
            return usage;
        }
        if has_request {
            // This is a `Stop` or the end of the grader. The next send finds out which.
            let _ = protocol::receive::<Request>(socket);
            return usage;
        }
    }
}

/// Reaps a process group that has been killed, and adds what it used to `usage`.
pub fn reap_group(leader: Pid, usage: &mut Usage) -> io::Result<()> {
    usage.wait_status = reap(leader.as_raw_pid(), usage).ok_or_else(io::Error::last_os_error)?;
    reap_survivors(leader, usage);
    Ok(())
}

/// Reaps those processes of a killed group that have outlived its leader.
pub fn reap_survivors(leader: Pid, usage: &mut Usage) {
    while reap(-leader.as_raw_pid(), usage).is_some() {
        usage.survivors += 1;
    }
}

pub fn reap_exited() {
    while let Some(pid) = peek_exited_child() {
        reap(pid, &mut Usage::default());
    }
}

pub fn is_readable(socket: &OwnedFd) -> bool {
    let watched = &mut [PollFd::new(socket, PollFlags::IN)];
    poll(watched, Some(&Timespec::default())) == Ok(1)
}

/// The id of a child that has exited. The child is not reaped.
fn peek_exited_child() -> Option<libc::pid_t> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`, and `si_pid` stays 0 unless a child has exited.
    let pid = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_ALL, 0, &mut info, options);
        info.si_pid()
    };
    (pid != 0).then_some(pid)
}

/// Waits for a child, adds what it used to `usage` and returns its wait status. A negative `target`
/// means any child in that process group. `wait4` is not in POSIX, but every Unix has it.
fn reap(target: libc::pid_t, usage: &mut Usage) -> Option<i32> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut rusage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers outlive the call.
    let pid = unsafe { libc::wait4(target, &mut status, 0, &mut rusage) };
    add(&rusage, usage);
    (pid > 0).then_some(status)
}

pub fn add(rusage: &libc::rusage, usage: &mut Usage) {
    usage.cpu += to_duration(rusage.ru_utime) + to_duration(rusage.ru_stime);
    let peak = rusage.ru_maxrss as u64 * Native::MAX_RSS_UNIT;
    usage.memory = usage.memory.max(peak);
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// Sleeps until a socket is readable, a child exits or the timeout passes. Tells which are readable.
fn readable_before_sigchld(
    socket: &UnixStream,
    server: Option<BorrowedFd<'_>>,
    timeout: Duration,
) -> [bool; 2] {
    let timeout = libc::timespec {
        tv_sec: timeout.as_secs() as _,
        tv_nsec: timeout.subsec_nanos().into(),
    };
    let mask = signals::set_of(&[libc::SIGPIPE]);
    let sockets = [Some(socket.as_raw_fd()), server.map(|own| own.as_raw_fd())];
    let end = sockets.into_iter().flatten().max().unwrap_or(0) + 1;
    // SAFETY: all zeros is an empty `fd_set`, the limit on open files keeps every descriptor within
    // one, and every pointer outlives the call.
    unsafe {
        let mut set: libc::fd_set = std::mem::zeroed();
        for socket in sockets.into_iter().flatten() {
            libc::FD_SET(socket, &mut set);
        }
        let count = libc::pselect(end, &mut set, null_mut(), null_mut(), &timeout, &mask);
        sockets.map(|own| count > 0 && own.is_some_and(|own| libc::FD_ISSET(own, &set)))
    }
}
