//! Assembles a seccomp filter in classic BPF, and loads it. The crates for this cannot hand a call
//! to a listener. See seccomp(2).

use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

use super::bypass::check;

/// The kernel's `AUDIT_ARCH_*` value for the target.
#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xc000_00b7;

/// Byte offsets of the fields of `seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCH_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;
/// A condition is compiled to a load, a mask and a jump.
const INSTRUCTIONS_PER_CONDITION: usize = 3;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    /// The call fails with this `errno`.
    Deny(i32),
    /// The call does nothing and returns 0.
    FakeSuccess,
    /// The supervisor decides.
    Notify,
}

/// A condition holds if the 32-bit word at `offset`, masked, equals `value`.
#[derive(Clone, Copy)]
pub struct Condition {
    offset: u32,
    mask: u32,
    value: u32,
}

/// Tests the low half of an argument, which is all of an `int`. Arguments are numbered from 0.
pub fn masked(argument: u32, mask: i32, value: i32) -> Condition {
    Condition {
        offset: ARGUMENTS_OFFSET + 8 * argument,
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

/// Tests both halves of an argument.
pub fn equals_u64(argument: u32, value: u64) -> [Condition; 2] {
    let mut high = equals(argument, (value >> 32) as i32);
    high.offset += 4;
    [equals(argument, value as i32), high]
}

/// A list of rules, of which the first that matches decides. If none does, the result is `ENOSYS`.
///
/// Between two rules, the accumulator always holds the number of the call.
pub struct Filter {
    code: Vec<sock_filter>,
}

impl Filter {
    /// Calls of another architecture have other numbers, so they kill the program.
    pub fn new() -> Self {
        let mut skip_if_native = skip_unless_equal(AUDIT_ARCH, 0);
        skip_if_native.jt = 1;
        let kill = instruction(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS);
        let code = vec![load(ARCH_OFFSET), skip_if_native, kill, load(NUMBER_OFFSET)];
        Self { code }
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for &call in calls {
            self.code.push(skip_unless_equal(call as u32, 1));
            self.code.push(return_action(action));
        }
    }

    /// Adds a rule for one call, which matches if all the conditions hold.
    pub fn when(&mut self, call: c_long, conditions: &[Condition], action: Action) {
        let rule_length = INSTRUCTIONS_PER_CONDITION * conditions.len() + 2;
        self.code.push(skip_unless_equal(call as u32, rule_length));
        self.any_call_when(conditions, action);
    }

    pub fn any_call_when(&mut self, conditions: &[Condition], action: Action) {
        for (index, condition) in conditions.iter().enumerate() {
            let past_return = INSTRUCTIONS_PER_CONDITION * (conditions.len() - index - 1) + 1;
            let mask = instruction(BPF_ALU | BPF_AND, condition.mask);
            let compare = skip_unless_equal(condition.value, past_return);
            self.code.extend([load(condition.offset), mask, compare]);
        }
        self.code.push(return_action(action));
        self.code.push(load(NUMBER_OFFSET));
    }

    /// Binds the calling thread and all that it starts.
    pub fn install(&self) -> io::Result<()> {
        self.load_into_kernel(0).map(drop)
    }

    /// As [`Self::install`], and returns the descriptor on which [`Action::Notify`] calls arrive.
    pub fn install_with_listener(&self) -> io::Result<OwnedFd> {
        // Without SPEC_ALLOW, kernels before 5.16 slow every program with a speculation barrier.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // Kernels before 5.19 refuse WAIT_KILLABLE_RECV.
        let listener = self
            .load_into_kernel(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| self.load_into_kernel(flags))?;
        // SAFETY: with NEW_LISTENER the call returns a new descriptor that nothing else owns.
        Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
    }

    fn load_into_kernel(&self, flags: libc::c_ulong) -> io::Result<c_long> {
        let mut code = self.code.clone();
        code.push(return_action(Action::Deny(libc::ENOSYS)));
        let program = libc::sock_fprog {
            len: code.len() as u16,
            filter: code.as_mut_ptr(),
        };
        let operation = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: `program` points at `code`, and both outlive the call.
        check(unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) })
    }
}

fn return_action(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Deny(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::FakeSuccess => libc::SECCOMP_RET_ERRNO,
        Action::Notify => libc::SECCOMP_RET_USER_NOTIF,
    };
    instruction(BPF_RET, value)
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// Skips `count` instructions unless the accumulator equals `value`.
fn skip_unless_equal(value: u32, count: usize) -> sock_filter {
    let mut jump = instruction(BPF_JMP | BPF_JEQ, value);
    jump.jf = count as u8;
    jump
}

fn instruction(operation: u32, value: u32) -> sock_filter {
    sock_filter {
        code: (operation | BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: value,
    }
}
