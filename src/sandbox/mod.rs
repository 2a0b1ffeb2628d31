//! Runs an untrusted program under limits, confines it and measures it. It knows nothing of
//! problems or verdicts.
//!
//! # Process model
//!
//! ```text
//! grader           one thread for each `Runner`
//!  └─ launcher     this binary, started again; one for each `Runner`, reused for every run
//!      └─ program  leads a process group, which holds all its threads and children
//! ```
//!
//! 1. [`Runner::start`] sends the launcher a command and the descriptors of its standard streams.
//! 2. The launcher spawns the program, confined, and waits for it.
//! 3. Meanwhile the runner's thread, in [`running`], reads the output, samples time and memory, and
//!    asks the launcher to stop a program that exceeds a limit.
//! 4. When the program's first process ends, the launcher kills and reaps its process group, and
//!    reports what the group used. The runner turns the report into an [`RunOutcome`].
//!
//! A Python program may instead be forked from a waiting interpreter; see [`quick_start`].
//! Two runners can prepare runs in parallel that start one after another; see [`run_queue`].
//!
//! The files here use only the calls that Unix systems share. All else is behind the traits in
//! [`backend`], and [`platform`] selects their implementation.

// The portable backend has no use for the parts that serve confinement.
#![cfg_attr(any(not(target_os = "linux"), feature = "portable"), allow(dead_code))]

mod backend;
mod fifo;
mod job;
mod launcher;
mod launcher_handle;
mod pipes;
mod platform;
mod protocol;
mod quick_start;
mod rlimit;
mod run_queue;
mod runner;
mod running;
mod scratch;
mod shortage;
mod signals;
mod spawn;
mod starter;
mod terminal;
mod untrusted;
mod view;
mod wall_clock;
mod work_folder;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use parking_lot::RwLock;

use backend::{Backend, Isolation};
pub use fifo::make_fifo;
pub use job::{
    Access, ExitReason, Input, Job, Limit, MAX_PROCESSES, Output, Preparation, QuickStart,
    RunOutcome,
};
pub use launcher::serve_if_launcher;
use platform::{Native, NativeIsolation};
pub use quick_start::MAX_FORK_SERVERS;
pub use run_queue::RunQueue;
pub use runner::Runner;
pub use running::Running;
pub use scratch::Scratch;
pub use shortage::{Shortage, find_shortage, max_parallel_runs, standing_shortages};
pub use signals::is_ignored;
use starter::RunnerConfig;
pub use terminal::Terminal;
pub use untrusted::{clear_folder, open_untrusted, open_untrusted_in};

/// Makes runners that all confine programs in the same way, and shares the cores among them.
pub struct Sandbox {
    config: RunnerConfig,
    cores: RwLock<()>,
    sees_blocked_readers: OnceLock<bool>,
}

/// How programs are confined, if at all.
#[derive(Clone, Copy, Debug)]
pub struct Level(Option<NativeIsolation>);

impl Level {
    /// The name that the results record.
    pub fn name(self) -> &'static str {
        self.0.map_or("none", Isolation::name)
    }
}

impl Sandbox {
    /// Selects the strongest isolation that works on this machine, or none if `confine` is false.
    /// Also returns the runner whose launcher proved that it works.
    ///
    /// No program can read the `hidden` paths. Setting `interrupt` makes the runs in progress fail.
    pub fn open(
        confine: bool,
        scratch: &Arc<Scratch>,
        hidden: &[PathBuf],
        interrupt: &Arc<AtomicBool>,
    ) -> Result<(Arc<Self>, Runner)> {
        let mut hidden: Vec<_> = hidden.iter().flat_map(|path| path.canonicalize()).collect();
        hidden.push(scratch.path().into());
        let attempt = |isolation| -> Result<_> {
            let config = RunnerConfig {
                isolation,
                scratch: Arc::clone(scratch),
                hidden: hidden.clone(),
                interrupt: Arc::clone(interrupt),
            };
            let cores = RwLock::new(());
            let sandbox = Arc::new(Self {
                config,
                cores,
                sees_blocked_readers: OnceLock::new(),
            });
            let mut runner = sandbox.new_runner()?;
            runner.start_launcher()?;
            Ok((sandbox, runner))
        };
        if !confine {
            return attempt(None);
        }
        NativeIsolation::select(|isolation| attempt(Some(isolation)))
    }

    pub fn new_runner(&self) -> Result<Runner> {
        Runner::new(self.config.clone())
    }

    pub fn level(&self) -> Level {
        Level(self.config.isolation)
    }

    /// Whether [`Terminal::has_blocked_reader`] works on this kernel.
    pub fn sees_blocked_readers(&self) -> bool {
        let probe = || Terminal::shows_blocked_readers().unwrap_or(false);
        *self.sees_blocked_readers.get_or_init(probe)
    }

    /// Does `work` in parallel with other shared work. Must not nest with itself or with
    /// [`Self::run_exclusive`].
    pub fn run_shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.cores.read();
        work()
    }

    /// Does `work` while no other shared or exclusive work runs, so that none disturbs its timing.
    pub fn run_exclusive<T>(&self, work: impl FnOnce() -> T) -> T {
        let _guard = self.cores.write();
        work()
    }
}

/// The model name of the machine's CPU.
pub fn processor_name() -> Option<String> {
    Native::processor_name()
}
