//! Decides the system calls that the seccomp filter hands to the grader. It enforces the limit on
//! tasks and keeps signals inside the run. The calls on files are decided in `file_calls`, and
//! those on sockets in `socket_calls`.

use std::os::unix::fs::FileExt;
use std::path::Path;

use super::file_calls;
use super::nameless_files::NamelessFiles;
use super::notification::{Answer, Call};
use super::procfs::{self, Process};
use super::socket_calls::RunSockets;
use super::syscalls::{LEGACY, SIGNAL_CALLS, SOCKET_ADDRESS_CALLS};
use super::tracer::Tracer;
use crate::sandbox::backend::Session;
use crate::sandbox::job::MAX_PROCESSES;

#[derive(Default)]
pub struct Supervisor {
    /// An upper bound on the tasks that are alive, or 0 until the first task starts a second. They
    /// are counted only when the bound reaches the limit.
    task_bound: usize,
    /// Threads that were allowed to start a task, and may not have done so yet.
    cloning_threads: Vec<i32>,
    sockets: RunSockets,
    pub nameless_files: NamelessFiles,
    pub has_removed_files: bool,
    /// The highest `task_bound` so far.
    pub most_tasks: usize,
    pub has_forked: bool,
    /// The fork server's child, once it has been let into a process group of its own.
    pub server_child: Option<i32>,
    /// The program has told the kernel to reap its children, whose CPU time it then discards.
    pub auto_reaps_children: bool,
    pub tracer: Option<Tracer>,
}

impl Supervisor {
    pub fn decide(&mut self, call: &Call, session: Session, folder: &Path) -> Answer {
        self.cloning_threads.retain(|&thread| thread != call.thread);
        match call.number {
            // The server's fork starts the run, so it is not counted as a task.
            _ if session.server_pid == Some(call.thread) => Answer::Continue,
            // The child calls this before it opens the program, so no program can be the first.
            libc::SYS_setpgid if session.server_pid.is_some() && self.server_child.is_none() => {
                self.server_child = Some(call.thread);
                Answer::Continue
            }
            libc::SYS_setpgid => Answer::Success,
            libc::SYS_rt_sigaction => self.set_sigchld_action(call, session),
            libc::SYS_clone => self.start_task(call, session),
            number if LEGACY.fork.contains(&number) => self.start_task(call, session),
            number if SIGNAL_CALLS.contains(&number) => send_signal(call, session),
            number if SOCKET_ADDRESS_CALLS.contains(&number) => self.sockets.answer(call, folder),
            _ => {
                self.has_removed_files |= file_calls::may_leave_no_name(call);
                file_calls::answer(call, folder, &mut self.nameless_files)
            }
        }
    }

    fn start_task(&mut self, call: &Call, session: Session) -> Answer {
        if self.task_bound >= MAX_PROCESSES {
            self.recount_tasks(session);
        }
        if self.task_bound >= MAX_PROCESSES {
            return Answer::Deny(libc::EAGAIN);
        }
        self.task_bound = self.task_bound.max(1) + 1;
        self.most_tasks = self.most_tasks.max(self.task_bound);
        self.cloning_threads.push(call.thread);
        let has_thread_flag = call.arguments[0] & libc::CLONE_THREAD as u64 != 0;
        self.has_forked |= !(call.number == libc::SYS_clone && has_thread_flag);
        Answer::Continue
    }

    fn recount_tasks(&mut self, session: Session) {
        let is_running = |&id: &i32| Process::read(id).is_some_and(|thread| thread.is_running());
        self.cloning_threads.retain(is_running);
        let pids = procfs::run_processes(session);
        let processes = pids.into_iter().filter_map(Process::read);
        let alive: usize = processes.map(|process| process.threads).sum();
        self.task_bound = alive + self.cloning_threads.len();
    }

    /// Adds `SA_RESTART` to a `SIGCHLD` handler. A signal can interrupt a call that waits for the
    /// supervisor, and programs do not expect `fork` to fail with `EINTR`: `sh` would give up on a
    /// pipeline whose first command ends early.
    fn set_sigchld_action(&mut self, call: &Call, session: Session) -> Answer {
        // The kernel's `sigaction` starts with two words: the handler and the flags.
        let address = call.arguments[1];
        let mut words = [[0; 8]; 2];
        if let Ok(memory) = call.memory()
            && address != 0
            && let Ok(()) = memory.read_exact_at(words.as_flattened_mut(), address)
        {
            let [handler, flags] = words.map(u64::from_ne_bytes);
            let auto_reaps =
                handler == libc::SIG_IGN as u64 || flags & libc::SA_NOCLDWAIT as u64 != 0;
            if auto_reaps && !self.auto_reaps_children {
                self.auto_reaps_children = true;
                self.tracer = Tracer::attach(session);
            }
            if handler > libc::SIG_IGN as u64 {
                let restarting = flags | libc::SA_RESTART as u64;
                let _ = memory.write_all_at(&restarting.to_ne_bytes(), address + 8);
            }
        }
        Answer::Continue
    }
}

/// Allows only signals within the run, on kernels whose Landlock cannot. The target is in a
/// register, so the program cannot change it after this check.
fn send_signal(call: &Call, session: Session) -> Answer {
    let target = call.arguments[0] as i32;
    let is_own_group = call.number == libc::SYS_kill && target == 0;
    // -1 means every process, and any other negative number a process group.
    if is_own_group || (target != -1 && procfs::is_in_run(session, target.wrapping_abs())) {
        return Answer::Continue;
    }
    Answer::Deny(libc::EPERM)
}
