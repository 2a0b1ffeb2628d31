//! Answers the system calls that the filter hands over. See seccomp_unotify(2).

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::filter::SIGNAL_CALLS;
use super::syscalls::OLDER;
use super::{Family, Process, file_calls};
use crate::sandbox::MAX_TASKS;

pub struct Broker {
    family: Family,
    /// Never less than the true count, which is taken only when this reaches the cap.
    most_tasks_alive: usize,
    /// Threads that were let through and may not have made their task yet.
    cloning: Vec<i32>,
    pub has_forked: bool,
    /// It has told the kernel to reap its children, whose CPU time then goes unrecorded.
    pub discards_children: bool,
}

pub struct Call {
    pub thread: i32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub enum Answer {
    /// The kernel carries it out, with the sandbox's usual checks.
    Proceed,
    Done,
    Refuse(i32),
    Descriptor(OwnedFd),
}

impl Broker {
    pub fn new(family: Family) -> Self {
        Self {
            family,
            most_tasks_alive: 1,
            cloning: Vec::new(),
            has_forked: false,
            discards_children: false,
        }
    }

    /// Call it only when the listener is readable.
    pub fn answer(&mut self, listener: &OwnedFd, folder: &Path) -> io::Result<()> {
        // SAFETY: all zeros is a valid notice, and the kernel writes no more than one.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut notice,
            ) < 0
            {
                let error = io::Error::last_os_error();
                let was_withdrawn =
                    matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR));
                return if was_withdrawn { Ok(()) } else { Err(error) };
            }
            notice
        };
        let call = Call {
            thread: notice.pid as i32,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        };
        self.cloning.retain(|&thread| thread != call.thread);
        let answer = match call.number {
            libc::SYS_rt_sigaction => self.set_child_handler(&call),
            number if number == libc::SYS_clone || OLDER.fork.contains(&number) => {
                self.start_task(&call)
            }
            number if SIGNAL_CALLS.contains(&number) => self.signal(&call),
            _ => file_calls::answer(&call, folder),
        };
        reply(listener, notice.id, answer);
        Ok(())
    }

    fn start_task(&mut self, call: &Call) -> Answer {
        if self.most_tasks_alive >= MAX_TASKS {
            self.cloning
                .retain(|&thread| Process::read(thread).is_some_and(|thread| thread.is_running()));
            let alive = self
                .family
                .members()
                .into_iter()
                .filter_map(Process::read)
                .map(|process| process.threads);
            self.most_tasks_alive = alive.sum::<usize>() + self.cloning.len();
        }
        if self.most_tasks_alive >= MAX_TASKS {
            return Answer::Refuse(libc::EAGAIN);
        }
        self.most_tasks_alive += 1;
        self.cloning.push(call.thread);
        self.has_forked |=
            call.number != libc::SYS_clone || call.arguments[0] & libc::CLONE_THREAD as u64 == 0;
        Answer::Proceed
    }

    /// A signal can interrupt a call that waits here, and `fork` is not meant to fail with `EINTR`: `sh` would
    /// give up on a pipeline whose first command ends early. So a `SIGCHLD` handler is given `SA_RESTART`.
    fn set_child_handler(&mut self, call: &Call) -> Answer {
        let (address, mut words) = (call.arguments[1], [[0; 8]; 2]);
        if let Ok(memory) = call.memory()
            && address != 0
            && memory
                .read_exact_at(words.as_flattened_mut(), address)
                .is_ok()
        {
            let [handler, flags] = words.map(u64::from_ne_bytes);
            self.discards_children |=
                handler == libc::SIG_IGN as u64 || flags & libc::SA_NOCLDWAIT as u64 != 0;
            if handler > libc::SIG_IGN as u64 {
                let _ = memory.write_all_at(
                    &(flags | libc::SA_RESTART as u64).to_ne_bytes(),
                    address + 8,
                );
            }
        }
        Answer::Proceed
    }

    /// For kernels whose Landlock does not scope signals. The target is in a register, so it cannot change.
    fn signal(&self, call: &Call) -> Answer {
        let target = call.arguments[0] as i32;
        let is_own_group = call.number == libc::SYS_kill && target == 0;
        if is_own_group || (target != -1 && self.family.contains(target.wrapping_abs())) {
            return Answer::Proceed;
        }
        Answer::Refuse(libc::EPERM)
    }
}

impl Call {
    pub fn memory(&self) -> io::Result<File> {
        File::options()
            .read(true)
            .write(true)
            .open(format!("/proc/{}/mem", self.thread))
    }
}

/// A reply fails only if the caller has been killed or interrupted, and then none is needed.
fn reply(listener: &OwnedFd, id: u64, answer: Answer) {
    let mut response = libc::seccomp_notif_resp {
        id,
        val: 0,
        error: 0,
        flags: 0,
    };
    match answer {
        Answer::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        Answer::Done => {}
        Answer::Refuse(errno) => response.error = -errno,
        Answer::Descriptor(file) => {
            let srcfd = file.as_raw_fd() as u32;
            let gift = libc::seccomp_notif_addfd {
                id,
                flags: 0,
                srcfd,
                newfd: 0,
                newfd_flags: libc::O_CLOEXEC as u32,
            };
            // SAFETY: the kernel only reads `gift`.
            match unsafe {
                libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift)
            } {
                number @ 0.. => response.val = number.into(),
                _ => response.error = -libc::EMFILE,
            }
        }
    }
    // SAFETY: the kernel only reads `response`.
    unsafe {
        libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_SEND,
            &response,
        )
    };
}
