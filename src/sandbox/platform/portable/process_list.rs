//! Lists the processes of a run with `ps`, the only way that Unix systems share.

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::backend::Session;

#[derive(Debug, PartialEq)]
pub struct Process {
    pub pid: Pid,
    pub parent: i32,
    pub group: i32,
    /// Resident memory in bytes.
    pub resident: u64,
    /// macOS gives hundredths of a second, and other systems may give whole seconds.
    pub cpu: Duration,
    /// It is runnable, or is waiting for a disk.
    pub is_running: bool,
}

/// All processes of the launcher's session but the launcher. It is empty if `ps` fails.
pub fn of_session(session: Session) -> Vec<Process> {
    let columns = ["pid=", "ppid=", "pgid=", "rss=", "time=", "stat="];
    let listing = Command::new("/bin/ps")
        .arg("-A")
        .args(columns.iter().flat_map(|column| ["-o", column]))
        .env_clear()
        .stdin(Stdio::null())
        .output();
    let text = listing.map(|own| own.stdout).unwrap_or_default();
    let is_in_run = |process: &Process| {
        // SAFETY: `getsid` takes any number and touches no memory.
        let id = unsafe { libc::getsid(process.pid.as_raw_pid()) };
        id == session.id && process.group != session.id
    };
    let text = String::from_utf8_lossy(&text);
    text.lines().filter_map(parse).filter(is_in_run).collect()
}

fn parse(line: &str) -> Option<Process> {
    let [pid, parent, group, kib, time, state] = Vec::from_iter(line.split_whitespace())[..] else {
        return None;
    };
    // The time is [[DAYS-]HOURS:]MINUTES:SECONDS.
    let mut seconds = 0.0;
    for (part, unit) in time.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86400.0]) {
        seconds += part.parse::<f64>().ok()? * unit;
    }
    Some(Process {
        pid: Pid::from_raw(pid.parse().ok()?)?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        resident: kib.parse::<u64>().ok()? << 10,
        cpu: Duration::try_from_secs_f64(seconds).ok()?,
        is_running: state.starts_with(['R', 'D', 'U']),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_of_macos_and_of_linux_are_read() {
        let seconds =
            |time| parse(&format!(" 7 1 7 2048 {time} R+")).map(|own| own.cpu.as_secs_f64());
        assert_eq!(seconds("1:02.50"), Some(62.5));
        assert_eq!(seconds("01:00:03"), Some(3603.0));
        assert_eq!(seconds("1-00:00:00"), Some(86400.0));
        assert_eq!(seconds("TIME"), None);
    }
}
