//! Shares the submissions of a run among the workers.
//!
//! Each worker takes whole submissions while there are any, and then helps the others with their
//! tests. So no core is idle at the end, and few submissions are in progress at once. Where cores are
//! spare, a second worker has a submission's next run ready while the last one is checked.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use parking_lot::{Condvar, Mutex};

use super::context::Judge;
use super::grading::Grading;
use super::output_only::grade_outputs;
use super::request::{Graded, GradingRequest};
use super::scheduler::Worker;
use crate::submission::language_of;

struct Queue<'a> {
    judge: &'a Judge,
    state: Mutex<State<'a>>,
    state_changed: Condvar,
}

struct State<'a> {
    /// The submissions that may still have unclaimed tests.
    in_progress: Vec<Arc<Grading<'a>>>,
    /// How many submissions are waiting or being built, and so may yet be added to `in_progress`.
    pending: usize,
}

/// Counts a submission as no longer pending however its build ends, so that no worker waits for
/// it for ever.
struct PendingGuard<'a, 'b>(&'b Queue<'a>);

/// Grades every request, and calls `finish` with its index as soon as it is done. Returns what
/// `finish` gave, in any order. After an interrupt, the unfinished requests are left out.
pub fn grade_all<T: Send>(
    judge: &Judge,
    requests: &[GradingRequest<'_>],
    finish: impl Fn(usize, Graded) -> T + Sync,
) -> Result<Vec<T>> {
    let sources = requests.iter().map(|request| request.source);
    judge
        .builder
        .announce_sources(sources, judge.scheduler.jobs);
    let state = State {
        in_progress: Vec::new(),
        pending: requests.len(),
    };
    let queue = Queue {
        judge,
        state: Mutex::new(state),
        state_changed: Condvar::new(),
    };
    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::new());
    judge.scheduler.on_every_worker(|worker| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(request) = requests.get(index) else {
                break;
            };
            if let Some(graded) = queue.grade(worker, request)
                && !judge.scheduler.is_interrupted()
            {
                let result = finish(index, graded);
                results.lock().push(result);
            }
        }
        queue.help_others(worker);
    })?;
    Ok(results.into_inner())
}

impl<'a> Queue<'a> {
    fn grade(&self, worker: &mut Worker, request: &'a GradingRequest<'a>) -> Option<Graded> {
        let pending = PendingGuard(self);
        if self.judge.scheduler.is_interrupted() {
            return None;
        }
        let source = request.source.snapshot();
        if source.holds_outputs {
            return Some(grade_outputs(request.data, worker, source));
        }
        let grading = match Grading::start(worker, request, source.clone()) {
            Ok(grading) => Arc::new(grading),
            Err(error) => {
                let language = language_of(&source, self.judge.languages_of(request.data.problem));
                return Some(Graded {
                    language: language.ok().map(|language| language.id.clone()),
                    verdict: error.verdict(),
                    message: Some(error.to_string()),
                    source,
                    tests: Vec::new(),
                    scorecard: None,
                });
            }
        };
        self.state.lock().in_progress.push(Arc::clone(&grading));
        drop(pending);
        let scheduler = &self.judge.scheduler;
        let graded = if scheduler.has_spare_cores && grading.gains_from_queued_runs() {
            let help = |second: &mut Worker| {
                while grading.gains_from_queued_runs() && grading.run_ahead(second) {}
            };
            scheduler.with_second_worker(worker, |own| grading.finish(own), help)
        } else {
            grading.finish(worker)
        };
        self.remove(&grading);
        Some(graded)
    }

    /// Runs the tests of other workers' submissions until there are none left.
    fn help_others(&self, worker: &mut Worker) {
        while let Some(grading) = self.wait_for_work() {
            if !grading.run_ahead(worker) {
                self.remove(&grading);
            }
        }
    }

    fn wait_for_work(&self) -> Option<Arc<Grading<'a>>> {
        let mut state = self.state.lock();
        while state.in_progress.is_empty() && state.pending > 0 {
            self.state_changed.wait(&mut state);
        }
        state.in_progress.last().cloned()
    }

    fn remove(&self, grading: &Arc<Grading<'a>>) {
        let in_progress = &mut self.state.lock().in_progress;
        in_progress.retain(|other| !Arc::ptr_eq(other, grading));
    }
}

impl Drop for PendingGuard<'_, '_> {
    fn drop(&mut self) {
        self.0.state.lock().pending -= 1;
        self.0.state_changed.notify_all();
    }
}
