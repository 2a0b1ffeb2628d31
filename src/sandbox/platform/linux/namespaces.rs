//! Hides the file system with namespaces, on kernels without Landlock. The launcher is process 1 of
//! its own namespaces, which have no network. Each program gets a new root folder that holds only
//! what it may read. See namespaces(7).

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use libc::{
    CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER, CLONE_NEWUTS, MS_BIND,
    MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT, c_ulong,
};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, WaitOptions};

use super::account::Account;
use super::bypass::{BypassToken, check};
use super::system_paths::DEVICES;
use crate::sandbox::view::View;

/// The path and the target of each link to a program's own descriptors.
const STREAM_LINKS: &[(&str, &str)] = &[
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// Mount options that limit the size of a program's `/tmp`, and of its `/dev/shm`.
const TMP_OPTIONS: &CStr = c"size=64m,nr_inodes=20k";

/// Creates the launcher's namespaces and forks. It returns in the new process, with that process's
/// id as seen from outside. The calling process only waits for the new one, and then exits.
pub fn enter(folder: &Path) -> Result<i32> {
    fs::create_dir_all(root_mount_point(folder)).context("making a mount point")?;
    let user = process::geteuid().as_raw();
    let group = process::getegid().as_raw();
    let flags = CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    // SAFETY: `unshare` touches no memory, and these flags leave the descriptor table alone.
    let unshare = |flags| check(unsafe { libc::unshare(flags) }.into());
    // Without privileges, the other namespaces can be made only along with a user namespace.
    if unshare(flags).is_err() {
        unshare(flags | CLONE_NEWUSER).context("creating them")?;
        // gVisor has no such file, and does not need it.
        let _ = fs::write("/proc/self/setgroups", "deny");
        fs::write("/proc/self/uid_map", format!("{user} {user} 1")).context("mapping the user")?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
            .context("mapping the group")?;
    }
    // SAFETY: the launcher has one thread.
    let forked = unsafe { libc::fork() };
    check(forked.into()).context("starting process 1")?;
    if let Some(init) = Pid::from_raw(forked) {
        // SAFETY: the socket belongs to the new process now, and this one uses it no more.
        unsafe { libc::close(0) };
        let _ = retry_on_intr(|| process::waitpid(Some(init), WaitOptions::empty()));
        std::process::exit(0);
    }
    let outer_pid = fs::read_link("/proc/self").context("reading /proc")?;
    Ok(outer_pid.to_string_lossy().parse()?)
}

/// Builds a new root that holds `view` and the working folder, moves into it, and gives up the
/// capabilities needed to leave. It runs in the child, and frees all that it allocates.
pub fn enter_view(view: &View, folder: &Path, token: BypassToken) -> Result<()> {
    // SAFETY: `unshare` touches no memory.
    unsafe { token.syscall(libc::SYS_unshare, &[CLONE_NEWNS as usize]) }.context("unshare")?;
    let path = root_mount_point(folder);
    let root = NewRoot { path, token };
    root.populate(view, folder)?;

    let path = c_path(&root.path)?;
    // SAFETY: the path outlives the call.
    unsafe { token.syscall(libc::SYS_chroot, &[path.as_ptr() as usize]) }.context("chroot")?;
    std::env::set_current_dir(folder).context("entering the working folder")?;

    const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
    let mut header = [CAPABILITY_VERSION_3, 0];
    let empty_sets = [0_u32; 6];
    let arguments = [header.as_mut_ptr() as usize, empty_sets.as_ptr() as usize];
    // SAFETY: these have the layouts of `cap_user_header_t` and of two `cap_user_data_t`.
    unsafe { token.syscall(libc::SYS_capset, &arguments) }.context("dropping capabilities")
}

pub fn root_mount_point(folder: &Path) -> PathBuf {
    folder.with_extension("root")
}

/// A root folder under construction. A `path` argument is a path as the program will see it, and a
/// `target` is the same place as seen from outside.
struct NewRoot {
    path: PathBuf,
    token: BypassToken,
}

impl NewRoot {
    fn populate(&self, view: &View, folder: &Path) -> Result<()> {
        self.change_mount(Path::new("/"), MS_REC | MS_PRIVATE)?;
        self.mount_new(c"tmpfs", "/", 0, c"mode=755")?;
        self.mount_new(c"tmpfs", "/tmp", 0, TMP_OPTIONS)?;
        self.mount_new(c"tmpfs", "/dev/shm", 0, TMP_OPTIONS)?;
        self.mount_new(c"proc", "/proc", MS_RDONLY | MS_NOEXEC, c"")?;
        // This comes before any link or bind mount, so that it can only write to the new root.
        self.write_account(&Account::new(folder))?;
        for (link, destination) in &view.links {
            self.create_link(link.as_ref(), destination.as_ref())?;
        }
        for (link, destination) in STREAM_LINKS {
            self.create_link(link.as_ref(), destination.as_ref())?;
        }
        let devices = DEVICES.iter().map(Path::new);
        let readable = view.readable.iter().map(Path::new).chain(devices);
        for path in readable.filter(|path| path.exists()) {
            self.bind_read_only(path)?;
        }
        let target = self.create_folder(folder)?;
        self.mount(&c_path(folder)?, &target, c"", MS_BIND, c"")?;
        self.remount_read_only(&self.path, MS_NOSUID | MS_NODEV)
    }

    fn write_account(&self, account: &Account) -> Result<()> {
        let etc = self.create_folder(Path::new("/etc"))?;
        fs::write(etc.join("passwd"), account.passwd_file()).context("making /etc/passwd")?;
        fs::write(etc.join("group"), account.group_file()).context("making /etc/group")
    }

    fn target_for(&self, path: &Path) -> PathBuf {
        self.path.join(path.strip_prefix("/").unwrap_or(path))
    }

    fn create_folder(&self, path: &Path) -> Result<PathBuf> {
        let target = self.target_for(path);
        fs::create_dir_all(&target).with_context(|| format!("making {}", target.display()))?;
        Ok(target)
    }

    fn create_link(&self, path: &Path, destination: &Path) -> Result<()> {
        self.create_folder(path.parent().unwrap_or(path))?;
        symlink(destination, self.target_for(path))
            .with_context(|| format!("linking {}", path.display()))
    }

    fn bind_read_only(&self, path: &Path) -> Result<()> {
        let parent = path.parent().unwrap_or(path);
        self.create_folder(if path.is_dir() { path } else { parent })?;
        let target = self.target_for(path);
        if !target.exists() {
            fs::File::create(&target).with_context(|| format!("making {}", target.display()))?;
        }
        self.mount(&c_path(path)?, &target, c"", MS_BIND | MS_REC, c"")?;
        if self.make_tree_read_only(&c_path(&target)?).is_ok() {
            return Ok(());
        }
        // Linux before 5.12 needs a remount. A user namespace may not clear these flags, which
        // `statvfs` numbers as `mount` does.
        let flags = rustix::fs::statvfs(&target)?.f_flag.bits();
        self.remount_read_only(&target, flags & (MS_NOSUID | MS_NODEV | MS_NOEXEC))
    }

    fn make_tree_read_only(&self, target: &CStr) -> io::Result<()> {
        const MOUNT_ATTR_RDONLY: u64 = 1;
        let attributes = [MOUNT_ATTR_RDONLY, 0, 0, 0];
        let arguments = [
            libc::AT_FDCWD as usize,
            target.as_ptr() as usize,
            libc::AT_RECURSIVE as usize,
            attributes.as_ptr() as usize,
            size_of_val(&attributes),
        ];
        // SAFETY: `attributes` has the layout of `mount_attr`, and both pointers outlive the call.
        unsafe { self.token.syscall(libc::SYS_mount_setattr, &arguments) }
    }

    /// Mounts a new file system, in which set-user-id programs and devices do not work.
    fn mount_new(&self, fs_type: &CStr, path: &str, flags: c_ulong, options: &CStr) -> Result<()> {
        let target = self.create_folder(Path::new(path))?;
        let flags = flags | MS_NOSUID | MS_NODEV;
        self.mount(fs_type, &target, fs_type, flags, options)
    }

    fn remount_read_only(&self, target: &Path, flags: c_ulong) -> Result<()> {
        self.change_mount(target, MS_REMOUNT | MS_BIND | MS_RDONLY | flags)
    }

    fn change_mount(&self, target: &Path, flags: c_ulong) -> Result<()> {
        self.mount(c"none", target, c"", flags, c"")
    }

    fn mount(
        &self,
        source: &CStr,
        target: &Path,
        fs_type: &CStr,
        flags: c_ulong,
        options: &CStr,
    ) -> Result<()> {
        let shown = target.strip_prefix(&self.path).unwrap_or(target).display();
        let target = c_path(target)?;
        let [source, target, fs_type, options] =
            [source, &target, fs_type, options].map(|text| text.as_ptr() as usize);
        let arguments = [source, target, fs_type, flags as usize, options];
        // SAFETY: all four strings outlive the call.
        unsafe { self.token.syscall(libc::SYS_mount, &arguments) }
            .with_context(|| format!("mounting {shown}"))
    }
}

fn c_path(path: &Path) -> Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}
