//! Receives the system calls that the seccomp filter hands to the grader, and sends the answers.
//! See seccomp_unotify(2).

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use libc::{SECCOMP_IOCTL_NOTIF_ADDFD, SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, ioctl};
use rustix::fs::OFlags;

/// A system call whose thread is blocked until it is answered.
pub struct Call {
    id: u64,
    pub thread: i32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub enum Answer {
    /// The kernel carries the call out, with the sandbox's usual checks.
    Continue,
    /// The call returns 0.
    Success,
    /// The call fails with this `errno`.
    Deny(i32),
    /// The call returns the caller's own copy of `file`. If that cannot be made, the call
    /// continues.
    Descriptor { file: OwnedFd, flags: OFlags },
    /// The call returns 0, and the caller's descriptor `number` now refers to `file`.
    Replace {
        number: RawFd,
        file: OwnedFd,
        flags: OFlags,
    },
}

impl Call {
    /// Blocks unless the listener is readable. Returns `None` if the call has been withdrawn.
    pub fn receive(listener: &OwnedFd) -> io::Result<Option<Self>> {
        // SAFETY: all zeros is a valid `seccomp_notif`.
        let mut received: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        let listener = listener.as_raw_fd();
        // SAFETY: the kernel writes one `seccomp_notif` and no more.
        if unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &mut received) } < 0 {
            let error = io::Error::last_os_error();
            let was_withdrawn = matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR));
            return if was_withdrawn { Ok(None) } else { Err(error) };
        }
        Ok(Some(Self {
            id: received.id,
            thread: received.pid as i32,
            number: received.data.nr.into(),
            arguments: received.data.args,
        }))
    }

    /// Opens the caller's memory, in which file offsets are addresses.
    pub fn memory(&self) -> io::Result<File> {
        let path = format!("/proc/{}/mem", self.thread);
        File::options().read(true).write(true).open(path)
    }

    /// A reply fails only if the caller has been killed or interrupted, and then none is needed.
    pub fn reply(self, listener: &OwnedFd, answer: Answer) {
        let mut response = libc::seccomp_notif_resp {
            id: self.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Answer::Continue => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Answer::Success => {}
            Answer::Deny(errno) => response.error = -errno,
            Answer::Descriptor { file, flags } => {
                match self.add_descriptor(listener, &file, None, flags & OFlags::CLOEXEC) {
                    number @ 0.. => response.val = number.into(),
                    _ => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                }
            }
            Answer::Replace {
                number,
                file,
                flags,
            } => {
                if self.add_descriptor(listener, &file, Some(number), flags) < 0 {
                    response.error = -libc::EACCES;
                }
            }
        }
        // SAFETY: the kernel only reads `response`.
        unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    /// Copies a descriptor into the caller, at `number` if one is given. Returns its number there,
    /// or -1. It always fails before Linux 5.9.
    fn add_descriptor(
        &self,
        listener: &OwnedFd,
        file: &OwnedFd,
        number: Option<RawFd>,
        flags: OFlags,
    ) -> RawFd {
        let request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: number.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0) as u32,
            newfd_flags: flags.bits(),
        };
        // SAFETY: the kernel only reads `request`.
        unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &request) }
    }
}
