//! Lists of system call numbers for the seccomp policy.
//!
//! The policy lists what is allowed, so a call that a later kernel adds is refused until someone
//! has looked at it. These are left out on purpose:
//!
//! - io_uring, which bypasses seccomp;
//! - ptrace and pidfds, which reach other processes;
//! - System V IPC, message queues and keys, which outlive the run;
//! - `clone3` and `openat2`, whose flags lie in memory, where a filter cannot look;
//! - all that administers the machine.

use libc::*;

/// Calls that need no rule: each acts on the caller alone, or on a path that the sandbox checks.
#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Open descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_splice, SYS_tee, SYS_vmsplice, SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_sync_file_range, SYS_readahead, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_eventfd2,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_renameat2,
    SYS_umask, SYS_execve, SYS_execveat,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_futex, SYS_wait4, SYS_waitid, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield,
    SYS_restart_syscall,
    // A socket, once it exists. The allowed types cannot send to an address of their choice.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_accept, SYS_accept4,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free,
    SYS_pkey_mprotect,
    // Its own signals and timers.
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_signalfd4, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Its own exit, thread state and user ids.
    SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_setuid,
    SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
    // Queries.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority,
    SYS_getrusage, SYS_getrandom, SYS_getcpu, SYS_capget, SYS_times, SYS_uname, SYS_sysinfo,
    SYS_gettimeofday, SYS_clock_gettime, SYS_clock_getres, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_getattr, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    // These can only confine it further.
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// The legacy forms of allowed calls, and the allowed calls that only this architecture has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const ALLOWED_ON_THIS_ARCH: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_mknod, SYS_symlink,
    SYS_rename, SYS_renameat, SYS_creat, SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_pause, SYS_alarm, SYS_time,
    SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile, SYS_fadvise64,
];

/// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` does not name.
#[cfg(target_arch = "aarch64")]
pub const ALLOWED_ON_THIS_ARCH: &[c_long] = &[38, 71, 163, 164, 223];

#[rustfmt::skip]
pub const SIGNAL_CALLS: &[c_long] = &[
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
];

pub const SOCKET_ADDRESS_CALLS: &[c_long] = &[SYS_bind, SYS_connect, SYS_getsockname];

#[rustfmt::skip]
pub const SCHEDULING_CALLS: &[c_long] = &[
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler,
    SYS_sched_setparam, SYS_sched_setattr,
];

/// The calls that read or change a file's extended attributes.
#[rustfmt::skip]
pub const XATTR_CALLS: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
];

/// The legacy forms, which only x86-64 has, of the calls that need a rule.
pub struct LegacyCalls {
    pub fork: &'static [c_long],
    pub open: &'static [c_long],
    pub chmod: &'static [c_long],
    pub link: &'static [c_long],
    pub unlink: &'static [c_long],
    pub owner_and_times: &'static [c_long],
}

#[cfg(target_arch = "x86_64")]
pub const LEGACY: LegacyCalls = LegacyCalls {
    fork: &[SYS_fork, SYS_vfork],
    open: &[SYS_open],
    chmod: &[SYS_chmod],
    link: &[SYS_link],
    unlink: &[SYS_unlink],
    owner_and_times: &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
};

#[cfg(target_arch = "aarch64")]
pub const LEGACY: LegacyCalls = LegacyCalls {
    fork: &[],
    open: &[],
    chmod: &[],
    link: &[],
    unlink: &[],
    owner_and_times: &[],
};
