//! The backend for macOS and other Unix systems. It uses POSIX calls and `ps`, and hides no files,
//! so it runs programs only with `--no-sandbox`.

mod isolation;
mod monitor;
mod process_list;

use std::fs::File;
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};

use rustix::net::{RecvFlags, SendFlags};
use rustix::process::{Signal, kill_process};

use crate::sandbox::backend::{Backend, Session};

pub struct Portable;

impl Backend for Portable {
    type Isolation = isolation::NoIsolation;
    type Monitor = monitor::PsMonitor;

    const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
        1
    } else {
        1024
    };
    // The grader ignores `SIGPIPE`, and the launcher blocks it.
    const SEND_FLAGS: SendFlags = SendFlags::empty();
    const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();

    fn own_executable() -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn available_memory() -> Option<u64> {
        None
    }

    fn available_tasks() -> Option<u64> {
        None
    }

    fn out_of_memory_kills() -> Option<u64> {
        None
    }

    fn allocate(_: &File, _: u64) -> Option<io::Result<()>> {
        None
    }

    fn processor_name() -> Option<String> {
        None
    }

    /// POSIX has no such flag.
    fn is_mounted_noexec(_: &Path) -> io::Result<bool> {
        Ok(false)
    }

    fn enlarge_pipe(_: &PipeReader) -> Option<usize> {
        None
    }

    fn kill_orphans(session: Session) {
        for process in process_list::of_session(session) {
            let _ = kill_process(process.pid, Signal::KILL);
        }
    }
}
