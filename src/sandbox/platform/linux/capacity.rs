//! Reads how much memory and how many tasks the machine, or this container, can still give.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getuid};

use super::procfs::{self, Process};
use crate::sandbox::rlimit::hard_limit;

/// With this much room under `RLIMIT_NPROC` for certain, the user's own tasks are not counted.
const AMPLE_TASKS: u64 = 8192;

/// The free memory, or the lowest memory limit of this process's cgroups if that is less.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let free = procfs::kib_field(&meminfo, "MemAvailable:")?;
    let limits = cgroup_folders("memory").into_iter().filter_map(|folder| {
        read_number(&folder.join("memory.max"))
            .or_else(|| read_number(&folder.join("memory.limit_in_bytes")))
    });
    Some(limits.fold(free, u64::min))
}

/// How many more tasks can start under the user's limit and those of this process's cgroups.
pub fn available_tasks() -> Option<u64> {
    let in_cgroups = cgroup_folders("pids").into_iter().filter_map(|folder| {
        let limit = read_number(&folder.join("pids.max"))?;
        Some(limit.saturating_sub(read_number(&folder.join("pids.current"))?))
    });
    in_cgroups.chain(available_to_user()).min()
}

/// How many processes the kernel has killed for lack of memory since it started.
pub fn out_of_memory_kills() -> Option<u64> {
    let text = String::from_utf8(procfs::read("/proc/vmstat")?).ok()?;
    let count = text
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill "))?;
    count.parse().ok()
}

/// Root has no such limit.
fn available_to_user() -> Option<u64> {
    let user = Some(getuid()).filter(|user| !user.is_root())?.as_raw();
    let limit = hard_limit(Resource::Nproc);
    // The fourth field is the number of runnable tasks, a slash, and the number of all tasks.
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let all_tasks = load.split([' ', '/']).nth(4)?.parse().ok()?;
    let at_least = limit.saturating_sub(all_tasks);
    if at_least >= AMPLE_TASKS {
        return Some(at_least);
    }
    let is_own =
        |pid: &i32| fs::metadata(format!("/proc/{pid}")).is_ok_and(|own| own.uid() == user);
    let own = procfs::all_processes()
        .filter(is_own)
        .filter_map(Process::read);
    Some(limit.saturating_sub(own.map(|process| process.threads as u64).sum()))
}

/// The folders of this process's cgroup for a controller, and of the cgroups above it.
fn cgroup_folders(controller: &str) -> Vec<PathBuf> {
    let cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut folders = Vec::new();
    for line in cgroups.lines() {
        // Version 2 of cgroups names no controller, and version 1 has a line for each.
        if let [_, named, cgroup] = line.splitn(3, ':').collect::<Vec<_>>()[..]
            && ["", controller].contains(&named)
        {
            let folder = |path: &Path| format!("/sys/fs/cgroup/{named}{}", path.display()).into();
            folders.extend(Path::new(cgroup).ancestors().map::<PathBuf, _>(folder));
        }
    }
    folders
}

fn read_number(path: &Path) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}
