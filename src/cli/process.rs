//! Prepares the grader's own process: its signal handlers and its limit on open files.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::{Resource, getrlimit, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::status::Status;
use crate::sandbox::is_ignored;

/// Signals that arrive within this time of the first count as the same request to stop. `timeout`
/// sends its signal twice: to the grader, and to the whole process group.
const DUPLICATE_SIGNAL_WINDOW: Duration = Duration::from_millis(300);

/// macOS reports no hard limit on open files, but refuses a soft one above this.
const MAX_OPEN_FILES_ON_MACOS: u64 = 10240;

/// A flag that asks the running command to stop. Ctrl-C, SIGTERM and SIGHUP set it.
pub type Interrupt = Arc<AtomicBool>;

pub fn prepare(interrupt: &Interrupt) -> Result<()> {
    let mut stop_signals = vec![SIGINT, SIGTERM];
    // Under `nohup`, SIGHUP must stay ignored.
    if !is_ignored(SIGHUP) {
        stop_signals.push(SIGHUP);
    }
    let signals = Signals::new(stop_signals)?;
    let interrupt = Arc::clone(interrupt);
    thread::Builder::new().spawn(move || handle_stop_signals(signals, &interrupt))?;

    // These get a handler that has no effect. SIGXFSZ would otherwise kill the grader at a file
    // size limit, and an inherited "ignore" for SIGCHLD would make every wait fail.
    for signal in [SIGXFSZ, SIGCHLD] {
        signal_hook::flag::register(signal, Arc::default())?;
    }

    let mut open_files = getrlimit(Resource::Nofile);
    open_files.current = open_files.maximum.or(Some(MAX_OPEN_FILES_ON_MACOS));
    let _ = setrlimit(Resource::Nofile, open_files);
    Ok(())
}

/// The first signal asks the command to stop, and a later one ends the process at once.
fn handle_stop_signals(mut signals: Signals, interrupt: &AtomicBool) {
    let mut first_signal = None;
    for _ in &mut signals {
        interrupt.store(true, Ordering::Relaxed);
        if first_signal.get_or_insert_with(Instant::now).elapsed() > DUPLICATE_SIGNAL_WINDOW {
            signal_hook::low_level::exit(Status::Interrupted as i32);
        }
    }
}
