//! Stops a judge when the time that `--budget` allows has passed.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::process::Interrupt;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Sets `stop` when `budget` has passed since `started`, or sooner if `interrupt` is set.
pub fn stop_after(
    started: Instant,
    budget: Duration,
    interrupt: Interrupt,
    stop: Interrupt,
) -> Result<()> {
    thread::Builder::new().spawn(move || {
        while started.elapsed() < budget && !interrupt.load(Ordering::Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
        stop.store(true, Ordering::Relaxed);
    })?;
    Ok(())
}
