//! One submission while it is graded. Its owner walks the scoring tree in order, and idle workers run tests
//! ahead of that walk; what the walk never asks for is `SKIPPED`, so the number of jobs changes nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Result, anyhow};

use super::attempt::Attempt;
use super::patience::{NEAR_LIMIT, Patience};
use super::{Detail, Entry, Judge, Judged, Worker};
use crate::build::{BuildError, BuildPlan, Program};
use crate::cache::{Journal, Key};
use crate::model::Source;
use crate::problem::{self, Scorecard, TestOutcome};
use crate::results::{SubmissionResult, TestResult, Verdict};
use crate::text::escape_invalid;

/// Of a submission's visible tests, and apart from those of its hidden ones.
const FAILURES_WITH_EVIDENCE: usize = 3;

pub struct Graded {
    pub result: SubmissionResult,
    /// Absent if no test could run.
    pub scorecard: Option<Scorecard>,
}

pub(super) struct Submission<'a> {
    judge: &'a Judge,
    entry: &'a Entry<'a>,
    blueprint: BuildPlan,
    program: OnceLock<Result<Program, BuildError>>,
    journal: Option<Journal<'a>>,
    patience: Patience,
    tests: Vec<(AtomicBool, OnceLock<Judged>)>,
    /// The place in the running order from which tests may be run ahead.
    ahead: AtomicUsize,
}

impl<'a> Submission<'a> {
    pub fn new(judge: &'a Judge, entry: &'a Entry<'a>) -> Result<Self, BuildError> {
        let problem = entry.prepared.problem;
        let blueprint = judge.plan_solution(problem, entry.source)?;
        // A derived limit is left out, so that the runs it was derived from serve again.
        let time = problem
            .derived_time
            .is_none()
            .then_some(problem.rules.limits.time);
        let fallback = blueprint.fallback.as_ref().map(|second| second.key);
        let rules = judge
            .options
            .reuse_results
            .then(|| judge.rules_key(entry.prepared).ok())
            .flatten();
        let key = rules.map(|rules| {
            Key::builder().key(blueprint.key).key(rules).value((
                time,
                fallback,
                entry.source_names(),
            ))
        });
        Ok(Self {
            judge,
            entry,
            blueprint,
            program: OnceLock::new(),
            journal: key.map(|key| judge.cache.journal(key.finish())),
            patience: Patience::default(),
            tests: problem.tests.iter().map(|_| Default::default()).collect(),
            ahead: AtomicUsize::new(0),
        })
    }

    /// Builds it, unless the cache may have all of its results.
    pub fn get_ready(&self, worker: &mut Worker) -> Result<(), BuildError> {
        let may_be_known = self
            .journal
            .as_ref()
            .is_some_and(|journal| !journal.is_empty());
        if may_be_known && self.blueprint.fallback.is_none() {
            Ok(())
        } else {
            self.program(worker).map(drop)
        }
    }

    fn program(&self, worker: &mut Worker) -> Result<&Program, BuildError> {
        self.program
            .get_or_init(|| {
                self.judge
                    .builder
                    .build(&self.blueprint, &mut worker.runner)
            })
            .as_ref()
            .map_err(Clone::clone)
    }

    pub fn language(&self) -> String {
        let built = self.program.get().and_then(|program| program.as_ref().ok());
        built
            .map_or(&self.blueprint.toolchain, |program| &program.toolchain)
            .language
            .id
            .clone()
    }

    /// Runs the next test that nobody has begun, if there is one.
    pub fn run_ahead(&self, worker: &mut Worker) -> bool {
        let order = &self.entry.prepared.order;
        let mut next = std::iter::from_fn(|| order.get(self.ahead.fetch_add(1, Ordering::Relaxed)));
        !self.judge.is_interrupted() && next.any(|&index| self.run_unless_begun(worker, index))
    }

    fn run_unless_begun(&self, worker: &mut Worker, index: usize) -> bool {
        let (is_begun, slot) = &self.tests[index];
        if is_begun.swap(true, Ordering::Relaxed) {
            return false;
        }
        let judged = catch_unwind(AssertUnwindSafe(|| self.recall_or_run(worker, index)));
        let judged =
            judged.unwrap_or_else(|_| Err(anyhow!("the grader has a bug; please report it")));
        slot.get_or_init(|| {
            judged.unwrap_or_else(|error| {
                Judged::fault(&self.entry.prepared.problem.tests[index], &error)
            })
        });
        true
    }

    fn recall_or_run(&self, worker: &mut Worker, index: usize) -> Result<Judged> {
        let (judge, prepared) = (self.judge, self.entry.prepared);
        anyhow::ensure!(!judge.is_interrupted(), "interrupted");
        let case = judge.case(worker, prepared, index)?;
        let journal = self
            .journal
            .as_ref()
            .map(|journal| {
                judge
                    .case_key(prepared, index, &case)
                    .map(|key| (journal, key))
            })
            .transpose()?;
        if let Some(mut known) = journal
            .and_then(|(journal, key)| serde_json::from_str::<Judged>(journal.get(key)?).ok())
        {
            let allowed = self
                .blueprint
                .toolchain
                .language
                .time_allowed(prepared.problem.rules.limits.time);
            // The run that a limit was derived from must stand, however small the package's multiplier.
            let share = if prepared.problem.derived_time.is_some() {
                1.0
            } else {
                NEAR_LIMIT
            };
            if known.result.cpu_ms <= allowed.as_secs_f64() * 1000.0 * share {
                (known.result.name, known.result.hidden, known.result.cached) =
                    (case.test.name.clone(), case.test.hidden, true);
                return Ok(known);
            }
        }
        let program = self
            .program(worker)
            .map_err(|error| anyhow!("{}", error.message()))?;
        let judged = judge.judge_attempt(
            worker,
            Attempt::new(prepared, program, &case, Detail::Brief)?,
            &self.patience,
        )?;
        if let Some((journal, key)) =
            journal.filter(|_| judged.is_reusable && !judge.is_interrupted())
        {
            journal.add(key, &serde_json::to_string(&judged)?);
        }
        Ok(judged)
    }

    pub fn grade(&self, worker: &mut Worker) -> Graded {
        let problem = self.entry.prepared.problem;
        if let Some((first, listener)) = self.entry.first_test {
            self.run_unless_begun(worker, first);
            if !self.judge.is_interrupted() {
                listener.ran_first(self.entry, &self.tests[first].1.wait().result);
            }
        }
        let scorecard = problem::score_tests(
            problem,
            self.judge.options.fail_fast,
            &mut Walk {
                submission: self,
                worker,
                reached: 0,
            },
        );
        self.ahead.store(self.tests.len(), Ordering::Relaxed);
        let mut evidence_kept = [0; 2];
        let results = problem
            .tests
            .iter()
            .zip(&self.tests)
            .zip(&scorecard.outcomes)
            .map(|((test, (_, judged)), mark)| {
                let (Some(judged), Some(mark)) = (judged.get(), mark) else {
                    return TestResult {
                        hidden: test.hidden,
                        ..TestResult::unmeasured(test.name.clone(), Verdict::Skipped, None)
                    };
                };
                let mut result = TestResult {
                    verdict: mark.verdict,
                    ..judged.result.clone()
                };
                let kept = &mut evidence_kept[usize::from(test.hidden)];
                *kept += usize::from(mark.verdict.is_failure());
                result
                    .evidence
                    .take_if(|_| !mark.verdict.is_failure() || *kept > FAILURES_WITH_EVIDENCE);
                result
            });
        let (tests, verdict): (Vec<_>, _) = (results.collect(), scorecard.verdict());
        let fault = tests
            .iter()
            .find(|test| test.verdict == Verdict::Je)
            .and_then(|test| test.message.clone());
        let result = SubmissionResult {
            language: Some(self.language()),
            score: (verdict != Verdict::Je).then_some(scorecard.score),
            tests,
            ..self
                .entry
                .untested(verdict, scorecard.fault.clone().or(fault))
        };
        Graded {
            result,
            scorecard: Some(scorecard),
        }
    }
}

struct Walk<'a, 'b> {
    submission: &'a Submission<'b>,
    worker: &'a mut Worker,
    /// The place in the running order of the furthest test asked for.
    reached: usize,
}

impl problem::TestRunner for Walk<'_, '_> {
    fn test(&mut self, index: usize) -> TestOutcome {
        let submission = self.submission;
        let order = &submission.entry.prepared.order;
        self.reached += order[self.reached..]
            .iter()
            .position(|&test| test == index)
            .unwrap_or(0);
        submission.ahead.fetch_max(self.reached, Ordering::Relaxed);
        submission.run_unless_begun(self.worker, index);
        let (_, slot) = &submission.tests[index];
        while slot.get().is_none() && submission.run_ahead(self.worker) {}
        slot.wait().mark()
    }

    fn grader(&mut self, source: &Source, flags: &[String], input: &str) -> Result<String, String> {
        let judge = self.submission.judge;
        let mut run = || {
            let program = judge.setter_program(self.worker, "grader", source)?;
            let (outcome, printed) =
                judge.run_setter_program(self.worker, &program, flags, &mut input.as_bytes())?;
            match super::crash::failure(&outcome, &program, &super::make::SETTER_LIMITS)? {
                Some((_, cause)) => Err(anyhow!(cause)),
                None => Ok(escape_invalid(&printed.head(4096)?)),
            }
        };
        run().map_err(|error| format!("{error:#}"))
    }
}
