//! Reads and sets the signal actions and the signal mask of the calling process.

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use libc::c_int;

/// Whether this process was started with the signal ignored, as `nohup` does for `SIGHUP`.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Gives every signal its default action, since programs would inherit an ignored one. `SIGCHLD`
/// gets an empty handler and is blocked, so that it interrupts only a `pselect` that unblocks it.
pub fn reset_for_launcher() {
    extern "C" fn do_nothing(_: c_int) {}
    let handler = do_nothing as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler does nothing, and an invalid signal number is only refused.
    unsafe {
        for signal in 1..=64 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(libc::SIGCHLD, handler);
    }
    block_only(&[libc::SIGCHLD, libc::SIGPIPE]);
}

/// Blocks these signals and unblocks all others.
pub fn block_only(signals: &[c_int]) {
    // SAFETY: the set is initialised, and the old mask is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &set_of(signals), null_mut()) };
}

pub fn set_of(signals: &[c_int]) -> libc::sigset_t {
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
