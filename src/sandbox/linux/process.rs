//! What `/proc` says of a run's processes. See proc_pid_stat(5).

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

/// `PF_FORKNOEXEC`
const FORKED_WITHOUT_EXEC: u64 = 0x40;

/// A launcher leads a session that its programs cannot leave, so the rest of that session is the run.
#[derive(Clone, Copy, Default)]
pub struct Family {
    pub session: i32,
    pub spawner: i32,
}

impl Family {
    pub fn contains(self, pid: i32) -> bool {
        // SAFETY: `getsid` takes any number and touches no memory.
        pid > 0
            && pid != self.session
            && pid != self.spawner
            && unsafe { libc::getsid(pid) } == self.session
    }

    pub fn members(self) -> Vec<i32> {
        numbered_entries("/proc")
            .filter(|&pid| self.contains(pid))
            .collect()
    }

    /// For a launcher that was killed. It is not reaped yet, so its id still names this session alone.
    pub fn kill_orphans(self) {
        for pid in self.members().into_iter().filter_map(Pid::from_raw) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

pub struct Process {
    pub pid: i32,
    pub parent: i32,
    pub group: i32,
    pub threads: usize,
    pub has_execed: bool,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub resident: u64,
    state: u8,
    virtual_size: u64,
}

impl Process {
    /// `None` if it is gone. Given a thread's id, the state is that thread's.
    pub fn read(pid: i32) -> Option<Self> {
        let mut process = Self::parse(pid, &format!("/proc/{pid}/stat"))?;
        // A process whose first thread has exited shows its memory only through the others.
        if process.state == b'Z' && process.threads > 1 {
            let thread =
                numbered_entries(&format!("/proc/{pid}/task")).find(|&thread| thread != pid);
            let thread = thread
                .and_then(|thread| Self::parse(pid, &format!("/proc/{pid}/task/{thread}/stat")));
            process.resident = thread.map_or(0, |thread| thread.resident);
        }
        Some(process)
    }

    fn parse(pid: i32, path: &str) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        // The name is the program's to choose, and may hold anything.
        let text = std::str::from_utf8(bytes.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = text.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = |count: u64| {
            Duration::from_secs(count) / rustix::param::clock_ticks_per_second() as u32
        };
        Some(Self {
            pid,
            state: *fields.first()?.as_bytes().first()?,
            parent: field(4)? as i32,
            group: field(5)? as i32,
            has_execed: field(9)? & FORKED_WITHOUT_EXEC == 0,
            cpu: cpu_clock(pid).unwrap_or(ticks(field(14)? + field(15)?)),
            reaped_cpu: ticks(field(16)? + field(17)?),
            threads: field(20)? as usize,
            virtual_size: field(23)?,
            resident: field(24)? * rustix::param::page_size() as u64,
        })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, b'R' | b'D')
    }

    pub fn is_asleep(&self) -> bool {
        let thread = |id| Self::parse(self.pid, &format!("/proc/{}/task/{id}/stat", self.pid));
        let mut others =
            std::iter::once_with(|| numbered_entries(&format!("/proc/{}/task", self.pid)))
                .flatten();
        !self.is_running()
            && (self.threads == 1 || !others.any(|id| thread(id).is_some_and(|it| it.is_running())))
    }

    /// Whether it is a `vfork` child that still runs in this parent's memory.
    pub fn borrows_from(&self, parent: &Self) -> bool {
        self.parent == parent.pid
            && !self.has_execed
            && (self.virtual_size, self.resident) == (parent.virtual_size, parent.resident)
    }

    /// Its resident bytes, with each shared page divided among those who share it.
    pub fn proportional_memory(&self) -> u64 {
        match fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)) {
            Ok(text) => kib_field(&text, "Pss:").unwrap_or(0),
            Err(_) => Self::read(self.pid).map_or(0, |process| process.resident),
        }
    }

    /// The longest that any of its threads has been ready to run and not running.
    pub fn longest_wait(pid: i32) -> Duration {
        let wait = |thread| {
            let text = fs::read_to_string(format!("/proc/{pid}/task/{thread}/schedstat")).ok()?;
            text.split_ascii_whitespace().nth(1)?.parse().ok()
        };
        Duration::from_nanos(
            numbered_entries(&format!("/proc/{pid}/task"))
                .filter_map(wait)
                .max()
                .unwrap_or(0),
        )
    }

    /// The bytes in the files that these processes hold open and that have no name, `input` aside.
    pub fn unlinked_bytes(processes: &[Self], input: Option<&File>) -> u64 {
        let open = processes
            .iter()
            .flat_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid)))
            .flatten();
        let files = open.filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
        let mut sizes: HashMap<_, _> = files
            .filter(|file| file.is_file() && file.nlink() == 0)
            .map(|file| ((file.dev(), file.ino()), file.blocks() * 512))
            .collect();
        if let Some(input) = input.and_then(|input| input.metadata().ok()) {
            sizes.remove(&(input.dev(), input.ino()));
        }
        sizes.values().sum()
    }
}

/// A line such as `Pss:  120 kB`, in bytes.
pub fn kib_field(text: &str, name: &str) -> Option<u64> {
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_ascii_whitespace()
        .next()?;
    Some(value.parse::<u64>().ok()? * 1024)
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// Finer than the hundredths of a second in `stat`.
fn cpu_clock(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: both calls write only to the variables given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
