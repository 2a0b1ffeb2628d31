//! The sandbox for kernels without Landlock. The launcher is process 1 of its own namespaces, with no network,
//! and each program gets a new root that holds only what it may read.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use libc::{
    MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT, c_ulong,
};
use rustix::process::{self, Pid, WaitOptions};

use super::confinement::Pass;
use crate::sandbox::view::View;

pub const DEVICES: &[&str] = &[
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
const STREAM_LINKS: &[(&str, &str)] = &[
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Returns in a new process, with its id as seen from outside. The calling process only waits for that one.
pub fn enter(folder: &Path) -> Result<i32> {
    fs::create_dir_all(root_for(folder)).context("making a mount point")?;
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    let all = libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS;
    // SAFETY: `unshare` touches no memory, and these flags leave the descriptor table alone.
    let unshare = |flags| {
        if unsafe { libc::unshare(flags) } == 0 {
            Ok(())
        } else {
            Err(io::Error::last_os_error())
        }
    };
    if unshare(all).is_err() {
        unshare(all | libc::CLONE_NEWUSER).context("creating them")?;
        // gVisor has no such file, and does not need it.
        let _ = fs::write("/proc/self/setgroups", "deny");
        fs::write("/proc/self/uid_map", format!("{user} {user} 1")).context("mapping the user")?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
            .context("mapping the group")?;
    }
    // SAFETY: the launcher has one thread.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return Err(io::Error::last_os_error()).context("starting process 1");
    }
    if let Some(first) = Pid::from_raw(forked) {
        // SAFETY: the socket is the new process's now, and this one uses it no more.
        unsafe { libc::close(0) };
        while process::waitpid(Some(first), WaitOptions::empty())
            .is_err_and(|errno| errno == rustix::io::Errno::INTR)
        {}
        std::process::exit(0);
    }
    let outer_id = fs::read_link("/proc/self").context("reading /proc")?;
    Ok(outer_id.to_string_lossy().parse()?)
}

/// Runs in the child: builds its root, moves into it and gives up the power to leave.
pub fn enter_view(view: &View, folder: &Path, pass: Pass) -> Result<()> {
    // SAFETY: `unshare` touches no memory.
    unsafe { pass.call(libc::SYS_unshare, [libc::CLONE_NEWNS as usize, 0, 0, 0, 0]) }
        .context("unshare")?;
    let root = Root {
        path: root_for(folder),
        pass,
    };
    root.mount(c"none", Path::new("/"), c"", MS_REC | MS_PRIVATE, c"")?;
    for (place, options) in [
        ("/", c"mode=755"),
        ("/tmp", c"size=64m,nr_inodes=20k"),
        ("/dev/shm", c"size=64m,nr_inodes=20k"),
    ] {
        root.mount(
            c"tmpfs",
            &root.folder(place)?,
            c"tmpfs",
            MS_NOSUID | MS_NODEV,
            options,
        )?;
    }
    root.mount(
        c"proc",
        &root.folder("/proc")?,
        c"proc",
        MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC,
        c"",
    )?;
    let links = view
        .links
        .iter()
        .map(|(place, target)| (Path::new(place), Path::new(target)));
    for (place, target) in links.chain(
        STREAM_LINKS
            .iter()
            .map(|(place, target)| (Path::new(place), Path::new(target))),
    ) {
        root.folder(place.parent().unwrap_or(place))?;
        symlink(target, root.inside(place))
            .with_context(|| format!("linking {}", place.display()))?;
    }
    for path in view
        .readable
        .iter()
        .map(Path::new)
        .chain(DEVICES.iter().map(Path::new))
        .filter(|path| path.exists())
    {
        root.bind_read_only(path)?;
    }
    root.mount(&c_path(folder)?, &root.folder(folder)?, c"", MS_BIND, c"")?;
    root.mount(
        c"none",
        &root.path,
        c"",
        MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV,
        c"",
    )?;
    let new_root = c_path(&root.path)?;
    // SAFETY: the path outlives the call.
    unsafe { pass.call(libc::SYS_chroot, [new_root.as_ptr() as usize, 0, 0, 0, 0]) }
        .context("chroot")?;
    std::env::set_current_dir(folder).context("entering the working folder")?;
    const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
    let (mut header, none) = ([CAPABILITY_VERSION_3, 0], [0_u32; 6]);
    // SAFETY: these have the layouts of `cap_user_header_t` and of two `cap_user_data_t`.
    unsafe {
        pass.call(
            libc::SYS_capset,
            [
                header.as_mut_ptr() as usize,
                none.as_ptr() as usize,
                0,
                0,
                0,
            ],
        )
    }
    .context("dropping capabilities")
}

fn root_for(folder: &Path) -> PathBuf {
    folder.with_extension("root")
}

struct Root {
    path: PathBuf,
    pass: Pass,
}

impl Root {
    fn inside(&self, path: &Path) -> PathBuf {
        self.path.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn folder(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let place = self.inside(path.as_ref());
        fs::create_dir_all(&place).with_context(|| format!("making {}", place.display()))?;
        Ok(place)
    }

    fn bind_read_only(&self, path: &Path) -> Result<()> {
        let place = self.inside(path);
        self.folder(if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        })?;
        if !place.exists() {
            fs::File::create(&place).with_context(|| format!("making {}", place.display()))?;
        }
        self.mount(&c_path(path)?, &place, c"", MS_BIND | MS_REC, c"")?;
        const MOUNT_ATTR_RDONLY: u64 = 1;
        let (name, attributes) = (c_path(&place)?, [MOUNT_ATTR_RDONLY, 0, 0, 0]);
        let arguments = [
            libc::AT_FDCWD as usize,
            name.as_ptr() as usize,
            libc::AT_RECURSIVE as usize,
            attributes.as_ptr() as usize,
            32,
        ];
        // SAFETY: `attributes` has the layout and size of `mount_attr`, and both pointers outlive the call.
        if unsafe { self.pass.call(libc::SYS_mount_setattr, arguments) }.is_ok() {
            return Ok(());
        }
        // Before Linux 5.12. A user namespace may not clear these flags, which `statvfs` numbers as `mount` does.
        let locked =
            rustix::fs::statvfs(&place)?.f_flag.bits() & (MS_NOSUID | MS_NODEV | MS_NOEXEC);
        self.mount(
            c"none",
            &place,
            c"",
            MS_REMOUNT | MS_BIND | MS_RDONLY | locked,
            c"",
        )
    }

    fn mount(
        &self,
        source: &CStr,
        place: &Path,
        kind: &CStr,
        flags: c_ulong,
        options: &CStr,
    ) -> Result<()> {
        let name = c_path(place)?;
        let [source, name, kind, options] =
            [source, &name, kind, options].map(|text| text.as_ptr() as usize);
        // SAFETY: all four strings outlive the call.
        unsafe {
            self.pass.call(
                libc::SYS_mount,
                [source, name, kind, flags as usize, options],
            )
        }
        .with_context(|| {
            format!(
                "mounting {}",
                place.strip_prefix(&self.path).unwrap_or(place).display()
            )
        })
    }
}

fn c_path(path: &Path) -> Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}
