//! Shares a batch among the workers. Each takes whole submissions while there are any, and then helps the
//! others with their tests, so no core idles at the end and few submissions are open at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::submission::Submission;
use super::{Graded, Judge, Prepared, Worker};
use crate::model::Source;
use crate::results::{SubmissionResult, TestResult, Verdict};

pub struct Entry<'a> {
    pub student: &'a str,
    pub prepared: &'a Prepared<'a>,
    pub source: &'a Source,
    /// A test to run before all others, and who hears of it at once. It changes no result.
    pub first_test: Option<(usize, &'a dyn Progress)>,
}

/// Hears of work as it is done, from any thread.
pub trait Progress: Sync {
    fn begin(&self, _task: &str, _steps: usize) {}
    fn step(&self) {}
    fn ran_first(&self, _entry: &Entry<'_>, _test: &TestResult) {}
    /// A step that gave a result.
    fn finished(&self, _result: &SubmissionResult) {
        self.step();
    }
}

impl Progress for () {}

#[derive(Default)]
struct Board<'a> {
    /// Those that may have tests left to begin.
    open: Vec<Arc<Submission<'a>>>,
    /// Entries that have been put on the board or never will be.
    announced: usize,
}

struct Batch<'a> {
    board: Mutex<Board<'a>>,
    changed: Condvar,
    size: usize,
}

impl Judge {
    /// Gives `done` each entry's index and result, in any order. After an interrupt some get none.
    pub fn grade(&self, entries: &[Entry<'_>], done: impl Fn(usize, Graded) + Sync) -> Result<()> {
        self.builder
            .expect(entries.iter().map(|entry| entry.source), self.jobs);
        let batch = Batch {
            board: Mutex::default(),
            changed: Condvar::new(),
            size: entries.len(),
        };
        let next = AtomicUsize::new(0);
        self.on_every_job(|worker| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for at in claims.take_while(|&at| at < entries.len()) {
                if let Some(graded) = batch
                    .grade(self, worker, &entries[at])
                    .filter(|_| !self.is_interrupted())
                {
                    done(at, graded);
                }
            }
            batch.help(worker);
        })
    }
}

/// Counts an entry as announced however its grading ends, so that no helper waits for it for ever.
struct Announcement<'a, 'b>(&'b Batch<'a>);

impl Drop for Announcement<'_, '_> {
    fn drop(&mut self) {
        self.0.board().announced += 1;
        self.0.changed.notify_all();
    }
}

impl<'a> Batch<'a> {
    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn grade(&self, judge: &'a Judge, worker: &mut Worker, entry: &'a Entry<'a>) -> Option<Graded> {
        let announcement = Announcement(self);
        if judge.is_interrupted() {
            return None;
        }
        let planned = Submission::new(judge, entry).map(Arc::new);
        let submission = match planned
            .clone()
            .and_then(|submission| submission.get_ready(worker).map(|()| submission))
        {
            Ok(submission) => submission,
            Err(error) => {
                let language = judge
                    .builder
                    .language_of(entry.source)
                    .ok()
                    .map(|language| language.id.clone());
                let result = SubmissionResult {
                    language,
                    ..entry.untested(error.verdict(), Some(error.message().into()))
                };
                return Some(Graded {
                    result,
                    scorecard: None,
                });
            }
        };
        self.board().open.push(Arc::clone(&submission));
        drop(announcement);
        let graded = submission.grade(worker);
        self.close(&submission);
        Some(graded)
    }

    fn help(&self, worker: &mut Worker) {
        loop {
            let waiting = self.changed.wait_while(self.board(), |board| {
                board.open.is_empty() && board.announced < self.size
            });
            let Some(submission) = ({ waiting })
                .unwrap_or_else(PoisonError::into_inner)
                .open
                .last()
                .cloned()
            else {
                return;
            };
            if !submission.run_ahead(worker) {
                self.close(&submission);
            }
        }
    }

    fn close(&self, submission: &Arc<Submission<'a>>) {
        self.board()
            .open
            .retain(|open| !Arc::ptr_eq(open, submission));
    }
}

impl Entry<'_> {
    pub(super) fn untested(&self, verdict: Verdict, message: Option<String>) -> SubmissionResult {
        let problem = self.prepared.problem;
        let result = SubmissionResult::untested(
            self.student,
            &problem.name,
            problem.max_score,
            verdict,
            message,
        );
        SubmissionResult {
            path: Some(self.source.label.clone()),
            ..result
        }
    }

    /// Messages quote them, so results are shared only among sources with the same names.
    pub(super) fn source_names(&self) -> Vec<&std::path::Path> {
        self.source
            .files
            .iter()
            .map(|file| file.name.as_path())
            .collect()
    }
}
