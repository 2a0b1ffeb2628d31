//! The Linux backend. It hides files with Landlock or, failing that, with namespaces, and restricts
//! system calls with seccomp.
//!
//! # Process model
//!
//! ```text
//! grader           prepares the file rules; samples /proc; answers seccomp notifications
//!  └─ launcher     leads a session; is a subreaper; loads the seccomp filter once
//!      └─ program  is started with vfork; enters the file rules; calls exec
//! ```
//!
//! Under namespaces the launcher forks once during its set-up. The new process is process 1 of the
//! PID namespace and does the launcher's work, while the old one only waits for it.
//!
//! With `--no-sandbox`, only the functions in this file and the samples of `/proc` are used.

mod account;
mod bpf;
mod bypass;
mod file_calls;
mod footprint;
mod isolation;
mod landlock;
mod level;
mod monitor;
mod namespaces;
mod notification;
mod nscd;
mod policy;
mod procfs;
mod socket_address;
mod socket_calls;
mod spawner;
mod supervisor;
mod syscalls;
mod system_paths;

use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::net::{RecvFlags, SendFlags};
use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::backend::{Backend, Session};

/// Bytes that an enlarged pipe holds, which is the most that an ordinary user gets by default.
const LARGE_PIPE_CAPACITY: usize = 1 << 20;

pub struct Linux;

impl Backend for Linux {
    type Isolation = level::Level;
    type Monitor = monitor::ProcMonitor;

    const MAX_RSS_UNIT: u64 = 1024;
    const SEND_FLAGS: SendFlags = SendFlags::NOSIGNAL;
    const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

    fn own_executable() -> io::Result<PathBuf> {
        let link = PathBuf::from("/proc/self/exe");
        if link.exists() {
            return Ok(link);
        }
        std::env::current_exe()
    }

    /// The free memory, or the lowest memory limit of this process's cgroups if that is less.
    fn available_memory() -> Option<u64> {
        let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
        let mut available = procfs::kib_field(&meminfo, "MemAvailable:")?;
        let cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        for line in cgroups.lines() {
            // Version 2 of cgroups names no controller, and version 1 has a line for each.
            let (mount, cgroup, file) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", cgroup] => ("", cgroup, "memory.max"),
                [_, "memory", cgroup] => ("/memory", cgroup, "memory.limit_in_bytes"),
                _ => continue,
            };
            for ancestor in Path::new(cgroup).ancestors() {
                let path = format!("/sys/fs/cgroup{mount}{}/{file}", ancestor.display());
                let limit = fs::read_to_string(path).unwrap_or_default();
                available = available.min(limit.trim().parse().unwrap_or(u64::MAX));
            }
        }
        Some(available)
    }

    fn processor_name() -> Option<String> {
        let cpuinfo = File::open("/proc/cpuinfo").ok()?;
        let text = io::read_to_string(cpuinfo.take(1024)).ok()?;
        let line = text.lines().find(|line| line.starts_with("model name"))?;
        let (_, name) = line.split_once(':')?;
        Some(name.trim().into())
    }

    fn is_mounted_noexec(folder: &Path) -> io::Result<bool> {
        Ok(statvfs(folder)?.f_flag.contains(StatVfsMountFlags::NOEXEC))
    }

    fn enlarge_pipe(pipe: &PipeReader) -> Option<usize> {
        rustix::pipe::fcntl_setpipe_size(pipe, LARGE_PIPE_CAPACITY).ok()
    }

    /// The launcher has not been reaped, so its id cannot have passed to another session.
    fn kill_orphans(session: Session) {
        let orphans = procfs::run_processes(session);
        for pid in orphans.into_iter().filter_map(Pid::from_raw) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}
