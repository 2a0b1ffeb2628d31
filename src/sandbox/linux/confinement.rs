//! The launcher's side of the sandbox: what it sets up once, and how it spawns a confined program.

use std::ffi::{CString, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet};

use super::{filter, footprint, landlock, namespaces};
use crate::sandbox::Level;
use crate::sandbox::launcher::{Spawned, prepare_child};
use crate::sandbox::view::View;
use crate::sandbox::wire::Spawn;

const CHILD_STACK: usize = 256 << 10;

pub struct Confinement {
    level: Level,
    folder: PathBuf,
    pass: Pass,
    /// Never read or freed here: the child runs on it.
    child_stack: *mut c_void,
}

/// The secret that takes the launcher's own calls past the filter. `exec` leaves no trace of it.
#[derive(Clone, Copy)]
pub struct Pass(u64);

impl Pass {
    /// # Safety
    /// The arguments must be valid for that system call.
    pub unsafe fn call(self, number: libc::c_long, [a, b, c, d, e]: [usize; 5]) -> io::Result<()> {
        // SAFETY: the caller vouches for the arguments, and no call made this way has a sixth.
        match unsafe { libc::syscall(number, a, b, c, d, e, self.0) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

/// What the launcher and its child share until the child calls `exec`.
struct Child<'a> {
    confinement: &'a Confinement,
    spawn: &'a Spawn,
    descriptors: &'a [OwnedFd],
    /// Made by the launcher, since what the child allocates before a successful `exec` is never freed.
    command: Vec<*const libc::c_char>,
    environment: Vec<*const libc::c_char>,
    setup_cpu: Duration,
    failure: Option<Result<io::Error>>,
}

impl Confinement {
    /// Also returns the id of the process that spawns, and the listener for the broker.
    pub fn set_up(level: Level, folder: &Path) -> Result<(Self, i32, Option<OwnedFd>)> {
        let _ = thread::set_name(c"launcher");
        // If memory runs out all the same, the kernel should pick a program and not the user's desktop.
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        let spawner = match level {
            Level::Namespaces => namespaces::enter(folder)?,
            _ => drop_capabilities().map(|()| process::getpid().as_raw_pid())?,
        };
        process::set_child_subreaper(Some(process::getpid())).context("becoming a subreaper")?;
        thread::set_no_new_privs(true).context("giving up new privileges")?;
        let mut secret = [0; 8];
        io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, &mut secret)
            .context("reading /dev/urandom")?;
        let pass = Pass(u64::from_ne_bytes(secret));
        let trial_ruleset = match level {
            Level::Landlock { version } => Some(landlock::trial_ruleset(version, folder)?),
            _ => None,
        };
        let listener = match filter::rules(level, pass.0, true).install(true) {
            // gVisor has no listeners. Tasks are then counted by sampling.
            Err(_) if level == Level::Namespaces => {
                filter::rules(level, pass.0, false).install(false)
            }
            installed => installed,
        };
        let listener = listener.context("loading the seccomp filter")?;
        let child_stack = Vec::<u128>::with_capacity(CHILD_STACK / 16)
            .leak()
            .as_mut_ptr()
            .cast();
        let confinement = Self {
            level,
            folder: folder.into(),
            pass,
            child_stack,
        };
        confinement.try_out(trial_ruleset)?;
        footprint::shrink();
        Ok((confinement, spawner, listener))
    }

    /// Goes through every step of a spawn, since a container may refuse any one of them.
    fn try_out(&self, ruleset: Option<OwnedFd>) -> Result<()> {
        let null = || std::fs::File::open("/dev/null").map(OwnedFd::from);
        let descriptors: Vec<_> = [null()?, null()?, null()?]
            .into_iter()
            .chain(ruleset)
            .collect();
        let spawn = Spawn {
            command: vec![c"".into()],
            environment: Vec::new(),
            stack: 1 << 20,
            file_size: 0,
            backstop: Duration::ZERO,
            view: (self.level == Level::Namespaces).then(|| View::of_system(&[])),
        };
        match self.spawn(&spawn, &descriptors)? {
            Spawned::NotExecutable(_) => Ok(()),
            Spawned::Running { .. } => {
                bail!("a trial process was killed while it entered the sandbox")
            }
        }
    }

    pub fn spawn(&self, spawn: &Spawn, descriptors: &[OwnedFd]) -> Result<Spawned> {
        extern "C" fn run_child(shared: *mut c_void) -> libc::c_int {
            // SAFETY: it is the `Child` below, and the launcher is suspended until this process execs or exits.
            let child = unsafe { &mut *shared.cast::<Child<'_>>() };
            child.failure = Some(child.confine().map(|()| child.exec()));
            127
        }
        let list = |words: &[CString]| {
            words
                .iter()
                .map(|word| word.as_ptr())
                .chain([std::ptr::null()])
                .collect()
        };
        let (command, environment) = (list(&spawn.command), list(&spawn.environment));
        let mut child = Child {
            confinement: self,
            spawn,
            descriptors,
            command,
            environment,
            setup_cpu: Duration::ZERO,
            failure: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own, and the launcher's only thread is suspended, so the child may
        // use the heap. The pass goes in the last two arguments, which these flags leave unused.
        let pid = unsafe {
            let top = self.child_stack.byte_add(CHILD_STACK);
            libc::clone(
                run_child,
                top,
                flags,
                (&raw mut child).cast(),
                0_usize,
                self.pass.0,
                self.pass.0,
            )
        };
        let pid = Pid::from_raw(pid.max(0))
            .ok_or_else(io::Error::last_os_error)
            .context("starting a process")?;
        let Some(failure) = child.failure else {
            return Ok(Spawned::Running {
                pid,
                setup_cpu: child.setup_cpu,
            });
        };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        Spawned::refused(failure?)
    }

    pub fn kill_group(&self, leader: Pid) {
        let group = -leader.as_raw_pid() as usize;
        // SAFETY: `kill` touches no memory. The leader is our unreaped child, so it is never process 1.
        let _ = unsafe {
            self.pass
                .call(libc::SYS_kill, [group, libc::SIGKILL as usize, 0, 0, 0])
        };
    }
}

impl Child<'_> {
    fn confine(&mut self) -> Result<()> {
        let Confinement {
            level,
            folder,
            pass,
            ..
        } = self.confinement;
        // SAFETY: `setpgid` touches no memory.
        unsafe { pass.call(libc::SYS_setpgid, [0; 5]) }.context("setpgid")?;
        match (level, &self.spawn.view, self.descriptors.get(3)) {
            (Level::Landlock { .. }, _, Some(ruleset)) => {
                landlock::enter(ruleset.as_fd()).context("entering Landlock")?
            }
            (Level::Namespaces, Some(view), _) => {
                namespaces::enter_view(view, folder, *pass)?;
                let used = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
                self.setup_cpu = used.try_into().unwrap_or_default();
            }
            _ => bail!("the request lacks its sandbox rules"),
        }
        process::set_parent_process_death_signal(Some(Signal::KILL)).context("prctl")?;
        let streams: Vec<_> = self.descriptors.iter().map(AsRawFd::as_raw_fd).collect();
        prepare_child(&streams, self.spawn.stack, self.spawn.file_size)
            .context("setting streams and limits")
    }

    /// Returns only if it fails.
    fn exec(&self) -> io::Error {
        // SAFETY: both lists are null-terminated, and their strings outlive the call.
        unsafe {
            libc::execve(
                self.command[0],
                self.command.as_ptr(),
                self.environment.as_ptr(),
            )
        };
        io::Error::last_os_error()
    }
}

/// Root keeps only the right to pass through other users' folders on the way to a toolchain.
/// With no new privileges, `exec` gives none of the others back.
fn drop_capabilities() -> Result<()> {
    let mut sets = thread::capabilities(None).context("capget")?;
    sets.permitted &= CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    thread::set_capabilities(None, sets).context("dropping capabilities")
}
