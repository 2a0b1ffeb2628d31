//! The threads that run programs, each with its own launchers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;

use super::Judge;
use crate::sandbox::Runner;

pub struct Worker {
    /// For solutions and compilers.
    pub runner: Runner,
    /// For checkers and interactors, whose folder holds the answer. Made when first needed.
    pub(super) jury: Option<Runner>,
}

impl Worker {
    pub(super) fn new(runner: Runner) -> Self {
        Self { runner, jury: None }
    }
}

impl Judge {
    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> Result<T> {
        let idle = || {
            self.idle_workers
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let spare = idle().pop();
        let mut worker = spare.map_or_else(|| Runner::new(&self.sandbox).map(Worker::new), Ok)?;
        let result = work(&mut worker);
        idle().push(worker);
        Ok(result)
    }

    /// Calls `work` once for each job, side by side. It fails only if not one could be started.
    pub fn on_every_job(&self, work: impl Fn(&mut Worker) + Sync) -> Result<()> {
        self.with_worker(|first| {
            thread::scope(|scope| {
                for _ in 1..self.jobs {
                    let _ = thread::Builder::new().spawn_scoped(scope, || self.with_worker(&work));
                }
                work(first);
            });
        })
    }

    /// The results come in the order of `items`. An interrupt is an error.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        self.on_every_job(|worker| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for at in claims.take_while(|&at| at < items.len() && !self.is_interrupted()) {
                let result = work(worker, &items[at]);
                done.lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((at, result));
            }
        })?;
        anyhow::ensure!(!self.is_interrupted(), "interrupted");
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// The worker's two runners.
    pub(super) fn runners<'a>(
        &self,
        worker: &'a mut Worker,
    ) -> Result<(&'a mut Runner, &'a mut Runner)> {
        let jury = worker
            .jury
            .take()
            .map_or_else(|| Runner::new(&self.sandbox), Ok)?;
        Ok((&mut worker.runner, worker.jury.insert(jury)))
    }
}
