//! `grader run --explain`: adds to each failing result a small input that shows the failure and,
//! for a crash, the line at which it happens.
//!
//! Students read these, so no program is run here on a hidden test, or on an input that equals one.

mod sanitizer;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use crate::build::Program;
use crate::class::Class;
use crate::course::Course;
use crate::grade::Candidates;
use crate::judge::{Judge, NoProgress, Progress, Worker};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::{Document, Explanation, SubmissionResult, Verdict};
use crate::stress::{Deadline, FailingRun, Inputs, Search, reduce};
use crate::text::shorten;

/// The time spent on each distinct program, to find a failing input and then to shrink it.
const SEARCH_TIME: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(10);
const MAX_GENERATED_INPUTS: usize = 1000;
/// Far from the seeds that setters choose: given a hidden test's seed, a generator may print the
/// start of that test.
const FIRST_SEED: u64 = 730_201_001;
/// A larger input explains nothing and is left out, and outputs are cut to this length.
const MAX_SHOWN_BYTES: usize = 4096;

struct FailedSubmission<'a> {
    result: &'a mut SubmissionResult,
    source: &'a Source,
    smallest: Option<FailingRun>,
}

/// Changes nothing of a result but its `explanation`. What goes wrong here is only a warning.
pub fn explain(
    course: &Course,
    judge: &Judge,
    class: &Class,
    document: &mut Document,
    progress: &dyn Progress,
) {
    for problem in &course.catalog.problems {
        let name = &problem.name;
        let mut failed = Vec::new();
        for result in &mut document.results {
            if result.problem == *name
                && result.verdict != Verdict::Je
                && result.deciding_test().is_some_and(|test| !test.check)
                && let Some(student) = class.students.get(&result.student)
                && let Some(submission) = student.submissions.get(name)
            {
                let submission = submission.attempt_with(result.path.as_ref());
                let candidates = Candidates::new(&submission.source, &submission.alternatives);
                failed.push(FailedSubmission {
                    source: candidates.graded(result),
                    result,
                    smallest: None,
                });
            }
        }
        if failed.is_empty() {
            continue;
        }
        progress.begin(&format!("explaining {name}"), failed.len());
        let mut inputs = Inputs::new(judge, problem, FIRST_SEED);
        // The error is not shown: it may quote a hidden test, and students can often read warnings.
        let is_complete = explain_all(&mut inputs, &mut failed, progress).unwrap_or(false);
        if !is_complete && !judge.scheduler.is_interrupted() {
            document.warnings.push(format!(
                "some failures on {name} are not explained, by a fault of the problem; \
                 `grader verify -p {name}` or `grader stress` shows why"
            ));
        }
        let can_judge = problem.reference.is_some() || problem.rules.task.is_interactive();
        if problem.authoring.validators.is_empty() || !can_judge {
            let warning =
                format!("{name} needs a validator and a reference for --explain to shrink inputs");
            document.warnings.push(warning);
        }
    }
}

/// Returns false if an error ended any of the searches.
fn explain_all(
    inputs: &mut Inputs<'_>,
    failed: &mut [FailedSubmission<'_>],
    progress: &dyn Progress,
) -> Result<bool> {
    inputs.exclude_hidden_tests()?;
    let (judge, problem) = (inputs.data.judge, inputs.data.problem);
    let mut is_complete = inputs.build_programs().is_ok();
    let mut found_by_program = HashMap::new();
    for submission in &mut *failed {
        let build = |worker: &mut _| judge.build_solution(worker, problem, submission.source);
        if let Ok(program) = judge.scheduler.with_worker(build)? {
            let search = || smallest_failure(inputs, &program, submission.result);
            match found_by_program.entry(program.key).or_insert_with(search) {
                Ok(found) => submission.smallest = found.clone(),
                Err(_) => is_complete = false,
            }
        }
        judge.scheduler.ensure_not_interrupted()?;
        progress.step();
    }
    let locate = |worker: &mut _, submission: &FailedSubmission<'_>| {
        locate_crash(inputs, worker, submission)
    };
    let crashes = judge.scheduler.map(failed, locate)?;
    for (submission, sanitizer) in failed.iter_mut().zip(crashes) {
        let mut explanation = Explanation {
            smallest_input: None,
            sanitizer,
        };
        if let Some(run) = &submission.smallest
            && run.sample.size() <= MAX_SHOWN_BYTES as u64
        {
            let mut example = run.counterexample(problem)?;
            example.expected = shorten(&example.expected, MAX_SHOWN_BYTES);
            example.actual = shorten(&example.actual, MAX_SHOWN_BYTES);
            explanation.smallest_input = Some(example);
        }
        if explanation != Explanation::default() {
            submission.result.explanation = Some(explanation);
        }
    }
    Ok(is_complete)
}

fn smallest_failure(
    inputs: &Inputs<'_>,
    program: &Program,
    result: &SubmissionResult,
) -> Result<Option<FailingRun>> {
    let problem = inputs.data.problem;
    let (search, deadline) = (
        Search::new(inputs, program, &NoProgress),
        Deadline::after(SEARCH_TIME),
    );
    let mut tests = visible_tests(problem, result, |verdict| verdict == result.verdict);
    if tests.is_empty() {
        tests = visible_tests(problem, result, Verdict::is_failure);
    }
    let mut found = search.among_tests(&tests, deadline)?;
    if found.is_none() {
        found = search.among_generated(0..MAX_GENERATED_INPUTS, deadline)?;
    }
    let Some(found) = found else { return Ok(None) };
    let found = search.find_smaller(found, deadline)?;
    let (smallest, _) = reduce(inputs, program, found, SHRINK_TIME, &NoProgress)?;
    Ok(Some(smallest))
}

/// Asks the sanitizers about the smallest input, and then about the first visible test with `RE`.
fn locate_crash(
    inputs: &Inputs<'_>,
    worker: &mut Worker,
    submission: &FailedSubmission<'_>,
) -> Option<String> {
    let result = &*submission.result;
    let has_crashed = result.tests.iter().any(|test| test.verdict == Verdict::Re);
    let mut samples = Vec::new();
    if let Some(run) = &submission.smallest
        && (has_crashed || run.verdict == Verdict::Re)
    {
        samples.push(run.sample.clone());
    }
    let crashes = visible_tests(inputs.data.problem, result, |verdict| {
        verdict == Verdict::Re
    });
    if let Some(&index) = crashes.first() {
        samples.extend(inputs.stored(worker, index).ok());
    }
    sanitizer::diagnose(&inputs.data, worker, submission.source, &samples)
}

/// The indexes of the tests that are not hidden, and whose verdict in `result` is wanted.
fn visible_tests(
    problem: &Problem,
    result: &SubmissionResult,
    is_wanted: impl Fn(Verdict) -> bool,
) -> Vec<usize> {
    let tests = problem.tests.iter().zip(&result.tests).enumerate();
    let tests = tests.filter(|(_, (test, result))| !test.hidden && is_wanted(result.verdict));
    tests.map(|(index, _)| index).collect()
}
