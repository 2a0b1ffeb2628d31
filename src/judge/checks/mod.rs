//! Runs a problem's checks on a submission whose tests are done. Each kind of check has a file here.

mod command;
mod memory;
mod memory_report;
mod names;
mod own_code;
mod subject;
mod warnings;

use anyhow::Result;

pub use subject::Subject;

use super::result_cache::ResultCache;
use super::scheduler::Worker;
use crate::cache::Key;
use crate::model::Fingerprint;
use crate::problem::{Check, CheckRule};
use crate::results::{Evidence, TestResult, Verdict};
use crate::text::{MAX_TEXT_CHARS, shorten, without_middle};
use subject::Violation;

/// The result of each check, in the problem's order.
pub fn run_checks(
    subject: &Subject<'_>,
    worker: &mut Worker,
    cache: Option<&ResultCache<'_>>,
) -> Vec<TestResult> {
    let fail_fast = subject.data.judge.options.fail_fast;
    let mut has_failed = subject.tests.iter().any(|test| test.verdict.is_failure());
    let mut results = Vec::new();
    for check in &subject.data.problem.checks {
        // Skipping a required check could only raise the score.
        if fail_fast && has_failed && !check.required {
            results.push(check.result(Verdict::Skipped, None));
            continue;
        }
        let mut result = cached_result(check, subject, worker, cache).unwrap_or_else(|error| {
            let message = shorten(&format!("{error:#}"), MAX_TEXT_CHARS);
            check.result(Verdict::Je, Some(message))
        });
        result.set_hint(&check.hint);
        has_failed |= result.verdict.is_failure();
        results.push(result);
    }
    results
}

fn cached_result(
    check: &Check,
    subject: &Subject<'_>,
    worker: &mut Worker,
    cache: Option<&ResultCache<'_>>,
) -> Result<TestResult> {
    subject.data.judge.scheduler.ensure_not_interrupted()?;
    let Some(cache) = cache else {
        return fresh_result(check, subject, worker);
    };
    let problem = subject.data.problem;
    let parts = (check, &subject.source.documents, &problem.includes);
    let mut key = Key::builder().value(Fingerprint::of(&parts)?);
    if matches!(check.rule, CheckRule::Memory) {
        for index in subject.passed_tests() {
            key = key.key(
                subject
                    .data
                    .case_key(index, &subject.data.case(worker, index)?)?,
            );
        }
    }
    cache.check(key.finish(), || fresh_result(check, subject, worker))
}

fn fresh_result(check: &Check, subject: &Subject<'_>, worker: &mut Worker) -> Result<TestResult> {
    let violation = match &check.rule {
        CheckRule::Memory => memory::find_error(subject, worker)?,
        CheckRule::Warnings => warnings::find_warning(subject, worker)?,
        CheckRule::Forbid(names) => names::find_forbidden(names, subject, worker)?,
        CheckRule::Require(names) => names::find_missing(names, subject, worker)?,
        CheckRule::Command(line) => command::find_failure(line, subject, worker)?,
    };
    let Some(Violation { mut message, log }) = violation else {
        return Ok(check.result(Verdict::Ac, None));
    };
    message = subject.plan.name_cells(&message);
    if check.required {
        message += "; this check is required, so the score is 0";
    }
    let mut result = check.result(Verdict::Wa, Some(message));
    let command = match &check.rule {
        CheckRule::Command(line) => Some(line.clone()),
        _ => None,
    };
    result.evidence = Some(Box::new(Evidence {
        command,
        log: (!log.is_empty()).then(|| without_middle(&log)),
        ..Evidence::default()
    }));
    Ok(result)
}
