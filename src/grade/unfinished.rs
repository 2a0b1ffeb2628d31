//! Keeps the tests of submissions that are still being graded, so that a run that is stopped loses
//! nothing that was finished.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::judge::{CaseResult, GradingRequest};
use crate::model::Source;
use crate::problem::{Problem, ResultProvider, Scorecard, TestOutcome, score_checks, score_tests};
use crate::results::{SubmissionResult, TestResult, Verdict};

const STOPPED: &str = "grading was stopped before this was done; grade again, with more time";
const SAVE_INTERVAL: Duration = Duration::from_millis(500);
/// Evidence is kept for this many failures of an unfinished submission.
const MAX_FAILURES_WITH_EVIDENCE: usize = 3;

/// What is known of each request, by its index.
#[derive(Default)]
pub struct Tracker {
    states: Mutex<HashMap<usize, State>>,
    has_changed: AtomicBool,
}

enum State {
    /// The tests that have ended, by their index.
    Running(HashMap<usize, (TestResult, TestOutcome)>),
    Done(Box<SubmissionResult>),
}

impl Tracker {
    pub fn listen_to<'a>(&'a self, requests: &mut [GradingRequest<'a>]) {
        for (index, request) in requests.iter_mut().enumerate() {
            let listener = move |test, case: &CaseResult| self.record_test(index, test, case);
            request.on_test = Some(Box::new(listener));
        }
    }

    fn record_test(&self, request: usize, test: usize, case: &CaseResult) {
        let mut states = self.states.lock();
        let state = states.entry(request);
        if let State::Running(tests) = state.or_insert(State::Running(HashMap::new())) {
            let outcome = TestOutcome {
                verdict: case.result.verdict,
                credit: case.credit,
            };
            tests.insert(test, (case.result.clone(), outcome));
            self.has_changed.store(true, Ordering::Relaxed);
        }
    }

    pub fn record_result(&self, request: usize, result: &SubmissionResult) {
        let state = State::Done(Box::new(result.clone()));
        self.states.lock().insert(request, state);
        self.has_changed.store(true, Ordering::Relaxed);
    }

    /// The result of a request as it stands. It is `JE`, and marked `unfinished`, until it is done.
    pub fn result(&self, index: usize, request: &GradingRequest, author: &str) -> SubmissionResult {
        let mut ended = match self.states.lock().get(&index) {
            Some(State::Done(result)) => return (**result).clone(),
            Some(State::Running(tests)) => tests.clone(),
            None => HashMap::new(),
        };
        let problem = request.data.problem;
        let outcome_of = |test| Some(ended.get(&test)?.1);
        let outcomes = Vec::from_iter((0..problem.tests.len()).map(outcome_of));
        let scorecard = score_so_far(problem, &outcomes, &[]);
        let (name, message) = (&problem.name, Some(STOPPED.into()));
        let mut result =
            SubmissionResult::untested(author, name, problem.max_score, Verdict::Je, message);
        result.unfinished = true;
        result.score_so_far = Some(scorecard.score);
        result.path = Some(request.source.label.clone());
        let mut failures = 0;
        for (index, test) in problem.tests.iter().enumerate() {
            let mut shown = match (ended.remove(&index), scorecard.outcomes[index]) {
                (Some((own, _)), _) if own.verdict == Verdict::Je => own,
                (Some((own, _)), Some(TestOutcome { verdict, .. })) => {
                    TestResult { verdict, ..own }
                }
                _ => TestResult::unmeasured(test.name.clone(), Verdict::Skipped, None),
            };
            shown.hidden = test.hidden;
            shown.set_hint(&test.hint);
            failures += usize::from(shown.verdict.is_failure());
            if !shown.verdict.is_failure() || failures > MAX_FAILURES_WITH_EVIDENCE {
                shown.evidence = None;
            }
            result.tests.push(shown);
        }
        let unchecked = problem
            .checks
            .iter()
            .map(|check| check.result(Verdict::Skipped, None));
        result.tests.extend(unchecked);
        result
    }

    /// Calls `save` at once, and again now and then while `work` changes the results.
    pub fn saving_during<T>(&self, save: &(dyn Fn() + Sync), work: impl FnOnce() -> T) -> T {
        save();
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            // Without this thread, the results are still saved at the end.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(SAVE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.has_changed.swap(false, Ordering::Relaxed) {
                        save();
                    }
                }
            });
            work()
        })
    }
}

/// Scores a submission as if it had failed each test that has no outcome, or a judge error.
pub fn score_so_far(
    problem: &Problem,
    outcomes: &[Option<TestOutcome>],
    checks: &[(Arc<str>, Verdict)],
) -> Scorecard {
    let mut scorecard = score_tests(problem, false, &mut KnownOutcomes(outcomes));
    let verdicts = Vec::from_iter(checks.iter().map(|&(_, verdict)| verdict));
    score_checks(problem, &verdicts, &mut scorecard);
    scorecard
}

struct KnownOutcomes<'a>(&'a [Option<TestOutcome>]);

impl ResultProvider for KnownOutcomes<'_> {
    fn test(&mut self, index: usize) -> TestOutcome {
        let judged = self.0[index].filter(|outcome| outcome.verdict.is_judged());
        judged.unwrap_or(Verdict::Wa.into())
    }

    /// Nothing can be run any more, so such a problem has no points so far.
    fn run_custom_grader(&mut self, _: &Source, _: &[String], _: &str) -> Result<String, String> {
        Err(STOPPED.into())
    }
}
