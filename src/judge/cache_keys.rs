//! The cache keys of a problem's rules, of a test and of a generator's run. They are derived from
//! fingerprints, so a field that is added to those types is covered without a change here.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::case::Case;
use super::context::Judge;
use crate::build::Program;
use crate::cache::Key;
use crate::model::{Comparison, Data, Fingerprint, Source};
use crate::problem::{GeneratorCall, Problem, Test};
use crate::sandbox::processor_name;

/// A hash of the problem's rules, with what they mean on this machine. The time limit is left to
/// the caller, since a derived one must not count.
pub fn rules_key(judge: &Judge, problem: &Problem) -> Result<Key> {
    let mut rules = problem.rules.clone();
    rules.limits.time = Duration::ZERO;
    let mut key = Key::builder().value((Fingerprint::of(&rules)?, processor_name()));
    if let Some(unit_tests) = &problem.unit_tests {
        key = key
            .value(Fingerprint::of(unit_tests)?)
            .key(unit_tests.library.framework.installation_key());
    }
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

/// A hash of what the reference is given when it answers `input` with the settings of `test`.
pub fn reference_input_key(test: &Test, input: &Data) -> Result<Key> {
    let mut test = test.clone();
    // Neither renaming a test nor comparing its output differently changes its answer.
    test.name = Arc::default();
    test.comparison = Comparison::default();
    case_key(&Case {
        test: &test,
        input: input.clone(),
        answer: None,
    })
}

/// A hash of everything that decides what a generator prints. `program` is the built generator.
pub fn generator_key(program: &Program, call: &GeneratorCall) -> Result<Key> {
    let mut call = call.clone();
    // The program's key covers the source, which is slow to hash again for every test.
    call.source = Arc::new(Source::new("", Vec::new()));
    let call = Fingerprint::of(&call)?;
    Ok(Key::builder().key(program.key).value(call).finish())
}
