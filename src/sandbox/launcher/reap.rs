//! Waits for a program, ends its whole tree and adds up what the tree used.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::sandbox::wire::{self, Request, Usage};

/// Gives every signal its default action, since an ignored one would be inherited by the programs.
/// `SIGCHLD` is blocked, and wakes `pselect` alone.
pub fn reset_signals() {
    extern "C" fn wake(_: libc::c_int) {}
    // SAFETY: the handler does nothing, the set is initialised, and a bad signal number is only refused.
    unsafe {
        for signal in 1..=64 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(
            libc::SIGCHLD,
            wake as extern "C" fn(libc::c_int) as libc::sighandler_t,
        );
        libc::sigprocmask(
            libc::SIG_SETMASK,
            &signal_set(&[libc::SIGCHLD, libc::SIGPIPE]),
            null_mut(),
        );
    }
}

pub fn signal_set(signals: &[libc::c_int]) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set before anything reads it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        set.assume_init()
    }
}

/// The run ends when its first process does, when the runner says so, or when the runner is gone.
pub fn wait_for_tree(
    first: Pid,
    started: Instant,
    backstop: Duration,
    socket: &UnixStream,
    kill_group: impl Fn(),
) -> io::Result<Usage> {
    let mut usage = Usage::default();
    'running: loop {
        // The first process stays a zombie for now, so that its id cannot pass to another group.
        while let Some(pid) = ended_child() {
            if pid == first.as_raw_pid() {
                break 'running;
            }
            reap(pid, &mut usage);
        }
        let left = backstop.saturating_sub(started.elapsed());
        usage.met_backstop = left.is_zero();
        if usage.met_backstop {
            break;
        }
        if is_readable_before_sigchld(socket, left) {
            // A `Stop`, or the end of the grader, which the next send finds out.
            let _ = wire::receive::<Request>(socket);
            break;
        }
    }
    usage.wall = started.elapsed();
    kill_group();
    usage.wait_status =
        reap(first.as_raw_pid(), &mut usage).ok_or_else(io::Error::last_os_error)?;
    while reap(-first.as_raw_pid(), &mut usage).is_some() {
        usage.survivors += 1;
    }
    Ok(usage)
}

fn ended_child() -> Option<libc::pid_t> {
    // SAFETY: all zeros is a valid `siginfo_t`, and `si_pid` stays 0 unless a child has ended.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(
            libc::P_ALL,
            0,
            &mut info,
            libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
        );
        Some(info.si_pid()).filter(|&pid| pid != 0)
    }
}

/// Waits for a child, adds what it used and returns its status. `wait4` is BSD's, and every Unix has it.
fn reap(which: libc::pid_t, usage: &mut Usage) -> Option<i32> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let (pid, used) = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(which, &mut status, 0, &mut used), used)
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    usage.cpu += duration(used.ru_utime) + duration(used.ru_stime);
    usage.memory = usage.memory.max(used.ru_maxrss as u64 * 1024);
    (pid > 0).then_some(status)
}

fn is_readable_before_sigchld(socket: &UnixStream, most: Duration) -> bool {
    let timeout = libc::timespec {
        tv_sec: most.as_secs() as _,
        tv_nsec: most.subsec_nanos().into(),
    };
    // SAFETY: all zeros is an empty `fd_set`, the socket is descriptor 0, and every pointer outlives the call.
    unsafe {
        let mut readable: libc::fd_set = std::mem::zeroed();
        libc::FD_SET(socket.as_raw_fd(), &mut readable);
        let blocked = signal_set(&[libc::SIGPIPE]);
        libc::pselect(
            socket.as_raw_fd() + 1,
            &mut readable,
            null_mut(),
            null_mut(),
            &timeout,
            &blocked,
        ) > 0
    }
}
