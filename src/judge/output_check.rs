//! Judges an output that is already on hand, such as a stored answer, without running a solution.

use anyhow::{Context, Result};

use super::case::{Case, open_answer};
use super::checker::{Checker, run_checkers};
use super::checker_folder;
use super::scheduler::Worker;
use super::test_data::TestData;
use crate::check::compare;
use crate::check::protocol::{CheckerResult, OUTPUT, Role};
use crate::model::Data;

/// Builds the problem's checkers and its interactor. Fails if one does not build.
pub fn build_checkers(data: &TestData<'_>, worker: &mut Worker) -> Result<()> {
    let TestData { judge, problem, .. } = data;
    Checker::build_all(judge, worker, problem)?;
    if let Some(interactor) = problem.rules.task.interactor() {
        Checker::build(judge, worker, problem, Role::Interactor, interactor)?;
    }
    Ok(())
}

/// Uses the problem's checkers or, if it has none, the built-in comparison.
pub fn check_output(
    data: &TestData<'_>,
    worker: &mut Worker,
    case: &Case<'_>,
    output: &Data,
) -> Result<CheckerResult> {
    let checkers = Checker::build_all(data.judge, worker, data.problem)?;
    if checkers.is_empty() {
        let answer = case
            .answer
            .as_ref()
            .context("the test has no expected output")?;
        let answer = open_answer(data.problem, answer)?;
        return Ok(
            match compare(&case.test.comparison, answer, output.open()?)? {
                Some(mismatch) => CheckerResult::rejected(Some(mismatch.message)),
                None => CheckerResult::ACCEPTED,
            },
        );
    }
    let (_, runner) = worker.runners()?;
    checker_folder::stage(runner, data.problem, case)?;
    checker_folder::write(runner, OUTPUT, &mut output.open()?)?;
    let sandbox = &data.judge.scheduler.sandbox;
    sandbox.run_shared(|| run_checkers(&checkers, runner, case))
}
