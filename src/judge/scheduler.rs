//! The pool of workers that run programs in parallel.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use crate::sandbox::{RunQueue, Runner, Sandbox};

/// What one thread needs to run programs.
pub struct Worker {
    /// Runs solutions and compilers.
    pub runner: Runner,
    /// Runs checkers and interactors, in a separate folder because that holds the answer.
    checker_runner: Option<Runner>,
    /// Run the further copies of a solution that a CMS manager talks to.
    extra_runners: Vec<Runner>,
    sandbox: Arc<Sandbox>,
}

pub struct Scheduler {
    pub sandbox: Arc<Sandbox>,
    /// How many workers run at once.
    pub jobs: usize,
    /// Each worker may have a second one beside it.
    pub(super) has_spare_cores: bool,
    /// Set once a time-out has passed on a retry, which shows that load affects results here.
    pub(super) load_affects_results: AtomicBool,
    idle_workers: Mutex<Vec<Worker>>,
    interrupt: Arc<AtomicBool>,
}

impl Worker {
    fn new(runner: Runner, sandbox: &Arc<Sandbox>) -> Self {
        Self {
            runner,
            checker_runner: None,
            extra_runners: Vec::new(),
            sandbox: Arc::clone(sandbox),
        }
    }

    fn in_queue<T>(&mut self, queue: &Arc<RunQueue>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.runner.queue = Some(Arc::clone(queue));
        let result = work(self);
        self.runner.queue = None;
        result
    }

    /// The solution's runner and the checker's, which is started on first use.
    pub(super) fn runners(&mut self) -> Result<(&mut Runner, &mut Runner)> {
        let (mut own, checker_runner) = self.runners_for_copies(1)?;
        Ok((own.remove(0), checker_runner))
    }

    /// A runner for each of `count` copies of a solution, and the checker's.
    pub(super) fn runners_for_copies(
        &mut self,
        count: usize,
    ) -> Result<(Vec<&mut Runner>, &mut Runner)> {
        while self.extra_runners.len() + 1 < count {
            self.extra_runners.push(self.sandbox.new_runner()?);
        }
        let checker_runner = match self.checker_runner.take() {
            Some(runner) => runner,
            None => self.sandbox.new_runner()?,
        };
        let own = [&mut self.runner]
            .into_iter()
            .chain(&mut self.extra_runners);
        Ok((
            own.take(count).collect(),
            self.checker_runner.insert(checker_runner),
        ))
    }
}

impl Scheduler {
    /// `runner` is already started, and becomes the first worker's.
    pub fn new(
        sandbox: Arc<Sandbox>,
        runner: Runner,
        jobs: usize,
        has_spare_cores: bool,
        interrupt: Arc<AtomicBool>,
    ) -> Self {
        Self {
            idle_workers: Mutex::new(vec![Worker::new(runner, &sandbox)]),
            load_affects_results: AtomicBool::new(false),
            sandbox,
            jobs,
            has_spare_cores,
            interrupt,
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub fn ensure_not_interrupted(&self) -> Result<()> {
        ensure!(!self.is_interrupted(), "interrupted");
        Ok(())
    }

    /// Lends a worker to the calling thread.
    pub fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> Result<T> {
        let idle = self.idle_workers.lock().pop();
        let mut worker = match idle {
            Some(worker) => worker,
            None => Worker::new(self.sandbox.new_runner()?, &self.sandbox),
        };
        let result = work(&mut worker);
        self.idle_workers.lock().push(worker);
        Ok(result)
    }

    /// Calls `work` once on each worker, in parallel. Fails only if no worker can be started.
    pub fn on_every_worker(&self, work: impl Fn(&mut Worker) + Sync) -> Result<()> {
        self.with_worker(|first| {
            thread::scope(|scope| {
                for _ in 1..self.jobs {
                    let _ = thread::Builder::new().spawn_scoped(scope, || self.with_worker(&work));
                }
                work(first);
            });
        })
    }

    /// Does `work`, while a second worker does `help` if one can be started. Their solutions run one
    /// at a time, so that each prepares and checks a run while the other's is under way.
    pub(super) fn with_second_worker<T>(
        &self,
        worker: &mut Worker,
        work: impl FnOnce(&mut Worker) -> T,
        help: impl FnOnce(&mut Worker) + Send,
    ) -> T {
        let Ok(queue) = RunQueue::new().map(Arc::new) else {
            return work(worker);
        };
        thread::scope(|scope| {
            // A second worker that cannot run programs must not take a test.
            let help = |second: &mut Worker| {
                if second.runner.start_launcher().is_ok() {
                    second.in_queue(&queue, help);
                }
            };
            let _ = thread::Builder::new().spawn_scoped(scope, || self.with_worker(help));
            worker.in_queue(&queue, work)
        })
    }

    /// A parallel `map`. The results are in the order of `items`. An interrupt is an error.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::new());
        self.on_every_worker(|worker| {
            while !self.is_interrupted() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = work(worker, item);
                results.lock().push((index, result));
            }
        })?;
        self.ensure_not_interrupted()?;
        let mut results = results.into_inner();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
