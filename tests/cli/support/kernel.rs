//! Simulates other kernels, such as those of Docker, gVisor and older distributions, by running the
//! grader under a seccomp filter that makes the missing system calls fail.

use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};
use serde_json::Value;
use walkdir::WalkDir;

use super::process::{GRADER, run};
use super::workspace::Workspace;

/// The user and group id of `nobody`.
const NOBODY: u32 = 65534;
/// The byte offsets in `struct seccomp_data` of the call's number and of its second argument.
const NUMBER_OFFSET: u32 = 0;
const SECOND_ARGUMENT_OFFSET: u32 = 24;
/// `.ci/other-kernel` sets this variable to the sandbox that the kernel which it booted must give.
const REAL_KERNEL_SANDBOX: &str = "REAL_KERNEL_SANDBOX";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    /// The running kernel as it is.
    Real,
    /// Landlock of at most this version, and no namespaces, as in default Docker.
    Landlock(u32),
    NoLandlock,
    /// No Landlock, no seccomp listener and no `mount_setattr`, as in gVisor.
    Minimal,
    /// No Landlock, and namespaces can be made but nothing can be mounted, as on Ubuntu 24.04.
    NoMounts,
    /// None of Landlock, namespaces, seccomp and `memfd_create`.
    NoIsolation,
}

/// The kernels on which the grader has a working sandbox.
pub const SANDBOXED_KERNELS: [Kernel; 6] = [
    Kernel::Landlock(6),
    Kernel::Landlock(5),
    Kernel::Landlock(2),
    Kernel::Landlock(1),
    Kernel::NoLandlock,
    Kernel::Minimal,
];

/// Who runs a command.
#[derive(Clone, Copy, Debug)]
pub enum User {
    /// Whoever runs the tests, who may be root.
    Current,
    /// `nobody` if the tests run as root, and otherwise the current user.
    Unprivileged,
}

impl Kernel {
    /// Returns the kernels on which to repeat a test: `simulated`, unless the real one is under test.
    pub fn each(simulated: &[Self]) -> Vec<Self> {
        match env::var_os(REAL_KERNEL_SANDBOX) {
            Some(_) => vec![Self::Real],
            None => simulated.to_vec(),
        }
    }

    /// Returns the sandbox that the grader should report on this kernel.
    pub fn expected_sandbox(self) -> String {
        match self {
            Self::Real => env::var(REAL_KERNEL_SANDBOX).unwrap(),
            Self::Landlock(_) => "landlock".into(),
            _ => "namespaces".into(),
        }
    }

    /// Prepares to run the grader on this kernel.
    pub fn command(self, workspace: &Workspace, user: User, args: &str) -> Command {
        let mut command = workspace.command_for(accessible_grader(workspace), args);
        user.apply(workspace, &mut command);
        if let Self::Landlock(version) = self {
            command.env("GRADER_LANDLOCK_ABI", version.to_string());
        }
        let mut filter = self.filter();
        // SAFETY: the child makes two system calls, on memory that was set up before the fork.
        unsafe {
            command.pre_exec(move || {
                let program = libc::sock_fprog {
                    len: filter.len() as u16,
                    filter: filter.as_mut_ptr(),
                };
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                    0 => Ok(()),
                    _ => Err(io::Error::last_os_error()),
                }
            })
        };
        command
    }

    /// Runs the grader on this kernel, which must succeed, and returns its JSON output.
    #[track_caller]
    pub fn json(self, workspace: &Workspace, user: User, args: &str) -> Value {
        let args = format!("{args} --format json");
        run(&mut self.command(workspace, user, &args), 0).json()
    }

    fn missing_calls(self) -> &'static [c_long] {
        const LANDLOCK: c_long = libc::SYS_landlock_create_ruleset;
        match self {
            Self::Real => &[],
            Self::Landlock(_) => &[libc::SYS_unshare],
            Self::NoLandlock => &[LANDLOCK],
            Self::Minimal => &[LANDLOCK, libc::SYS_mount_setattr],
            Self::NoMounts => &[LANDLOCK, libc::SYS_mount],
            Self::NoIsolation => &[
                LANDLOCK,
                libc::SYS_unshare,
                libc::SYS_seccomp,
                libc::SYS_memfd_create,
            ],
        }
    }

    /// Returns a BPF program that fails the missing system calls with `ENOSYS`.
    fn filter(self) -> Vec<sock_filter> {
        let instruction = |code: u32, jt, jf, k| sock_filter {
            code: code as u16,
            jt,
            jf,
            k,
        };
        let load = |offset| instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, offset);
        let compare = |value, skip_if_equal, skip_if_not| {
            instruction(BPF_JMP | BPF_JEQ, skip_if_equal, skip_if_not, value)
        };
        let fail = instruction(BPF_RET, 0, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
        let mut filter = vec![load(NUMBER_OFFSET)];
        for &call in self.missing_calls() {
            filter.extend([compare(call as u32, 0, 1), fail]);
        }
        if self == Self::Minimal {
            // `seccomp` fails if it has any flags, as it does when a listener is requested.
            filter.push(compare(libc::SYS_seccomp as u32, 0, 3));
            filter.extend([load(SECOND_ARGUMENT_OFFSET), compare(0, 1, 0), fail]);
        }
        filter.push(instruction(BPF_RET, 0, 0, libc::SECCOMP_RET_ALLOW));
        filter
    }
}

impl User {
    /// Makes `command` run as this user. The user then owns the whole workspace, so that file
    /// permissions protect nothing.
    pub fn apply(self, workspace: &Workspace, command: &mut Command) {
        if matches!(self, Self::Current) || !rustix::process::geteuid().is_root() {
            return;
        }
        for entry in WalkDir::new(workspace.parent.path()).into_iter().flatten() {
            // The binary may be a hard link to the one that other tests use.
            if entry.file_name() != "grader" {
                lchown(entry.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        command.uid(NOBODY).gid(NOBODY);
        command.env("HOME", workspace.parent.path());
        command.env("PATH", "/usr/bin:/bin");
    }
}

/// Links or copies the grader beside the workspace, where any user can run it.
fn accessible_grader(workspace: &Workspace) -> PathBuf {
    let path = workspace.sibling("grader");
    if !path.exists() && fs::hard_link(GRADER, &path).is_err() {
        run(Command::new("cp").arg(GRADER).arg(&path), 0);
    }
    path
}
