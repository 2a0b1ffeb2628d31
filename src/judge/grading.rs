//! Grades one submission: builds it, runs the tests that scoring asks for, and adds up the score.
//!
//! One worker owns the submission and walks the problem's groups in order. Idle workers run tests
//! ahead of that walk. A test that the walk never asks for is `SKIPPED` even if it was run, so the
//! number of workers cannot change a result.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Result, anyhow};

use super::attempt::Attempt;
use super::case_result::{CaseResult, run_attempt};
use super::checks::{Subject, run_checks};
use super::repeatability::ensure_repeatable;
use super::request::{Graded, GradingRequest};
use super::result_cache::ResultCache;
use super::retry::RetryPolicy;
use super::scheduler::Worker;
use super::setter_run::run_custom_grader;
use super::test_data::TestData;
use crate::build::{BuildError, BuildPlan, Program};
use crate::model::Source;
use crate::problem::{
    Credit, ResultProvider, Scorecard, Task, TestOutcome, score_checks, score_tests,
};
use crate::results::{TestResult, Verdict};

/// Evidence is kept for this many of a submission's visible failures, and as many hidden ones.
const MAX_FAILURES_WITH_EVIDENCE: usize = 3;
/// With fewer tests, they could all be over before a second worker has started.
const MIN_TESTS_FOR_QUEUED_RUNS: usize = 10;
/// Longer runs gain little from a queue, and are measured more exactly with nothing beside them.
const MAX_CPU_MS_OF_QUEUED_RUNS: f64 = 50.0;

/// A submission while it is being graded.
pub struct Grading<'a> {
    request: &'a GradingRequest<'a>,
    data: &'a TestData<'a>,
    source: Source,
    plan: BuildPlan,
    program: OnceLock<Result<Program, BuildError>>,
    cache: Option<ResultCache<'a>>,
    retries: RetryPolicy,
    tests: Vec<TestSlot>,
    /// The position in the running order from which idle workers may take tests.
    next_position: AtomicUsize,
    /// Whether the next run is worth preparing while the last one is under way.
    queues_runs: AtomicBool,
}

#[derive(Default)]
struct TestSlot {
    is_claimed: AtomicBool,
    result: OnceLock<CaseResult>,
}

impl<'a> Grading<'a> {
    /// Builds the program, unless the cache may hold all of its results. `source` is a copy of the
    /// request's.
    pub fn start(
        worker: &mut Worker,
        request: &'a GradingRequest<'a>,
        source: Source,
    ) -> Result<Self, BuildError> {
        let data = request.data;
        let plan = data.judge.plan_solution(data.problem, &source)?;
        let grading = Self {
            request,
            data,
            cache: ResultCache::open(data, &source, &plan),
            source,
            plan,
            program: OnceLock::new(),
            retries: RetryPolicy::default(),
            tests: data
                .problem
                .tests
                .iter()
                .map(|_| TestSlot::default())
                .collect(),
            next_position: AtomicUsize::new(0),
            queues_runs: AtomicBool::new(false),
        };
        // With a fallback plan, only the build tells which language the program is in.
        if grading
            .cache
            .as_ref()
            .is_none_or(ResultCache::has_nothing_to_reuse)
            || grading.plan.fallback.is_some()
        {
            let is_forked = grading.program(worker)?.may_be_forked();
            let queues_runs = !is_forked && suits_queued_runs(request);
            grading.queues_runs.store(queues_runs, Ordering::Relaxed);
        }
        Ok(grading)
    }

    pub fn gains_from_queued_runs(&self) -> bool {
        self.queues_runs.load(Ordering::Relaxed)
    }

    /// Runs the tests and scores them. Only the worker that owns the submission calls it.
    pub fn finish(&self, worker: &mut Worker) -> Graded {
        let TestData { judge, problem, .. } = self.data;
        if let Some(first) = &self.request.first_test {
            let case = self.result_of(worker, first.index);
            if !judge.scheduler.is_interrupted() {
                (first.report)(&case.result);
            }
        }
        let mut walk = ScoringWalk {
            grading: self,
            worker,
            position: 0,
        };
        let mut scorecard = score_tests(problem, judge.options.fail_fast, &mut walk);
        self.next_position
            .store(self.tests.len(), Ordering::Relaxed);
        let mut tests = self.test_results(&scorecard);
        let subject = Subject {
            data: self.data,
            source: &self.source,
            plan: &self.plan,
            program: &|worker| self.program(worker).cloned(),
            tests: &tests,
        };
        let checks = run_checks(&subject, worker, self.cache.as_ref());
        let verdicts = Vec::from_iter(checks.iter().map(|check| check.verdict));
        score_checks(problem, &verdicts, &mut scorecard);
        tests.extend(checks);
        let judge_error = tests.iter().find(|test| test.verdict == Verdict::Je);
        let toolchain = match self.program.get() {
            Some(Ok(program)) => &program.toolchain,
            _ => &self.plan.toolchain,
        };
        Graded {
            source: self.source.clone(),
            language: Some(toolchain.language.id.clone()),
            verdict: scorecard.verdict(),
            message: scorecard
                .fault
                .clone()
                .or_else(|| judge_error?.message.as_deref().map(Into::into)),
            tests,
            scorecard: Some(scorecard),
        }
    }

    /// The result of one test, which is run now unless a worker has claimed it.
    pub fn result_of(&self, worker: &mut Worker, index: usize) -> &CaseResult {
        self.run_if_unclaimed(worker, index);
        self.tests[index].result.wait()
    }

    /// Runs the next test that no worker has claimed. Returns false if there is none.
    pub fn run_ahead(&self, worker: &mut Worker) -> bool {
        let next = || {
            self.data
                .order
                .get(self.next_position.fetch_add(1, Ordering::Relaxed))
        };
        !self.data.judge.scheduler.is_interrupted()
            && std::iter::from_fn(next).any(|&index| self.run_if_unclaimed(worker, index))
    }

    /// Returns whether this call ran the test.
    fn run_if_unclaimed(&self, worker: &mut Worker, index: usize) -> bool {
        let slot = &self.tests[index];
        if slot.is_claimed.swap(true, Ordering::Relaxed) {
            return false;
        }
        // Other workers wait for this slot, so it must be filled even after a panic.
        let result = catch_unwind(AssertUnwindSafe(|| self.run_test(worker, index)))
            .unwrap_or_else(|_| Err(anyhow!("the grader has a bug; please report it")))
            .unwrap_or_else(|error| {
                CaseResult::judge_error(&self.data.problem.tests[index], &error)
            });
        if result.result.cpu_ms > MAX_CPU_MS_OF_QUEUED_RUNS {
            self.queues_runs.store(false, Ordering::Relaxed);
        }
        let result = slot.result.get_or_init(|| result);
        if let Some(on_test) = &self.request.on_test
            && !self.data.judge.scheduler.is_interrupted()
        {
            on_test(index, result);
        }
        true
    }

    fn run_test(&self, worker: &mut Worker, index: usize) -> Result<CaseResult> {
        let judge = self.data.judge;
        judge.scheduler.ensure_not_interrupted()?;
        let case = self.data.case(worker, index)?;
        if let Some(cache) = &self.cache
            && let Some(stored) = cache.get(index, &case)?
        {
            return Ok(stored);
        }
        let attempt = Attempt::new(self.data.problem, self.program(worker)?, &case)?;
        let run = run_attempt(judge, worker, attempt, &self.retries)?;
        let is_partial = run.result.verdict == Verdict::Ac && run.credit != Credit::Share(1.0);
        if run.result.verdict == Verdict::Wa || is_partial {
            ensure_repeatable(self.data, worker, index, &case)?;
        }
        let result = CaseResult {
            result: run.result,
            credit: run.credit,
        };
        if let Some(cache) = &self.cache
            && !judge.scheduler.is_interrupted()
        {
            cache.record(index, &case, &result, run.is_cacheable)?;
        }
        Ok(result)
    }

    fn program(&self, worker: &mut Worker) -> Result<&Program, BuildError> {
        let build = || {
            let TestData { judge, problem, .. } = self.data;
            let program = judge.builder.build(&self.plan, &mut worker.runner)?;
            program.with_data(judge.data_files(problem, &self.source))
        };
        self.program
            .get_or_init(build)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The result of every test, with the verdict that scoring gave it.
    fn test_results(&self, scorecard: &Scorecard) -> Vec<TestResult> {
        let (mut visible_failures, mut hidden_failures) = (0, 0);
        let mut results = Vec::with_capacity(self.tests.len());
        for (index, test) in self.data.problem.tests.iter().enumerate() {
            let mut result = match (self.tests[index].result.get(), scorecard.outcomes[index]) {
                (Some(case), Some(outcome)) => TestResult {
                    verdict: outcome.verdict,
                    ..case.result.clone()
                },
                _ => TestResult::unmeasured(test.name.clone(), Verdict::Skipped, None),
            };
            result.hidden = test.hidden;
            result.set_hint(&test.hint);
            let failures = if test.hidden {
                &mut hidden_failures
            } else {
                &mut visible_failures
            };
            *failures += usize::from(result.verdict.is_failure());
            let is_shown = result.verdict.is_failure() && *failures <= MAX_FAILURES_WITH_EVIDENCE;
            if !is_shown && !test.is_unchecked {
                result.evidence = None;
            }
            results.push(result);
        }
        results
    }
}

/// Every test must be certain to run, since a needless run could take a whole time limit. Runs with an
/// interactor or a terminal are left out, since those would start while the program is still queued.
fn suits_queued_runs(request: &GradingRequest<'_>) -> bool {
    let TestData { judge, problem, .. } = request.data;
    problem.tests.len() >= MIN_TESTS_FOR_QUEUED_RUNS
        && matches!(&problem.rules.task, Task::Batch(own) if !own.ignores_prompts)
        && problem.scoring.never_skips()
        && !judge.options.fail_fast
        && request.first_test.is_none()
}

/// Answers the questions that scoring asks as it walks the problem's groups.
struct ScoringWalk<'a, 'b> {
    grading: &'a Grading<'b>,
    worker: &'a mut Worker,
    /// The position in the running order of the furthest test that has been asked for.
    position: usize,
}

impl ResultProvider for ScoringWalk<'_, '_> {
    fn test(&mut self, index: usize) -> TestOutcome {
        let grading = self.grading;
        let ahead = &grading.data.order[self.position..];
        self.position += ahead.iter().position(|&test| test == index).unwrap_or(0);
        grading
            .next_position
            .fetch_max(self.position, Ordering::Relaxed);
        grading.run_if_unclaimed(self.worker, index);
        // While another worker runs this test, this one runs later ones.
        let slot = &grading.tests[index].result;
        while slot.get().is_none() && grading.run_ahead(self.worker) {}
        let case = slot.wait();
        TestOutcome {
            verdict: case.result.verdict,
            credit: case.credit,
        }
    }

    fn run_custom_grader(
        &mut self,
        source: &Source,
        flags: &[String],
        input: &str,
    ) -> Result<String, String> {
        run_custom_grader(self.grading.data.judge, self.worker, source, flags, input)
    }
}
