//! The seccomp rules: they close what Landlock or the namespaces leave open.

use libc::*;

use super::bpf::{Action, Filter, equals, equals_whole, has_bits, masked};
use super::landlock::{HANDLES_TRUNCATE, SCOPES_SIGNALS};
use super::syscalls::{HARMLESS, HARMLESS_HERE, OLDER};
use crate::sandbox::Level;

pub const SIGNAL_CALLS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];
const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// The launcher is bound by the filter too. It passes the secret `pass` in an unused argument to get by.
pub fn rules(level: Level, pass: u64, with_broker: bool) -> Filter {
    let mut filter = Filter::new();
    // First, so that the kernel can tell without running the filter that these are always allowed.
    filter.always(HARMLESS, Action::Allow);
    filter.always(HARMLESS_HERE, Action::Allow);
    filter.whenever(&equals_whole(5, pass), Action::Allow);
    filter.when(SYS_clone, &equals_whole(4, pass), Action::Allow);
    match level {
        Level::Landlock { version } => under_landlock(&mut filter, version),
        _ => under_namespaces(&mut filter),
    }
    filter.always(&[SYS_openat, SYS_linkat, SYS_unlinkat], Action::Allow);
    filter.always(
        &[OLDER.open, OLDER.link, OLDER.unlink, SIGNAL_CALLS].concat(),
        Action::Allow,
    );
    tasks(
        &mut filter,
        if with_broker {
            Action::Ask
        } else {
            Action::Allow
        },
    );
    descriptors(&mut filter);
    filter
}

fn tasks(filter: &mut Filter, counted: Action) {
    filter.when(SYS_clone, &[masked(0, NEW_NAMESPACES, 0)], counted);
    filter.always(OLDER.fork, counted);
    filter.always(&[SYS_clone, SYS_unshare, SYS_ptrace], Action::Refuse(EPERM));
    filter.when(SYS_rt_sigaction, &[equals(0, SIGCHLD)], counted);
    filter.always(&[SYS_rt_sigaction], Action::Allow);
    // The run is found by its session and ended by its process group.
    filter.always(&[SYS_setsid, SYS_setpgid], Action::Pretend);
    // These can aim at any process of the same user.
    filter.always(
        &[SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity],
        Action::Pretend,
    );
    filter.always(
        &[
            SYS_sched_setscheduler,
            SYS_sched_setparam,
            SYS_sched_setattr,
        ],
        Action::Pretend,
    );
    filter.when(SYS_prlimit64, &[equals(0, 0)], Action::Allow);
    filter.always(&[SYS_prlimit64], Action::Refuse(EPERM));
    // It would close the process's `/proc` folder to the meter.
    filter.when(SYS_prctl, &[equals(0, PR_SET_DUMPABLE)], Action::Pretend);
    filter.always(&[SYS_prctl], Action::Allow);
}

fn descriptors(filter: &mut Filter) {
    // A datagram socket could send to any address, even as half of a pair.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        filter.when(
            SYS_socketpair,
            &[equals(0, AF_UNIX), masked(1, 0xf, kind)],
            Action::Allow,
        );
    }
    filter.always(
        &[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind],
        Action::Refuse(EACCES),
    );
    // Not owners, leases or notices, which signal or stall other processes.
    let commands = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_GETPIPE_SZ,
        F_GET_SEALS,
    ];
    for command in commands
        .into_iter()
        .chain([F_SETPIPE_SZ, F_ADD_SEALS, F_OFD_GETLK])
    {
        filter.when(SYS_fcntl, &[equals(1, command)], Action::Allow);
    }
    filter.always(&[SYS_fcntl], Action::Refuse(EINVAL));
    // Others change a file's attributes through a descriptor that is only open for reading.
    for request in [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        filter.when(SYS_ioctl, &[equals(1, request as c_int)], Action::Allow);
    }
    filter.always(&[SYS_ioctl], Action::Refuse(ENOTTY));
    // `fallocate` would fill a disk between two samples. The C library falls back to writing.
    let attributes = [
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
    ];
    let questions = [
        SYS_getxattr,
        SYS_lgetxattr,
        SYS_fgetxattr,
        SYS_listxattr,
        SYS_llistxattr,
        SYS_flistxattr,
    ];
    filter.always(
        &[&attributes[..], &questions, &[SYS_fallocate]].concat(),
        Action::Refuse(EOPNOTSUPP),
    );
}

fn locks(filter: &mut Filter, action: Action) {
    filter.always(&[SYS_flock], action);
    for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
        filter.when(SYS_fcntl, &[equals(1, command)], action);
    }
}

fn under_landlock(filter: &mut Filter, version: u32) {
    for (call, flags) in OLDER
        .open
        .iter()
        .map(|&call| (call, 1))
        .chain([(SYS_openat, 2)])
    {
        // Landlock checks no right for an access mode of 3, nor at first for truncating.
        filter.when(call, &[has_bits(flags, O_ACCMODE)], Action::Refuse(EACCES));
        if version < HANDLES_TRUNCATE {
            filter.when(
                call,
                &[masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)],
                Action::Refuse(EACCES),
            );
        }
        // How `tmpfile`, `mkstemp`, `sem_open` and `shm_open` ask for files in the machine's shared folders.
        for wanted in [O_TMPFILE, O_RDWR | O_NOFOLLOW, O_RDWR | O_CREAT | O_EXCL] {
            filter.when(call, &[has_bits(flags, wanted)], Action::Ask);
        }
    }
    let (link, unlink) = (
        OLDER.link.first().unwrap_or(&SYS_linkat),
        OLDER.unlink.first().unwrap_or(&SYS_unlinkat),
    );
    filter.always(&[*link, *unlink, SYS_fchmod, SYS_fchmodat], Action::Ask);
    filter.always(OLDER.chmod, Action::Ask);
    filter.always(
        &[
            &[SYS_fchown, SYS_fchownat, SYS_utimensat],
            OLDER.owner_and_times,
        ]
        .concat(),
        Action::Pretend,
    );
    locks(filter, Action::Ask);
    filter.always(
        &[SYS_truncate],
        if version < HANDLES_TRUNCATE {
            Action::Refuse(EACCES)
        } else {
            Action::Allow
        },
    );
    if version < SCOPES_SIGNALS {
        filter.always(SIGNAL_CALLS, Action::Ask);
    }
}

/// Read-only mounts and the process namespace guard the rest.
fn under_namespaces(filter: &mut Filter) {
    filter.always(
        &[
            SYS_fchmod,
            SYS_fchmodat,
            SYS_fchown,
            SYS_fchownat,
            SYS_utimensat,
            SYS_truncate,
        ],
        Action::Allow,
    );
    filter.always(
        &[OLDER.chmod, OLDER.owner_and_times].concat(),
        Action::Allow,
    );
    locks(filter, Action::Pretend);
}
