//! Runs a stranger's program under limits, contains it and measures it. It knows nothing of problems or verdicts.
//!
//! Each [`Runner`] keeps a launcher: this binary started again, small and long-lived, which only spawns a
//! program, waits for it and kills what is left. The runner's own thread reads the output, samples time and
//! memory, and answers the few system calls that need a decision. All that is particular to Linux is in `linux`.

mod folder;
mod job;
mod launcher;
mod linux;
mod meter;
mod pipes;
mod runner;
mod running;
mod scratch;
mod shortage;
mod view;
mod wire;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};

pub use folder::{clear_folder, open_untrusted};
pub use job::{Access, ExitReason, Input, Job, Limit, MAX_TASKS, Outcome, Output};
pub use launcher::serve_if_launcher;
pub use linux::{available_memory, processor_name};
pub use runner::Runner;
pub use running::Running;
pub use scratch::Scratch;
pub use shortage::host_shortage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Landlock { version: u32 },
    Namespaces,
    None,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Landlock { .. } => "landlock",
            Self::Namespaces => "namespaces",
            Self::None => "none",
        }
    }
}

pub struct Sandbox {
    level: Level,
    scratch: Arc<Scratch>,
    /// Never readable, even inside a folder that is.
    hidden: Vec<PathBuf>,
    interrupt: Arc<AtomicBool>,
    cores: RwLock<()>,
}

impl Sandbox {
    /// Takes the strongest level that works from start to end on this machine. Returns the runner that proved it.
    pub fn open(
        contain: bool,
        scratch: &Arc<Scratch>,
        hidden: &[PathBuf],
        interrupt: &Arc<AtomicBool>,
    ) -> Result<(Arc<Self>, Runner)> {
        let mut hidden: Vec<_> = hidden
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        hidden.push(scratch.path().into());
        let attempt = |level| -> Result<_> {
            let (scratch, interrupt) = (Arc::clone(scratch), Arc::clone(interrupt));
            let sandbox = Arc::new(Self {
                level,
                scratch,
                hidden: hidden.clone(),
                interrupt,
                cores: RwLock::new(()),
            });
            let mut runner = Runner::new(&sandbox)?;
            runner.launch()?;
            Ok((sandbox, runner))
        };
        if !contain {
            return attempt(Level::None);
        }
        let landlock = match linux::landlock_version()
            .and_then(|version| attempt(Level::Landlock { version }))
        {
            Ok(opened) => return Ok(opened),
            Err(error) => error,
        };
        match attempt(Level::Namespaces) {
            Ok(opened) => Ok(opened),
            Err(namespaces) => bail!(
                "this machine cannot hide files from submissions, so nothing was run\n  \
                 Landlock: {landlock:#}\n  namespaces: {namespaces:#}\n\
                 Use Linux 5.13 or later with Landlock on, or pass --no-sandbox if you trust the code"
            ),
        }
    }

    pub fn level(&self) -> Level {
        self.level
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

    // SHIM
    pub fn take_turn<T>(&self, alone: bool, work: impl FnOnce() -> T) -> T {
        if alone {
            self.run_exclusive(work)
        } else {
            self.run_shared(work)
        }
    }
}

/// Whether this process was started with the signal ignored, as `nohup` does for `SIGHUP`.
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
