//! Searches on all workers until a deadline, with the result that one worker would get.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use crate::judge::{Scheduler, Worker};

/// No new run starts after it.
#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub const NONE: Self = Self(None);

    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}

/// The lowest index below `count` for which `attempt` gives a value. An interrupt is an error.
pub fn find_first<T: Send>(
    scheduler: &Scheduler,
    count: usize,
    deadline: Deadline,
    attempt: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
) -> Result<Option<(usize, T)>> {
    let next = AtomicUsize::new(0);
    let end = AtomicUsize::new(count);
    let found = Mutex::new(Vec::new());
    scheduler.on_every_worker(|worker| {
        while !deadline.has_passed() && !scheduler.is_interrupted() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                break;
            }
            if let Some(value) = attempt(worker, index) {
                end.fetch_min(index, Ordering::Relaxed);
                found.lock().push((index, value));
            }
        }
    })?;
    scheduler.ensure_not_interrupted()?;
    let found = found.into_inner();
    Ok(found.into_iter().min_by_key(|(index, _)| *index))
}
