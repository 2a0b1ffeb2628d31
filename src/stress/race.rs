//! Trying many things on all cores, with the result that one core would get.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::judge::{Judge, Worker};

/// Nothing new is begun after it.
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

/// The lowest index below `count` for which `attempt` gives something. An interrupt is an error.
pub fn first<T: Send>(
    judge: &Judge,
    count: usize,
    deadline: Deadline,
    attempt: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
) -> Result<Option<(usize, T)>> {
    let (next, end, found) = (
        AtomicUsize::new(0),
        AtomicUsize::new(count),
        Mutex::new(Vec::new()),
    );
    judge.on_every_job(|worker| {
        while !deadline.has_passed() && !judge.is_interrupted() {
            let at = next.fetch_add(1, Ordering::Relaxed);
            if at >= end.load(Ordering::Relaxed) {
                break;
            }
            if let Some(value) = attempt(worker, at) {
                end.fetch_min(at, Ordering::Relaxed);
                found
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((at, value));
            }
        }
    })?;
    ensure!(!judge.is_interrupted(), "interrupted");
    Ok(found
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .into_iter()
        .min_by_key(|(at, _)| *at))
}
