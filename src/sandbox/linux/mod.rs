//! All that is particular to Linux. A port to another system gives its own module with these names.
//!
//! Without a sandbox only the readings of `/proc` and the wider pipe are used, and a run works without them.

mod bpf;
mod broker;
mod confinement;
mod file_calls;
mod filter;
mod footprint;
mod landlock;
mod namespaces;
mod process;
mod syscalls;

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, SealFlags};

pub use self::broker::Broker;
pub use self::confinement::Confinement;
pub use self::landlock::{Rulesets, landlock_version};
pub use self::process::{Family, Process};

/// A copy in memory that nobody can change, even by opening `/dev/stdin` for writing.
pub fn sealed_file(bytes: &mut dyn Read) -> io::Result<File> {
    let mut file = File::from(rustix::fs::memfd_create(
        "input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    let mut writer = io::BufWriter::with_capacity(1 << 12, &file);
    if io::copy(&mut bytes.take(1 << 12), &mut writer)? == 1 << 12 {
        writer.flush()?;
        writer = io::BufWriter::with_capacity(1 << 17, &file);
        io::copy(bytes, &mut writer)?;
    }
    writer.flush()?;
    drop(writer);
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    file.rewind().map(|()| file)
}

/// Returns the new capacity.
pub fn widen_pipe(pipe: impl AsFd) -> Option<usize> {
    rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20).ok()
}

/// A path to this very binary, even if an upgrade has replaced it since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}

/// The bytes that programs can use before the machine, or this container, runs short.
pub fn available_memory() -> Option<u64> {
    let machine = process::kib_field(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let caps =
        groups
            .lines()
            .filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", group] => Some(("", group, "memory.max")),
                [_, "memory", group] => Some(("/memory", group, "memory.limit_in_bytes")),
                _ => None,
            });
    let files = caps.flat_map(|(mount, group, file)| {
        Path::new(group)
            .ancestors()
            .map(move |group| format!("/sys/fs/cgroup{mount}{}/{file}", group.display()))
    });
    files
        .filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok())
        .chain([machine])
        .min()
}

pub fn processor_name() -> Option<String> {
    let mut text = String::new();
    File::open("/proc/cpuinfo")
        .ok()?
        .take(1024)
        .read_to_string(&mut text)
        .ok()?;
    Some(
        text.lines()
            .find(|line| line.starts_with("model name"))?
            .split_once(':')?
            .1
            .trim()
            .into(),
    )
}
