//! Adds to each failing result a small input that shows the failure and, for a crash, where it happens.
//!
//! Students read these, so no program is run here on a hidden test, or on an input that equals one.

mod sanitizer;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use crate::build::Program;
use crate::class::Class;
use crate::course::Course;
use crate::judge::{Judge, Progress};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::{Counterexample, Document, Explanation, SubmissionResult, Verdict};
use crate::stress::{Bench, Deadline, Failure, Hunt, Sample};
use crate::text::shorten;

const SEARCH_TIME: Duration = Duration::from_secs(3);
const SHRINK_TIME: Duration = Duration::from_secs(10);
const MAX_GENERATED: usize = 1000;
/// Far from the seeds that setters choose: with a hidden test's seed, a generator may print the start of that test.
const FIRST_SEED: u64 = 730_201_001;
/// A larger input explains nothing, and is left out.
const MAX_BYTES: usize = 4096;

struct Subject<'a> {
    result: &'a mut SubmissionResult,
    source: &'a Source,
    smallest: Option<Failure>,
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
        let is_explicable = |result: &&mut SubmissionResult| {
            result.problem == problem.name
                && result.verdict != Verdict::Je
                && result.deciding_test().is_some()
        };
        let subjects = document
            .results
            .iter_mut()
            .filter(is_explicable)
            .filter_map(|result| {
                let source = &class
                    .students
                    .get(&result.student)?
                    .submissions
                    .get(&problem.name)?
                    .source;
                Some(Subject {
                    result,
                    source,
                    smallest: None,
                })
            });
        let mut subjects: Vec<_> = subjects.collect();
        if subjects.is_empty() {
            continue;
        }
        progress.begin(&format!("explaining {}", problem.name), subjects.len());
        let name = &problem.name;
        // The cause may quote a hidden test, and students can often read warnings.
        if !explain_all(judge, problem, &mut subjects, progress).unwrap_or(false)
            && !judge.is_interrupted()
        {
            let advice = format!("`grader verify -p {name}` or `grader stress` shows why");
            document.warnings.push(format!(
                "some failures on {name} are not explained, by a fault of the problem; {advice}"
            ));
        }
        if problem.authoring.validators.is_empty()
            || problem.reference.is_none() && problem.rules.task.interactor().is_none()
        {
            document.warnings.push(format!(
                "{name} needs a validator and a reference for --explain to shrink inputs"
            ));
        }
    }
}

/// Returns whether every search ended well.
fn explain_all(
    judge: &Judge,
    problem: &Problem,
    subjects: &mut [Subject<'_>],
    progress: &dyn Progress,
) -> Result<bool> {
    let mut bench = Bench::new(judge, problem, FIRST_SEED);
    bench.guard_hidden_tests()?;
    let mut is_whole = bench.build_programs().is_ok();
    let mut known = HashMap::new();
    for subject in &mut *subjects {
        let blueprint = judge.plan_solution(problem, subject.source);
        if let Ok(program) =
            judge.with_worker(|worker| judge.builder.build(&blueprint?, &mut worker.runner))?
        {
            let found = known
                .entry(program.key)
                .or_insert_with(|| smallest_failure(&bench, &program, subject.result));
            is_whole &= found.is_ok();
            subject.smallest = found.as_ref().ok().cloned().flatten();
        }
        anyhow::ensure!(!judge.is_interrupted());
        progress.step();
    }
    let faults = judge.map(subjects, |worker, subject| {
        let stored = open_failures(problem, subject.result, Some(Verdict::Re));
        let stored = stored
            .first()
            .and_then(|&index| bench.stored(worker, index).ok());
        let has_crashed = subject
            .result
            .tests
            .iter()
            .any(|test| test.verdict == Verdict::Re);
        let small = subject
            .smallest
            .iter()
            .filter(|failure| has_crashed || failure.verdict == Verdict::Re);
        let samples: Vec<&Sample> = small
            .map(|failure| &failure.sample)
            .chain(&stored)
            .collect();
        sanitizer::fault(&bench, worker, subject.source, &samples)
    })?;
    for (subject, sanitizer) in subjects.iter_mut().zip(faults) {
        let small = subject
            .smallest
            .as_ref()
            .filter(|failure| failure.sample.size() <= MAX_BYTES as u64);
        let smallest_input = small
            .map(|failure| bench.counterexample(failure))
            .transpose()?
            .map(shortened);
        let explanation = Explanation {
            smallest_input,
            sanitizer,
        };
        subject.result.explanation = (explanation != Explanation::default()).then_some(explanation);
    }
    Ok(is_whole)
}

fn smallest_failure(
    bench: &Bench<'_>,
    program: &Program,
    result: &SubmissionResult,
) -> Result<Option<Failure>> {
    let (hunt, deadline) = (Hunt::new(bench, program, &()), Deadline::after(SEARCH_TIME));
    let mut tests = open_failures(bench.problem(), result, Some(result.verdict));
    if tests.is_empty() {
        tests = open_failures(bench.problem(), result, None);
    }
    let found = match hunt.among_tests(&tests, deadline)? {
        None => hunt.among_generated(0..MAX_GENERATED, deadline)?,
        failed => failed,
    };
    let Some(found) = found else { return Ok(None) };
    Ok(Some(
        hunt.reduce(hunt.pick_smaller(found, deadline)?, SHRINK_TIME)?
            .0,
    ))
}

/// The tests that are not hidden and got this verdict, or any failing one.
fn open_failures(
    problem: &Problem,
    result: &SubmissionResult,
    verdict: Option<Verdict>,
) -> Vec<usize> {
    let failed = result
        .tests
        .iter()
        .filter(|test| test.verdict.is_failure() && verdict.is_none_or(|it| it == test.verdict));
    let index_of = |name| {
        problem
            .tests
            .iter()
            .position(|test| test.name == name && !test.hidden)
    };
    failed
        .filter_map(|test| index_of(test.name.clone()))
        .collect()
}

fn shortened(example: Counterexample) -> Counterexample {
    let [expected, actual] =
        [&example.expected, &example.actual].map(|text| shorten(text, MAX_BYTES));
    Counterexample {
        expected,
        actual,
        ..example
    }
}
