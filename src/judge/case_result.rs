//! Runs one program on one test, with retries, and decides its result from how it ended and how
//! the evaluator judged its output.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Detail};
use super::context::Judge;
use super::evaluator::{self, Assessment, Evaluator};
use super::evidence::evidence;
use super::failure::Failure;
use super::likely_cause;
use super::retry::{RetryPolicy, is_near_a_limit};
use super::scheduler::Worker;
use super::unit::program_for;
use crate::build::{BuildError, SelfTest};
use crate::check;
use crate::check::protocol::CheckerResult;
use crate::model::milliseconds;
use crate::problem::{Credit, Test};
use crate::results::{Evidence, TestResult, Verdict};
use crate::sandbox::{RunOutcome, Shortage, find_shortage};
use crate::syntax::called_programs;
use crate::text::{MAX_TEXT_CHARS, shorten, without_middle};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// Partial credit is still `AC` here. Scoring turns it into `PARTIAL`.
    pub result: TestResult,
    pub credit: Credit,
}

/// A result, with what is known of the run only while it is fresh.
pub struct CaseRun {
    pub result: TestResult,
    pub credit: Credit,
    /// Absent if the program ended normally, or an interactor rejected it first.
    pub failure: Option<Failure>,
    /// The start of the program's output.
    pub output_head: Vec<u8>,
    /// A framework has reported that the test did not run.
    pub was_skipped: bool,
    /// False if another run might give a different result.
    pub is_cacheable: bool,
}

impl CaseResult {
    pub fn judge_error(test: &Test, error: &anyhow::Error) -> Self {
        let message = shorten(&format!("{error:#}"), MAX_TEXT_CHARS);
        let mut result = TestResult::unmeasured(test.name.clone(), Verdict::Je, Some(message));
        result.hidden = test.hidden;
        Self {
            result,
            credit: Credit::Share(0.0),
        }
    }
}

/// A plain start decides where a quick one has failed, or has come too near a limit for its estimates.
pub fn evaluate_or_start_plainly(
    evaluator: &dyn Evaluator,
    worker: &mut Worker,
    attempt: Attempt<'_>,
) -> Result<(RunOutcome, Assessment)> {
    let evaluated = evaluator.evaluate(worker, attempt);
    let needs_plain_start = match &evaluated {
        Ok((outcome, _)) => outcome.needs_plain_start,
        Err(_) => attempt.program.may_be_forked(),
    };
    if !needs_plain_start {
        return evaluated;
    }
    let program = &attempt.program.without_quick_start();
    evaluator.evaluate(worker, Attempt { program, ..attempt })
}

/// An error is a fault of the problem, the machine or the grader, and must become `JE`.
pub fn run_attempt(
    judge: &Judge,
    worker: &mut Worker,
    attempt: Attempt<'_>,
    retries: &RetryPolicy,
) -> Result<CaseRun> {
    let Attempt { problem, case, .. } = attempt;
    let program = match program_for(judge, worker, problem, attempt.program, case.test) {
        Err(BuildError::Rejected(errors)) => return Ok(not_built(case.test, &errors)),
        built => built?,
    };
    let attempt = Attempt {
        program: &program,
        ..attempt
    };
    let evaluator = evaluator::for_test(judge, worker, problem, case.test)?;
    let mut evaluate = || evaluate_or_start_plainly(&*evaluator, worker, attempt);
    let (mut outcome, mut assessment) =
        retries.run_with_retries(&judge.scheduler, &attempt.limits, &mut evaluate)?;
    if shortage(judge, attempt, &outcome, &assessment).is_some() {
        // Another worker's run may have taken what this one lacked.
        (outcome, assessment) = judge.scheduler.sandbox.run_exclusive(evaluate)?;
        if let Some(shortage) = shortage(judge, attempt, &outcome, &assessment) {
            bail!(shortage);
        }
    }
    // Only a multi-pass task takes up a request for another pass.
    ensure!(
        assessment.next_input.is_none(),
        "the checker asked for more than the problem's 1 passes"
    );
    let failure = find_failure(attempt, &outcome, &assessment)?;
    if let Some(failure) = &failure {
        assessment.result = CheckerResult::rejected(Some(describe(failure, attempt)));
        assessment.result.verdict = failure.verdict();
        assessment.difference = None;
        assessment.accepted_by.clear();
    }
    let verdict = assessment.result.verdict;
    if verdict != Verdict::Ac {
        ensure_programs_exist(attempt)?;
    }
    let has_crashed = matches!(
        failure,
        Some(Failure::OutOfMemory(_) | Failure::WrongStatus(..))
    );
    if verdict == Verdict::Re || has_crashed {
        // A broken runtime fails right programs too.
        let toolchain = &attempt.program.toolchain;
        let works = judge
            .builder
            .self_test(toolchain, SelfTest::Runtime, &mut worker.runner);
        works.map_err(anyhow::Error::msg)?;
    }

    let test = attempt.case.test;
    let mut result = TestResult {
        cpu_ms: milliseconds(outcome.cpu),
        wall_ms: milliseconds(outcome.wall),
        memory_kib: outcome.memory / 1024,
        hidden: test.hidden,
        unchecked: test.is_unchecked,
        student_message: assessment.result.student_message.take().map(Into::into),
        accepted_by: std::mem::take(&mut assessment.accepted_by),
        difference: assessment.difference.take().map(Box::new),
        ..TestResult::unmeasured(test.name.clone(), verdict, assessment.result.message.take())
    };
    if verdict == Verdict::Wa && test.unit.is_none() {
        result.output_digest = Some(check::output_digest(&assessment.output_head));
    }
    if test.is_unchecked && verdict == Verdict::Ac {
        result.message = Some("it has no expected output, so the output is not checked".into());
    }
    if attempt.detail == Detail::Full || !assessment.result.has_full_credit() || test.is_unchecked {
        result.evidence = Some(Box::new(evidence(attempt, &outcome, &mut assessment)?));
    }
    Ok(CaseRun {
        result,
        credit: assessment.result.credit,
        failure,
        output_head: assessment.output_head,
        was_skipped: assessment.was_skipped,
        is_cacheable: !is_near_a_limit(&outcome, &attempt.limits),
    })
}

/// The result of a unit test whose file does not build with the solution.
fn not_built(test: &Test, errors: &str) -> CaseRun {
    let message = format!(
        "its file does not build with this code: {}",
        first_error(errors)
    );
    let mut result = TestResult::unmeasured(test.name.clone(), Verdict::Ce, Some(message));
    result.hidden = test.hidden;
    result.evidence = Some(Box::new(Evidence {
        log: Some(without_middle(errors)),
        unit_test: true,
        ..Evidence::default()
    }));
    CaseRun {
        result,
        credit: Credit::Share(0.0),
        failure: None,
        output_head: Vec::new(),
        was_skipped: false,
        // The builder keeps the errors that would be the same again.
        is_cacheable: false,
    }
}

/// The first line of a compiler's messages that names an error, with the symbol that javac puts below.
fn first_error(errors: &str) -> String {
    let is_error = |line: &&str| ["undefined", "error"].iter().any(|own| line.contains(own));
    let first = errors
        .lines()
        .find(is_error)
        .or(errors.lines().next())
        .unwrap_or_default();
    let symbol = errors
        .lines()
        .find_map(|line| line.trim().strip_prefix("symbol:"));
    let symbol = symbol
        .filter(|_| first.contains("cannot find symbol"))
        .unwrap_or_default();
    shorten(format!("{first} {}", symbol.trim()).trim(), 300)
}

/// Fails if the teacher's command for this run calls a program that is not installed.
pub(super) fn ensure_programs_exist(attempt: Attempt<'_>) -> Result<()> {
    let Attempt { program, case, .. } = attempt;
    let run = program.project.iter().flat_map(|project| &project.run);
    for command in case.test.command.iter().chain(run) {
        let mut called = called_programs(command);
        called.retain(|name| name != "program");
        if let Some(lack) = program.toolchain.lack_of(&called) {
            bail!(
                "{lack}, or correct the command: {command}; a program that the build makes needs `./` before its name"
            );
        }
    }
    Ok(())
}

/// The message of a failure, with its likely cause if that is known.
fn describe(failure: &Failure, attempt: Attempt<'_>) -> String {
    if let Failure::ExitStatus(_, None) | Failure::WrongStatus(_, None) = failure
        && let Some(cause) = likely_cause::of_exit_status(attempt.program)
    {
        return format!("{failure}; {cause}");
    }
    failure.to_string()
}

fn find_failure(
    attempt: Attempt<'_>,
    outcome: &RunOutcome,
    assessment: &Assessment,
) -> Result<Option<Failure>> {
    let program = attempt.program;
    if !assessment.overrides_exit_reason
        && let Some(failure) = attempt.failure(outcome)?
    {
        return Ok(Some(failure));
    }
    // A JVM thread that runs out of memory ends alone, and the process goes on to exit with 0.
    if assessment.result.verdict == Verdict::Wa && program.toolchain.language.has_main_class() {
        return Ok(Failure::out_of_memory(outcome, program));
    }
    Ok(None)
}

/// What the machine lacked during a run that did not earn full credit, if anything.
fn shortage(
    judge: &Judge,
    attempt: Attempt<'_>,
    outcome: &RunOutcome,
    assessment: &Assessment,
) -> Option<Shortage> {
    if attempt.ended_well(outcome) && assessment.result.has_full_credit() {
        return None;
    }
    let was_refused_memory = Failure::out_of_memory(outcome, attempt.program).is_some();
    find_shortage(&judge.scratch, outcome, &attempt.limits, was_refused_memory)
}
