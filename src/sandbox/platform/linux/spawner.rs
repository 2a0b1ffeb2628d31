//! The launcher's side of confinement: what it sets up once, and how it spawns a confined program.
//!
//! A program is started as by `vfork`: until it calls `exec`, the child runs in the launcher's
//! memory and the launcher's only thread is suspended. So no lock can be held, but whatever the
//! child has not freed by `exec` leaks in the launcher. Under Landlock the child allocates nothing
//! unless a step fails.

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet};
use rustix::time::{ClockId, clock_gettime};

use super::bypass::BypassToken;
use super::level::Level;
use super::system_paths::system_view;
use super::{footprint, landlock, namespaces, policy};
use crate::sandbox::backend::{LauncherState, Spawner};
use crate::sandbox::run_queue::Place;
use crate::sandbox::spawn::{SpawnRequest, Spawned, prepare_child};
use crate::sandbox::view::View;

/// Bytes of stack on which a child runs until it calls `exec`.
const CHILD_STACK_BYTES: usize = 256 << 10;

pub struct ConfinedSpawner {
    level: Level,
    folder: PathBuf,
    token: BypassToken,
    /// The lowest address of the children's stack, which the launcher never reads or frees.
    child_stack: *mut c_void,
}

/// What the launcher and its child share until the child calls `exec`.
struct ChildState<'a> {
    spawner: &'a ConfinedSpawner,
    request: &'a SpawnRequest,
    descriptors: &'a [OwnedFd],
    place: Option<&'a Place>,
    /// The launcher builds both arrays, because the child could never free them.
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    setup_cpu: Duration,
    started: Instant,
    failure: Option<ChildFailure>,
}

enum ChildFailure {
    Confine(anyhow::Error),
    Exec(io::Error),
}

/// Confines the calling process as far as it can be while it still has to spawn programs.
pub fn set_up(level: Level, folder: &Path) -> Result<LauncherState<ConfinedSpawner>> {
    let _ = thread::set_name(c"launcher");
    // If memory does run out, the kernel should kill a program and not the user's desktop.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    let spawner_pid = match level {
        Level::Landlock { .. } => drop_capabilities().map(|()| process::getpid().as_raw_pid())?,
        Level::Namespaces => namespaces::enter(folder)?,
    };
    process::set_child_subreaper(Some(process::getpid())).context("becoming a subreaper")?;
    thread::set_no_new_privs(true).context("giving up new privileges")?;
    let token = BypassToken::random()?;
    let trial_ruleset = match level {
        Level::Landlock { version } => Some(landlock::build(version, &View::default(), folder)?),
        Level::Namespaces => None,
    };
    let listener = policy::install(level, token).context("loading the seccomp filter")?;
    // `u128` gives the stack the alignment that the ABI requires.
    let child_stack = Vec::<u128>::with_capacity(CHILD_STACK_BYTES / size_of::<u128>()).leak();
    let spawner = ConfinedSpawner {
        level,
        folder: folder.into(),
        token,
        child_stack: child_stack.as_mut_ptr().cast(),
    };
    spawner.spawn_trial(trial_ruleset)?;
    footprint::shrink();
    Ok(LauncherState {
        spawner,
        spawner_pid,
        listener,
    })
}

impl ConfinedSpawner {
    /// Goes through every step of a spawn, since a container may refuse any one of them. The
    /// command is empty, so success means that only `exec` fails.
    fn spawn_trial(&self, ruleset: Option<OwnedFd>) -> Result<()> {
        let null = || File::open("/dev/null").map(OwnedFd::from);
        let mut descriptors = vec![null()?, null()?, null()?];
        descriptors.extend(ruleset);
        let request = SpawnRequest {
            command: vec![c"".into()],
            environment: Vec::new(),
            stack: 1 << 20,
            file_size: 0,
            timeout: Duration::ZERO,
            view: (self.level == Level::Namespaces).then(|| system_view(&[])),
        };
        if let Spawned::Running { .. } = self.spawn(&request, &descriptors, None)? {
            bail!("a trial process was killed while it entered the sandbox");
        }
        Ok(())
    }
}

impl Spawner for ConfinedSpawner {
    fn spawn(
        &self,
        request: &SpawnRequest,
        descriptors: &[OwnedFd],
        place: Option<&Place>,
    ) -> Result<Spawned> {
        let mut child = ChildState {
            spawner: self,
            request,
            descriptors,
            place,
            argv: null_terminated(&request.command),
            envp: null_terminated(&request.environment),
            setup_cpu: Duration::ZERO,
            started: Instant::now(),
            failure: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let state = (&raw mut child).cast();
        let token = self.token.0;
        // SAFETY: the child has a stack of its own, and the launcher's only thread is suspended, so
        // the child may use the heap. The token goes in the last two arguments, which these flags
        // leave unused.
        let pid = unsafe {
            let stack_top = self.child_stack.byte_add(CHILD_STACK_BYTES);
            libc::clone(child_main, stack_top, flags, state, 0_usize, token, token)
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        let pid = pid.context("starting a process")?;
        let Some(failure) = child.failure else {
            return Ok(Spawned::Running {
                pid,
                setup_cpu: child.setup_cpu,
                started: child.started,
            });
        };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        match failure {
            ChildFailure::Confine(error) => Err(error),
            ChildFailure::Exec(error) => Spawned::from_exec_error(error),
        }
    }

    fn kill_group(&self, leader: Pid) {
        let arguments = [-leader.as_raw_pid() as usize, libc::SIGKILL as usize];
        // SAFETY: `kill` touches no memory. The leader is an unreaped child of this process or of its
        // fork server, and never process 1.
        let _ = unsafe { self.token.syscall(libc::SYS_kill, &arguments) };
    }
}

/// The child's entry point. It returns only if a step fails.
extern "C" fn child_main(state: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `ChildState`, and is suspended until this process execs or exits.
    let child = unsafe { &mut *state.cast::<ChildState<'_>>() };
    if let Err(error) = child.confine() {
        child.failure = Some(ChildFailure::Confine(error));
    } else {
        // SAFETY: both arrays are null-terminated, and their strings outlive the call.
        unsafe { libc::execve(child.argv[0], child.argv.as_ptr(), child.envp.as_ptr()) };
        child.failure = Some(ChildFailure::Exec(io::Error::last_os_error()));
    }
    127
}

impl ChildState<'_> {
    fn confine(&mut self) -> Result<()> {
        let spawner = self.spawner;
        let request = self.request;
        // SAFETY: `setpgid` touches no memory.
        unsafe { spawner.token.syscall(libc::SYS_setpgid, &[0, 0]) }.context("setpgid")?;
        match (spawner.level, &request.view, self.descriptors) {
            (Level::Landlock { .. }, _, [_, _, _, ruleset]) => {
                landlock::enter(ruleset.as_fd()).context("entering Landlock")?;
            }
            (Level::Namespaces, Some(view), _) => {
                namespaces::enter_view(view, &spawner.folder, spawner.token)?;
                let used = clock_gettime(ClockId::ProcessCPUTime);
                self.setup_cpu = used.try_into().unwrap_or_default();
            }
            _ => bail!("the request lacks its sandbox rules"),
        }
        process::set_parent_process_death_signal(Some(Signal::KILL)).context("prctl")?;
        prepare_child(self.descriptors, request.stack, request.file_size)
            .context("setting streams and limits")?;
        if let Some(place) = self.place {
            place
                .wait_for_turn()
                .context("waiting for the previous run")?;
            self.started = Instant::now();
        }
        Ok(())
    }
}

fn null_terminated(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}

/// Root keeps only the right to pass through other users' folders on the way to a toolchain.
/// Because of `no_new_privs`, `exec` gives none of the other capabilities back.
fn drop_capabilities() -> Result<()> {
    let mut sets = thread::capabilities(None).context("capget")?;
    sets.permitted &= CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    thread::set_capabilities(None, sets).context("dropping capabilities")
}
