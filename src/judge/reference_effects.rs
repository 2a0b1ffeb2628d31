//! Runs the reference to learn the exit status, standard error and files that a test should expect.

use anyhow::{Context, Result, bail};

use super::attempt::{Attempt, ExpectedStatus};
use super::case::Case;
use super::failure::{Failure, has_uncaught_exception};
use super::scheduler::Worker;
use super::setter_run::capture;
use super::test_data::TestData;
use crate::model::Data;
use crate::problem::{Effects, Test};
use crate::sandbox::open_untrusted_in;

/// A copy of `test` in which each effect that it expects is the one that the reference has on
/// `input`. An effect that the test does not expect is not added.
pub fn with_observed_effects(
    data: &TestData<'_>,
    worker: &mut Worker,
    test: &Test,
    input: &Data,
) -> Result<Test> {
    let mut copy = test.clone();
    if !test.effects.is_empty() {
        let effects = observe(data, worker, test, input);
        copy.effects = effects.with_context(|| data.reference_failed_on(test))?;
    }
    Ok(copy)
}

fn observe(data: &TestData<'_>, worker: &mut Worker, test: &Test, input: &Data) -> Result<Effects> {
    // The stored status may be stale, or an empty file.
    let mut without_status = test.clone();
    let has_status = without_status.effects.status.take().is_some();
    let case = Case {
        test: &without_status,
        input: input.clone(),
        answer: None,
    };
    let program = data.reference(worker)?;
    let mut attempt = Attempt::new(data.problem, program, &case)?;
    let stored_status = test.effects.exit_status().ok().flatten();
    if has_status {
        // A shell reports a signal so, and only the setter can say that one is meant.
        let signal = stored_status.filter(|&status| status > 128 && status < 160);
        attempt.status = signal.map_or(ExpectedStatus::Any, ExpectedStatus::Stated);
    }
    let (outcome, _) = data.run_reference(worker, attempt)?;
    let status = outcome.shell_status().unwrap_or_default();
    if has_uncaught_exception(&outcome, program)
        && stored_status.map(i32::from) != Some(status)
        && let Some(crash) = Failure::of(&outcome, program, &attempt.limits)?
    {
        bail!("{crash}; if the test is meant to end so, write {status} in its .status file");
    }
    let mut effects = test.effects.clone();
    if stored_status.map(i32::from) != Some(status) {
        effects.status = has_status.then(|| format!("{status}\n").into_bytes().into());
    }
    if let Some(stderr) = &mut effects.stderr
        && !test.is_written_by_hand(stderr)?
    {
        *stderr = program.without_folder(&outcome.stderr).into();
    }
    for file in &mut effects.files {
        if test.is_written_by_hand(&file.data)? {
            continue;
        }
        let written = open_untrusted_in(worker.runner.folder(), &file.name)?;
        let name = file.name.display();
        let mut written = written.with_context(|| format!("it did not write {name}"))?;
        file.data = capture(&data.judge.scratch, &mut written)?;
    }
    Ok(effects)
}
