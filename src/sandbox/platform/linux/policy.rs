//! The seccomp policy, which closes what Landlock or the namespaces leave open. The first rule that
//! matches a call decides, so the order of the rules matters.

use std::io;
use std::os::fd::OwnedFd;

use libc::*;

use super::bpf::Action::{self, Allow, Deny, FakeSuccess, Notify};
use super::bpf::{Filter, equals, equals_u64, has_bits, masked};
use super::bypass::BypassToken;
use super::landlock::{ABI_WITH_SIGNAL_SCOPE, ABI_WITH_TRUNCATE};
use super::level::Level;
use super::syscalls::{
    ALLOWED, ALLOWED_ON_THIS_ARCH, LEGACY, SCHEDULING_CALLS, SIGNAL_CALLS, SOCKET_ADDRESS_CALLS,
    XATTR_CALLS,
};

/// The flags of `clone` that make namespaces, or hide a task from the tracer.
const FORBIDDEN_CLONE_FLAGS: c_int = CLONE_UNTRACED
    | CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;
/// The bits of a socket's type argument that are not flags.
const SOCKET_TYPE_MASK: c_int = 0xf;
/// The commands for owners, leases and notifications are left out, since they can signal or stall
/// other processes.
#[rustfmt::skip]
const ALLOWED_FCNTLS: &[c_int] = &[
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_GETPIPE_SZ,
    F_GET_SEALS, F_SETPIPE_SZ, F_ADD_SEALS, F_OFD_GETLK,
];

/// Binds this process and all that it starts. Returns the listener, if the kernel offers one.
pub fn install(level: Level, token: BypassToken) -> io::Result<Option<OwnedFd>> {
    match build(level, token, true).install_with_listener() {
        Ok(listener) => Ok(Some(listener)),
        // gVisor has no listeners. Tasks are then counted by sampling.
        Err(_) if level == Level::Namespaces => build(level, token, false).install().map(|()| None),
        Err(error) => Err(error),
    }
}

fn build(level: Level, token: BypassToken, has_listener: bool) -> Filter {
    let mut filter = Filter::new();
    // These come first, so that the kernel can tell without running the filter that they pass.
    filter.always(ALLOWED, Allow);
    filter.always(ALLOWED_ON_THIS_ARCH, Allow);
    filter.any_call_when(&equals_u64(5, token.0), Allow);
    filter.when(SYS_clone, &equals_u64(4, token.0), Allow);
    match level {
        Level::Landlock { version } => add_landlock_rules(&mut filter, version),
        Level::Namespaces => add_namespace_rules(&mut filter),
    }
    let supervised = if has_listener { Notify } else { Allow };
    add_nameless_file_rules(&mut filter, supervised);
    filter.always(&[SYS_openat, SYS_linkat], Allow);
    for calls in [LEGACY.open, LEGACY.link, SIGNAL_CALLS] {
        filter.always(calls, Allow);
    }
    add_process_rules(&mut filter, supervised);
    add_socket_rules(&mut filter, has_listener);
    add_descriptor_rules(&mut filter);
    filter
}

/// `action` applies to the calls that leave a file without a name.
fn add_nameless_file_rules(filter: &mut Filter, action: Action) {
    filter.always(&[SYS_memfd_create, SYS_unlinkat], action);
    filter.always(LEGACY.unlink, action);
    filter.when(SYS_openat, &[has_bits(2, O_TMPFILE)], action);
    for &call in LEGACY.open {
        filter.when(call, &[has_bits(1, O_TMPFILE)], action);
    }
    // The monitor looks at one table of descriptors for each process.
    let has_own_table = masked(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD);
    filter.when(SYS_clone, &[has_own_table], Deny(EPERM));
    let unshares = has_bits(2, CLOSE_RANGE_UNSHARE as c_int);
    filter.when(SYS_close_range, &[unshares], Deny(EINVAL));
    filter.always(&[SYS_close_range], Allow);
}

/// `task_action` applies to the calls that start a task or set the action for `SIGCHLD`.
fn add_process_rules(filter: &mut Filter, task_action: Action) {
    filter.when(
        SYS_clone,
        &[masked(0, FORBIDDEN_CLONE_FLAGS, 0)],
        task_action,
    );
    filter.always(LEGACY.fork, task_action);
    filter.always(&[SYS_clone, SYS_unshare, SYS_ptrace], Deny(EPERM));
    filter.when(SYS_rt_sigaction, &[equals(0, SIGCHLD)], task_action);
    filter.always(&[SYS_rt_sigaction], Allow);
    // A run is found by its session and killed by its process group, so it must stay in both.
    // A fork server's child needs a group of its own, and asks the supervisor with `setpgid(0, pid)`.
    // It cannot be given the bypass token, since the program would find that in its memory.
    if matches!(task_action, Notify) {
        filter.when(SYS_setpgid, &[equals(1, 0)], FakeSuccess);
        filter.when(SYS_setpgid, &[equals(0, 0)], Notify);
    }
    filter.always(&[SYS_setsid, SYS_setpgid], FakeSuccess);
    // These calls, and `prlimit` with a process id, can aim at any process of the same user.
    filter.always(SCHEDULING_CALLS, FakeSuccess);
    filter.when(SYS_prlimit64, &[equals(0, 0)], Allow);
    filter.always(&[SYS_prlimit64], Deny(EPERM));
    // A process that is not dumpable closes its `/proc` folder to the monitor.
    filter.when(SYS_prctl, &[equals(0, PR_SET_DUMPABLE)], FakeSuccess);
    filter.always(&[SYS_prctl], Allow);
}

/// Named sockets need the supervisor. Even a read-only mount would let a program connect to a
/// socket in a folder that it can read.
fn add_socket_rules(filter: &mut Filter, has_listener: bool) {
    let is_local = |socket_type| [equals(0, AF_UNIX), masked(1, SOCKET_TYPE_MASK, socket_type)];
    // A datagram socket could send to any address, even as half of a pair.
    for socket_type in [SOCK_STREAM, SOCK_SEQPACKET] {
        filter.when(SYS_socketpair, &is_local(socket_type), Allow);
    }
    if has_listener {
        filter.when(SYS_socket, &is_local(SOCK_STREAM), Allow);
        filter.always(SOCKET_ADDRESS_CALLS, Notify);
        // The supervisor makes a socket listen when it binds it.
        filter.always(&[SYS_listen], FakeSuccess);
    } else {
        filter.always(&[SYS_getsockname], Allow);
    }
    let socket_calls = [SYS_socket, SYS_socketpair, SYS_connect, SYS_bind];
    filter.always(&socket_calls, Deny(EACCES));
}

fn add_descriptor_rules(filter: &mut Filter) {
    for &command in ALLOWED_FCNTLS {
        filter.when(SYS_fcntl, &[equals(1, command)], Allow);
    }
    filter.always(&[SYS_fcntl], Deny(EINVAL));
    // Other requests can change a file's attributes through a descriptor that is open for reading.
    for request in [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        filter.when(SYS_ioctl, &[equals(1, request as c_int)], Allow);
    }
    // A runtime prints its prompts at once if its output is a terminal. If it knew that its input is
    // one too, it would edit lines and echo them.
    filter.when(
        SYS_ioctl,
        &[equals(0, STDOUT_FILENO), equals(1, TCGETS as c_int)],
        Allow,
    );
    filter.always(&[SYS_ioctl], Deny(ENOTTY));
    filter.always(XATTR_CALLS, Deny(EOPNOTSUPP));
    // `fallocate` could fill a disk between two samples. The C library falls back to writing.
    filter.always(&[SYS_fallocate], Deny(EOPNOTSUPP));
}

fn add_lock_rules(filter: &mut Filter, action: Action) {
    filter.always(&[SYS_flock], action);
    for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
        filter.when(SYS_fcntl, &[equals(1, command)], action);
    }
}

fn add_landlock_rules(filter: &mut Filter, version: u32) {
    for &call in LEGACY.open {
        add_open_rules(filter, call, 1, version);
    }
    add_open_rules(filter, SYS_openat, 2, version);
    // The C library links a semaphore's file with the legacy call where that exists.
    let link = *LEGACY.link.first().unwrap_or(&SYS_linkat);
    filter.always(&[link, SYS_fchmod, SYS_fchmodat], Notify);
    filter.always(LEGACY.chmod, Notify);
    filter.always(&[SYS_fchown, SYS_fchownat, SYS_utimensat], FakeSuccess);
    filter.always(LEGACY.owner_and_times, FakeSuccess);
    add_lock_rules(filter, Notify);
    if version < ABI_WITH_TRUNCATE {
        filter.always(&[SYS_truncate], Deny(EACCES));
    } else {
        filter.always(&[SYS_truncate], Allow);
    }
    if version < ABI_WITH_SIGNAL_SCOPE {
        filter.always(SIGNAL_CALLS, Notify);
    }
}

/// Adds the rules under Landlock for a call that opens a file, and has its flags in `argument`.
fn add_open_rules(filter: &mut Filter, call: c_long, argument: u32, version: u32) {
    // Landlock checks no right for an access mode of 3, and older versions none for truncating.
    filter.when(call, &[has_bits(argument, O_ACCMODE)], Deny(EACCES));
    if version < ABI_WITH_TRUNCATE {
        let truncates_read_only = masked(argument, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
        filter.when(call, &[truncates_read_only], Deny(EACCES));
    }
    // `mkstemp`, `sem_open` and `shm_open` use these flags in `/tmp` and `/dev/shm`.
    for flags in [O_RDWR | O_NOFOLLOW, O_RDWR | O_CREAT | O_EXCL] {
        filter.when(call, &[has_bits(argument, flags)], Notify);
    }
}

/// Under namespaces, the read-only mounts and the PID namespace guard all but file locks.
fn add_namespace_rules(filter: &mut Filter) {
    filter.always(&[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat], Allow);
    filter.always(&[SYS_utimensat, SYS_truncate], Allow);
    filter.always(LEGACY.chmod, Allow);
    filter.always(LEGACY.owner_and_times, Allow);
    add_lock_rules(filter, FakeSuccess);
}
