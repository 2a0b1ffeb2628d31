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
//! Under Landlock a launcher's child may be a fork server, which is then the programs' parent.
//!
//! With `--no-sandbox`, only the functions in this file and the samples of `/proc` are used.

mod account;
mod bpf;
mod bypass;
mod capacity;
mod file_calls;
mod footprint;
mod isolation;
mod landlock;
mod level;
mod monitor;
mod nameless_files;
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
mod tracer;

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{FallocateFlags, StatVfsMountFlags, fallocate, statvfs};
use rustix::io::Errno;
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

    fn available_memory() -> Option<u64> {
        capacity::available_memory()
    }

    fn available_tasks() -> Option<u64> {
        capacity::available_tasks()
    }

    fn out_of_memory_kills() -> Option<u64> {
        capacity::out_of_memory_kills()
    }

    fn allocate(file: &File, bytes: u64) -> Option<io::Result<()>> {
        match fallocate(file, FallocateFlags::empty(), 0, bytes) {
            Err(Errno::OPNOTSUPP | Errno::NOSYS | Errno::INTR) => None,
            result => Some(result.map_err(Into::into)),
        }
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
