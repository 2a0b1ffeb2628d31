//! The cache keys of a problem's rules and of one test. Both are derived from fingerprints, so a
//! field that is added to `JudgingRules` or `Test` changes them without a change here.

use std::time::Duration;

use anyhow::Result;

use super::case::Case;
use super::context::Judge;
use crate::cache::Key;
use crate::model::Fingerprint;
use crate::problem::Problem;
use crate::sandbox::processor_name;

/// A hash of the problem's rules, with what they mean on this machine. The time limit is left to
/// the caller, since a derived one must not count.
pub fn rules_key(judge: &Judge, problem: &Problem) -> Result<Key> {
    let mut rules = problem.rules.clone();
    rules.limits.time = Duration::ZERO;
    let mut key = Key::builder().value((Fingerprint::of(&rules)?, processor_name()));
    // A build's key covers its toolchain, which a fingerprint does not.
    for program in rules.task.programs() {
        key = key.key(judge.builder.plan(&program.source)?.key);
    }
    Ok(key.finish())
}

/// A hash of a test's settings with this input and answer.
pub fn case_key(case: &Case<'_>) -> Result<Key> {
    let mut test = case.test.clone();
    test.input = Some(case.input.clone());
    test.answer = case.answer.clone();
    // Hiding a test changes only what is shown of its result.
    test.hidden = false;
    Ok(Key::builder().value(Fingerprint::of(&test)?).finish())
}
