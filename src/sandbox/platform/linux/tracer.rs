//! Records the CPU time of processes that nobody will wait for.
//!
//! When a parent ignores `SIGCHLD`, the kernel discards its children's usage as they exit. A traced
//! process stays until its tracer has seen it, so such a run is traced from then on. The program
//! notices nothing: every signal is passed on, and its children are still reaped for it. See
//! ptrace(2).

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use libc::{__WALL, __WNOTHREAD, c_int, c_long};

use super::procfs;
use crate::sandbox::backend::Session;

const OPTIONS: c_int =
    libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK | libc::PTRACE_O_TRACECLONE;
/// A second pass finds a task that was being started during the first.
const ATTACH_PASSES: usize = 2;

/// Its thread ends by itself when the last traced process is gone.
pub struct Tracer {
    exits: Receiver<(i32, Duration)>,
}

impl Tracer {
    /// Traces all tasks of the run, and those that they start. `None` where tracing is forbidden.
    pub fn attach(session: Session) -> Option<Self> {
        let (report_attached, attached) = mpsc::channel();
        let (report_exit, exits) = mpsc::channel();
        let trace = move || {
            let _ = report_attached.send(seize_all(session));
            while let Some((task, has_exited)) = peek_event() {
                handle_event(task, has_exited, &report_exit);
            }
        };
        thread::Builder::new().spawn(trace).ok()?;
        attached.recv().ok()?.then_some(Self { exits })
    }

    /// The id and the CPU time of each process that has exited since the last call.
    pub fn take_exits(&self) -> impl Iterator<Item = (i32, Duration)> {
        self.exits.try_iter()
    }
}

fn seize_all(session: Session) -> bool {
    let mut has_seized = false;
    for _ in 0..ATTACH_PASSES {
        for task in procfs::run_processes(session)
            .into_iter()
            .flat_map(procfs::thread_ids)
        {
            has_seized |= ptrace(libc::PTRACE_SEIZE.into(), task, OPTIONS);
        }
    }
    has_seized
}

/// Waits until a traced task stops or exits, and leaves the event pending. `None` if no task is left.
fn peek_event() -> Option<(i32, bool)> {
    // `__WNOTHREAD` leaves out the children of the grader's other threads.
    let options = libc::WEXITED | libc::WNOWAIT | __WALL | __WNOTHREAD;
    loop {
        // SAFETY: all zeros is a valid `siginfo_t`, and a successful `waitid` sets its `si_pid`.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            if libc::waitid(libc::P_ALL, 0, &mut info, options) == 0 {
                return Some((info.si_pid(), info.si_code != libc::CLD_TRAPPED));
            }
        }
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

fn handle_event(task: i32, has_exited: bool, report_exit: &Sender<(i32, Duration)>) {
    // Only a process has this clock. It includes the time of all its threads.
    if has_exited && let Some(cpu) = procfs::cpu_clock(task) {
        let _ = report_exit.send((task, cpu));
    }
    let mut status = 0;
    // SAFETY: `status` outlives the call.
    let waited = unsafe { libc::waitpid(task, &mut status, libc::WNOHANG | __WALL | __WNOTHREAD) };
    if waited != task || !libc::WIFSTOPPED(status) {
        return;
    }
    match (status >> 16, libc::WSTOPSIG(status)) {
        (0, signal) => ptrace(libc::PTRACE_CONT.into(), task, signal),
        // A task that a signal has stopped must stay so.
        (libc::PTRACE_EVENT_STOP, signal) if signal != libc::SIGTRAP => {
            ptrace(libc::PTRACE_LISTEN.into(), task, 0)
        }
        _ => ptrace(libc::PTRACE_CONT.into(), task, 0),
    };
}

fn ptrace(request: c_long, task: i32, data: c_int) -> bool {
    // SAFETY: the requests that are used here take a number, and touch no memory.
    unsafe { libc::syscall(libc::SYS_ptrace, request, task, 0_usize, c_long::from(data)) == 0 }
}
