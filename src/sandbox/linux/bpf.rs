//! Assembles and loads a seccomp filter. The crates for this cannot hand a call to a listener.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Offsets into `seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Refuse(i32),
    /// Do nothing and report success.
    Pretend,
    /// Let the broker decide.
    Ask,
}

/// Holds if the 32-bit word at `offset`, masked, equals `value`.
#[derive(Clone, Copy)]
pub struct Condition {
    offset: u32,
    mask: u32,
    value: u32,
}

/// On the low half of an argument, which is all of an `int`.
pub fn masked(argument: u32, mask: i32, value: i32) -> Condition {
    Condition {
        offset: ARGUMENTS + 8 * argument,
        mask: mask as u32,
        value: value as u32,
    }
}

pub fn equals(argument: u32, value: i32) -> Condition {
    masked(argument, -1, value)
}

pub fn has_bits(argument: u32, bits: i32) -> Condition {
    masked(argument, bits, bits)
}

pub fn equals_whole(argument: u32, value: u64) -> [Condition; 2] {
    let low = equals(argument, value as i32);
    [
        low,
        Condition {
            offset: low.offset + 4,
            value: (value >> 32) as u32,
            ..low
        },
    ]
}

/// Rules in order; the first that holds decides, and a call that none names does not exist.
pub struct Filter {
    code: Vec<sock_filter>,
}

impl Filter {
    /// Calls of another architecture have other numbers, so they end the program.
    pub fn new() -> Self {
        let kill = statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS);
        let same_architecture = sock_filter {
            jt: 1,
            ..unless_equal(ARCHITECTURE, 0)
        };
        Self {
            code: vec![load(ARCH), same_architecture, kill, load(NUMBER)],
        }
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for &call in calls {
            self.code
                .extend([unless_equal(call as u32, 1), action.instruction()]);
        }
    }

    pub fn when(&mut self, call: c_long, conditions: &[Condition], action: Action) {
        self.code
            .push(unless_equal(call as u32, 3 * conditions.len() + 2));
        self.whenever(conditions, action);
    }

    /// For any call at all.
    pub fn whenever(&mut self, conditions: &[Condition], action: Action) {
        for (done, condition) in conditions.iter().enumerate() {
            let rest = 3 * (conditions.len() - done - 1) + 1;
            let mask = statement(BPF_ALU | BPF_AND, condition.mask);
            self.code.extend([
                load(condition.offset),
                mask,
                unless_equal(condition.value, rest),
            ]);
        }
        self.code.extend([action.instruction(), load(NUMBER)]);
    }

    /// Binds the calling thread and all that it starts. Returns the listener if one is wanted.
    pub fn install(mut self, with_listener: bool) -> io::Result<Option<OwnedFd>> {
        self.code.push(Action::Refuse(libc::ENOSYS).instruction());
        let program = libc::sock_fprog {
            len: self.code.len() as u16,
            filter: self.code.as_mut_ptr(),
        };
        // SAFETY: `program` points at `code`, and both outlive the call.
        let install = |flags: libc::c_ulong| unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            )
        };
        // Without SPEC_ALLOW, kernels before 5.16 slow every program with a speculation barrier.
        let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let choices = if with_listener {
            [
                listen | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
                listen,
            ]
        } else {
            [0; 2]
        };
        let result = choices
            .into_iter()
            .map(install)
            .find(|&result| result >= 0)
            .ok_or_else(io::Error::last_os_error)?;
        // SAFETY: with NEW_LISTENER the call returns a new descriptor that nothing else owns.
        Ok(with_listener.then(|| unsafe { OwnedFd::from_raw_fd(result as i32) }))
    }
}

impl Action {
    fn instruction(self) -> sock_filter {
        let value = match self {
            Self::Allow => libc::SECCOMP_RET_ALLOW,
            Self::Refuse(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
            Self::Pretend => libc::SECCOMP_RET_ERRNO,
            Self::Ask => libc::SECCOMP_RET_USER_NOTIF,
        };
        statement(BPF_RET, value)
    }
}

fn statement(operation: u32, value: u32) -> sock_filter {
    sock_filter {
        code: (operation | BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: value,
    }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn unless_equal(value: u32, skip: usize) -> sock_filter {
    sock_filter {
        jf: skip as u8,
        ..statement(BPF_JMP | BPF_JEQ, value)
    }
}
