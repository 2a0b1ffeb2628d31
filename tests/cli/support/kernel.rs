//! Stands in for other machines by making system calls fail, as Docker, gVisor and older kernels do.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};

use crate::course::{Course, GRADER};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    /// Landlock of at most this version, and no namespaces, as in default Docker.
    Landlock(u32),
    NoLandlock,
    /// No Landlock, no seccomp listener and no `mount_setattr`, as in gVisor.
    Minimal,
    /// No Landlock, and namespaces can be made but nothing mounted, as on Ubuntu 24.04.
    NoMounts,
    Neither,
}

pub const CONTAINING: [Kernel; 6] = [
    Kernel::Landlock(6),
    Kernel::Landlock(5),
    Kernel::Landlock(2),
    Kernel::Landlock(1),
    Kernel::NoLandlock,
    Kernel::Minimal,
];

impl Kernel {
    pub fn level(self) -> &'static str {
        if matches!(self, Self::Landlock(_)) {
            "landlock"
        } else {
            "namespaces"
        }
    }

    /// `as_user` gives up root, where the tests have it.
    pub fn command(self, course: &Course, as_user: bool, args: &[&str]) -> Command {
        let grader = course.outside.path().join("grader");
        if !grader.exists() && fs::hard_link(GRADER, &grader).is_err() {
            assert!(
                Command::new("cp")
                    .arg(GRADER)
                    .arg(&grader)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let mut command = course.command_for(&grader);
        command.args(args);
        if as_user {
            give_up_root(course, &mut command);
        }
        let refused: &[_] = match self {
            Self::Landlock(version) => {
                command.env("GRADER_LANDLOCK_ABI", version.to_string());
                &[libc::SYS_unshare]
            }
            Self::NoLandlock => &[libc::SYS_landlock_create_ruleset],
            Self::Minimal => &[libc::SYS_landlock_create_ruleset, libc::SYS_mount_setattr],
            Self::NoMounts => &[libc::SYS_landlock_create_ruleset, libc::SYS_mount],
            Self::Neither => &[
                libc::SYS_landlock_create_ruleset,
                libc::SYS_unshare,
                libc::SYS_seccomp,
                libc::SYS_memfd_create,
            ],
        };
        let mut code = filter(refused, self == Self::Minimal);
        // SAFETY: the child makes two system calls, on memory that was set up before the fork.
        unsafe {
            command.pre_exec(move || {
                let program = libc::sock_fprog {
                    len: code.len() as u16,
                    filter: code.as_mut_ptr(),
                };
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                    0 => Ok(()),
                    _ => Err(std::io::Error::last_os_error()),
                }
            })
        };
        command
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// The user gets the whole workspace, so that permissions protect nothing.
pub fn give_up_root(course: &Course, command: &mut Command) {
    if is_root() {
        for entry in walkdir::WalkDir::new(course.outside.path())
            .into_iter()
            .flatten()
        {
            if entry.file_name() != "grader" {
                std::os::unix::fs::lchown(entry.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        command
            .uid(NOBODY)
            .gid(NOBODY)
            .env("HOME", course.outside.path())
            .env("PATH", "/usr/bin:/bin");
    }
}

fn filter(refused: &[libc::c_long], without_listener: bool) -> Vec<sock_filter> {
    let instruction = |code: u32, jt, jf, k| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let load = |offset| instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, offset);
    let refuse = instruction(BPF_RET, 0, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let mut code = vec![load(0)];
    for &call in refused {
        code.extend([instruction(BPF_JMP | BPF_JEQ, 0, 1, call as u32), refuse]);
    }
    if without_listener {
        let (is_seccomp, has_no_flags) = (
            instruction(BPF_JMP | BPF_JEQ, 0, 3, libc::SYS_seccomp as u32),
            instruction(BPF_JMP | BPF_JEQ, 1, 0, 0),
        );
        code.extend([is_seccomp, load(24), has_no_flags, refuse]);
    }
    code.push(instruction(BPF_RET, 0, 0, libc::SECCOMP_RET_ALLOW));
    code
}
