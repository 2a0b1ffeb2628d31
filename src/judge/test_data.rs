//! Supplies the inputs and answers of a problem's tests. What is not stored is made on first use,
//! by the generator or the reference, and then shared by all submissions.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::attempt::Attempt;
use super::cache_keys::{case_key, reference_input_key, rules_key};
use super::case::Case;
use super::case_result::ensure_programs_exist;
use super::context::{Judge, LazyProgram, build_once};
use super::evaluator;
use super::failure::Failure;
use super::generator::{Caching, generate_files};
use super::retry::RetryPolicy;
use super::scheduler::Worker;
use super::setter_run::{SETTER_LIMITS, cached_output};
use crate::build::Program;
use crate::cache::Key;
use crate::model::{Data, Source};
use crate::problem::{ANSWER_FILE, AnswerSource, INPUT_FILE, Problem, Test};
use crate::sandbox::{RunOutcome, find_shortage};

/// The reference of another tool's package gets this many times the time limit. That limit was set
/// on another machine, and a slower one must still get the answers.
const FOREIGN_TIME_FACTOR: u32 = 5;

/// A value that is computed once, or the message of the error that computing it gave.
type Lazy<T> = OnceLock<Result<T, String>>;

pub struct TestData<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    /// The indexes of the tests, in the order in which scoring first asks for them.
    pub(super) order: Vec<usize>,
    tests: Vec<LazyTest>,
    reference: LazyProgram,
    rules_key: Lazy<Key>,
}

#[derive(Default)]
struct LazyTest {
    input: Lazy<Data>,
    answer: Lazy<Option<Data>>,
    /// When the reference supplied the answer. It is unset for any other answer.
    answered_at: OnceLock<SystemTime>,
    answer_check: Lazy<()>,
    key: Lazy<Key>,
}

impl<'a> TestData<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        let mut order = problem.scoring.tests();
        let mut seen = HashSet::new();
        order.retain(|&index| seen.insert(index));
        Self {
            judge,
            problem,
            order,
            tests: problem.tests.iter().map(|_| LazyTest::default()).collect(),
            reference: OnceLock::new(),
            rules_key: OnceLock::new(),
        }
    }

    /// The input of the test with this index.
    pub fn input(&self, worker: &mut Worker, index: usize) -> Result<Data> {
        let (test, lazy) = (&self.problem.tests[index], &self.tests[index]);
        get_or_compute(&lazy.input, || match (&test.input, &test.generator) {
            (Some(input), _) => Ok(input.clone()),
            (None, Some(call)) => {
                let mut files = generate_files(self.judge, worker, call, Caching::Allowed)?;
                if let Some(settings) = files.get("yaml") {
                    let text = String::from_utf8_lossy(&settings.read()?).into_owned();
                    ensure!(
                        !text.lines().any(|line| line.starts_with("args")
                            || line.starts_with("output_validator_args")),
                        "the generator of test {} writes its arguments; run `grader regen` first",
                        test.name
                    );
                }
                if let (Some(answer), None) = (files.remove(ANSWER_FILE), &test.answer) {
                    lazy.answer.get_or_init(|| Ok(Some(answer)));
                }
                files
                    .remove(INPUT_FILE)
                    .context("the generator made no input")
            }
            (None, None) => bail!("test {} has no input", test.name),
        })
    }

    /// The test with this index, with its input and its answer.
    pub fn case(&self, worker: &mut Worker, index: usize) -> Result<Case<'a>> {
        let test = &self.problem.tests[index];
        let input = self.input(worker, index)?;
        let answer = get_or_compute(&self.tests[index].answer, || {
            self.answer(worker, index, &input)
        })?;
        Ok(Case {
            test,
            input,
            answer,
        })
    }

    fn answer(&self, worker: &mut Worker, index: usize, input: &Data) -> Result<Option<Data>> {
        let test = &self.problem.tests[index];
        let task = &self.problem.rules.task;
        if test.answer.is_some() || test.unit.is_some() {
            return Ok(test.answer.clone());
        }
        if let AnswerSource::Empty = test.answer_source {
            return Ok(Some(Vec::new().into()));
        }
        if self.solver_source(test).is_some() && task.needs_answers() {
            let answer = self.solve(worker, test, input, Caching::Allowed)?;
            self.tests[index].answered_at.get_or_init(SystemTime::now);
            return Ok(Some(answer));
        }
        if task.is_interactive() || test.has_expectation() {
            return Ok(None);
        }
        let name = match test.input.as_ref().and_then(Data::path) {
            Some(path) => path.display().to_string(),
            None => test.name.to_string(),
        };
        bail!(
            "{name} has no expected output; add its .out file, or a reference solver to the problem"
        )
    }

    /// If the reference supplied this test's answer, calls `check` with the time at which it did.
    /// Later calls give the same result.
    pub(super) fn check_answer_once(
        &self,
        index: usize,
        check: impl FnOnce(SystemTime) -> Result<()>,
    ) -> Result<()> {
        let test = &self.tests[index];
        match test.answered_at.get() {
            Some(&time) => get_or_compute(&test.answer_check, || check(time)),
            None => Ok(()),
        }
    }

    /// The reference, which is built on first use.
    pub fn reference(&self, worker: &mut Worker) -> Result<&Program> {
        let source = self.reference_source()?;
        let build = || self.judge.build_solution(worker, self.problem, source);
        build_once(&self.reference, "reference", source, build)
    }

    /// The solution that supplies the test's answer, if any does.
    pub fn solver_source<'t>(&'t self, test: &'t Test) -> Option<&'t Source> {
        match &test.answer_source {
            AnswerSource::Reference => self.problem.reference.as_ref(),
            AnswerSource::Solution(source) => Some(source),
            AnswerSource::Empty | AnswerSource::Nothing => None,
        }
    }

    /// The solution that the test names for its answer, or else the reference.
    pub fn solver(&self, worker: &mut Worker, test: &Test) -> Result<Cow<'_, Program>> {
        let AnswerSource::Solution(source) = &test.answer_source else {
            return self.reference(worker).map(Cow::Borrowed);
        };
        let build = || self.judge.build_solution(worker, self.problem, source);
        let program = build_once(&self.judge.slot_for(source), "solution", source, build).cloned();
        program.map(Cow::Owned)
    }

    fn reference_source(&self) -> Result<&'a Source> {
        let Problem {
            name, reference, ..
        } = self.problem;
        reference
            .as_ref()
            .with_context(|| format!("{name} has no reference solver"))
    }

    /// The reference's answer to `input`, with the arguments and files of `test`.
    pub fn solve(
        &self,
        worker: &mut Worker,
        test: &Test,
        input: &Data,
        caching: Caching,
    ) -> Result<Data> {
        let program = &*self.solver(worker, test)?;
        let case = Case {
            test,
            input: input.clone(),
            answer: None,
        };
        let mut key = None;
        if caching == Caching::Allowed {
            let parts = (
                program.key,
                self.rules_key()?,
                reference_input_key(test, input)?,
            );
            key = Some(
                Key::builder()
                    .value(parts)
                    .value(self.problem.rules.limits)
                    .finish(),
            );
        }
        cached_output(self.judge, key, || {
            let attempt = Attempt::new(self.problem, program, &case)?;
            Ok(self.run_reference(worker, attempt)?.1)
        })
        .with_context(|| self.reference_failed_on(test))
    }

    pub(super) fn reference_failed_on(&self, test: &Test) -> String {
        let label = self.solver_source(test).map_or("", |own| &own.label);
        format!("the reference {label} failed on test {}", test.name)
    }

    /// Returns how the run ended and its answer, or an error unless it ended well.
    pub(super) fn run_reference(
        &self,
        worker: &mut Worker,
        mut attempt: Attempt<'_>,
    ) -> Result<(RunOutcome, Data)> {
        let Judge {
            scheduler, scratch, ..
        } = self.judge;
        // Submissions may print twice the answer, so the output limit does not bound the answer.
        attempt.limits.output = attempt.limits.output.max(SETTER_LIMITS.output);
        if self.problem.is_foreign() {
            attempt.limits.time *= FOREIGN_TIME_FACTOR;
        }
        if self.problem.derived_time.is_some() {
            attempt.limits.time = attempt.limits.time.max(SETTER_LIMITS.time);
        }
        let evaluator = evaluator::for_answers(self.judge, worker, self.problem)?;
        let run = || evaluator.record_answer(worker, attempt, scratch);
        let (outcome, answer) =
            RetryPolicy::default().run_with_retries(scheduler, &attempt.limits, run)?;
        let failure = attempt.failure(&outcome)?;
        if failure.is_some() {
            ensure_programs_exist(attempt)?;
        }
        match failure {
            Some(failure) => match find_shortage(scratch, &outcome, &attempt.limits, false) {
                Some(shortage) => bail!("{failure}; {shortage}"),
                None => match (&failure, self.problem.status_advice(attempt.case.test)) {
                    (Failure::ExitStatus(..), Some(advice)) => {
                        bail!("{}, {failure}; {advice}", failure.verdict())
                    }
                    _ => bail!("{}, {failure}", failure.verdict()),
                },
            },
            None => Ok((outcome, answer)),
        }
    }

    pub(super) fn rules_key(&self) -> Result<Key> {
        get_or_compute(&self.rules_key, || rules_key(self.judge, self.problem))
    }

    /// The key of `case`, which [`Self::case`] gave for this index.
    pub(super) fn case_key(&self, index: usize, case: &Case<'_>) -> Result<Key> {
        get_or_compute(&self.tests[index].key, || case_key(case))
    }
}

fn get_or_compute<T: Clone>(slot: &Lazy<T>, compute: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = slot.get_or_init(|| compute().map_err(|error| format!("{error:#}")));
    result.clone().map_err(|message| anyhow!(message))
}
