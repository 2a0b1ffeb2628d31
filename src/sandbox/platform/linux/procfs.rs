//! Finds the processes of a run in `/proc`, and reads what each has used. See proc_pid_stat(5).

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use crate::sandbox::backend::Session;

/// The kernel's flag for a process that has forked and has not called `exec` since.
const PF_FORKNOEXEC: u64 = 0x40;

/// Whether a process is in the launcher's session, and is not one of the launcher's own.
pub fn is_in_run(session: Session, pid: i32) -> bool {
    let is_launcher =
        [session.id, session.spawner_pid].contains(&pid) || session.server_pid == Some(pid);
    // SAFETY: `getsid` takes any number and touches no memory.
    pid > 0 && !is_launcher && unsafe { libc::getsid(pid) } == session.id
}

pub fn run_processes(session: Session) -> Vec<i32> {
    all_processes()
        .filter(|&pid| is_in_run(session, pid))
        .collect()
}

/// The children of a process that has one thread. It is empty if the kernel does not list them.
pub fn children(pid: i32) -> Vec<i32> {
    let list = read(&format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    let list = String::from_utf8_lossy(&list);
    list.split_whitespace().flat_map(str::parse).collect()
}

/// Reads a file in `/proc`. It has no size, so `fs::read` would start with many tiny reads.
pub fn read(path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    // Through `take`, the file is not asked for its size either.
    let mut file = File::open(path).ok()?.take(u64::MAX);
    file.read_to_end(&mut bytes).ok().map(|_| bytes)
}

pub fn all_processes() -> impl Iterator<Item = i32> {
    numbered_entries("/proc")
}

/// One reading of a process's `stat` file.
pub struct Process {
    pub pid: i32,
    pub parent: i32,
    pub group: i32,
    pub threads: usize,
    pub has_execed: bool,
    pub cpu: Duration,
    /// CPU time of the children that it has waited for.
    pub reaped_cpu: Duration,
    /// Resident memory in bytes.
    pub resident: u64,
    /// A thread that has not exited. Only through one does `/proc` show memory and descriptors.
    live_thread: i32,
    state: u8,
    virtual_size: u64,
}

impl Process {
    /// Returns `None` if the process is gone. Given a thread's id, the state is that thread's.
    pub fn read(pid: i32) -> Option<Self> {
        let mut process = Self::parse(pid, &format!("/proc/{pid}/stat"))?;
        if process.state == b'Z' && process.threads > 1 {
            process.live_thread = thread_ids(pid).find(|&thread| thread != pid).unwrap_or(pid);
            let other = Self::read_thread(pid, process.live_thread);
            process.resident = other.map_or(0, |thread| thread.resident);
        }
        Some(process)
    }

    fn read_thread(pid: i32, thread: i32) -> Option<Self> {
        Self::parse(pid, &format!("/proc/{pid}/task/{thread}/stat"))
    }

    fn parse(pid: i32, path: &str) -> Option<Self> {
        let bytes = read(path)?;
        // Field 2 is the program's name in parentheses, and may hold anything.
        let after_name = bytes.rsplit(|&byte| byte == b')').next()?;
        let text = str::from_utf8(after_name).ok()?;
        let fields: Vec<_> = text.split_ascii_whitespace().collect();
        // The fields are numbered as in the manual.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = |count| Duration::from_secs(count) / clock_ticks_per_second() as u32;
        Some(Self {
            pid,
            live_thread: pid,
            state: *fields.first()?.as_bytes().first()?,
            parent: field(4)? as i32,
            group: field(5)? as i32,
            has_execed: field(9)? & PF_FORKNOEXEC == 0,
            cpu: cpu_clock(pid).unwrap_or(ticks(field(14)? + field(15)?)),
            reaped_cpu: ticks(field(16)? + field(17)?),
            threads: field(20)? as usize,
            virtual_size: field(23)?,
            resident: field(24)? * page_size() as u64,
        })
    }

    /// Whether its first thread is runnable or is waiting for a disk.
    pub fn is_running(&self) -> bool {
        matches!(self.state, b'R' | b'D')
    }

    /// Whether none of its threads is running.
    pub fn is_asleep(&self) -> bool {
        !self.has_thread(Self::is_running)
    }

    /// Whether one of its threads has a core or is waiting for one.
    pub fn is_runnable(&self) -> bool {
        self.has_thread(|thread| thread.state == b'R')
    }

    fn has_thread(&self, matches: impl Fn(&Self) -> bool) -> bool {
        let mut threads = (self.threads > 1)
            .then(|| thread_ids(self.pid))
            .into_iter()
            .flatten();
        matches(self)
            || threads.any(|id| {
                Self::read_thread(self.pid, id)
                    .as_ref()
                    .is_some_and(&matches)
            })
    }

    /// The links in `/proc` to its open files. The seccomp policy makes its threads share them.
    pub fn descriptors(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = fs::read_dir(self.path_of("fd")).into_iter().flatten();
        entries.flatten().map(|entry| entry.path())
    }

    fn path_of(&self, name: &str) -> String {
        format!("/proc/{}/task/{}/{name}", self.pid, self.live_thread)
    }

    /// Whether it is a `vfork` child that still runs in the memory of one of these processes.
    pub fn borrows_memory(&self, processes: &[Self]) -> bool {
        let size = |process: &Self| (process.virtual_size, process.resident);
        let parent = processes.iter().find(|process| process.pid == self.parent);
        !self.has_execed && parent.map(size) == Some(size(self))
    }

    /// Its resident bytes, with each shared page divided among the processes that share it.
    pub fn proportional_memory(&self) -> u64 {
        match fs::read_to_string(self.path_of("smaps_rollup")) {
            Ok(text) => kib_field(&text, "Pss:").unwrap_or(0),
            Err(_) => Self::read(self.pid).map_or(0, |process| process.resident),
        }
    }

    /// The part of [`Self::proportional_memory`] that is pages of the memfds with these inodes.
    pub fn mapped_from_memfds(&self, inodes: &[u64]) -> u64 {
        let smaps = fs::read(self.path_of("smaps")).unwrap_or_default();
        let mut bytes = 0;
        // Each mapping has a header line, and ends with the line of its flags.
        for mapping in String::from_utf8_lossy(&smaps).split("\nVmFlags:") {
            let header = mapping.lines().find(|line| line.contains(" /memfd:"));
            let inode = header.and_then(|line| line.split_ascii_whitespace().nth(4)?.parse().ok());
            if inode.is_some_and(|inode| inodes.contains(&inode)) {
                let [all, copied] =
                    ["Pss:", "Anonymous:"].map(|name| kib_field(mapping, name).unwrap_or(0));
                bytes += all.saturating_sub(copied);
            }
        }
        bytes
    }
}

/// The longest time that any thread of a process has been runnable but not running.
pub fn longest_run_queue_wait(pid: i32) -> Duration {
    let nanoseconds = thread_ids(pid).filter_map(|thread| {
        let text = fs::read_to_string(format!("/proc/{pid}/task/{thread}/schedstat")).ok()?;
        text.split_ascii_whitespace().nth(1)?.parse().ok()
    });
    Duration::from_nanos(nanoseconds.max().unwrap_or(0))
}

/// Finds a line such as `Pss:  120 kB`, and returns its value in bytes.
pub fn kib_field(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    let kib: u64 = rest.split_ascii_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}

pub fn thread_ids(pid: i32) -> impl Iterator<Item = i32> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A process's CPU time, more precise than the hundredths of a second in `stat`.
pub fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: all zeros is a valid `timespec`, and both calls write only to the variables given.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}
