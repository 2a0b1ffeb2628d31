//! Reads the machine's free memory and CPU model from `/proc` and `/sys`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::procfs::kib_field;

/// The free memory in bytes, or the lowest memory limit of this process's cgroups if that is less.
pub fn available_memory() -> Option<u64> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let mut available = kib_field(&meminfo, "MemAvailable:")?;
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

pub fn processor_name() -> Option<String> {
    let cpuinfo = File::open("/proc/cpuinfo").ok()?;
    let text = io::read_to_string(cpuinfo.take(1024)).ok()?;
    let line = text.lines().find(|line| line.starts_with("model name"))?;
    let (_, name) = line.split_once(':')?;
    Some(name.trim().into())
}
