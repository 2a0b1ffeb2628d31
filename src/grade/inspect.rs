//! Looks closely at one test of one submission.

use anyhow::{Context, Result, anyhow};

use crate::judge::{Detail, Judge, Prepared};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::TestResult;

/// By its whole name or, if only one test ends so, by its last part. An extension does no harm.
pub fn find_test(problem: &Problem, wanted: &str) -> Result<usize> {
    let named = |wanted: &str| {
        let whole = problem
            .tests
            .iter()
            .position(|test| test.name.eq_ignore_ascii_case(wanted));
        let mut endings = (0..problem.tests.len())
            .filter(|&at| problem.tests[at].name.ends_with(&format!("/{wanted}")));
        whole.or(endings.next().filter(|_| endings.next().is_none()))
    };
    let first = problem
        .tests
        .iter()
        .take(5)
        .map(|test| &*test.name)
        .collect::<Vec<_>>()
        .join(", ");
    named(wanted)
        .or_else(|| named(wanted.rsplit_once('.')?.0))
        .with_context(|| {
            format!(
                "{} has no test `{wanted}`; its tests begin {first}",
                problem.name
            )
        })
}

/// Runs the test anew, keeping all that there is to show.
pub fn inspect(
    judge: &Judge,
    problem: &Problem,
    source: &Source,
    test: usize,
) -> Result<TestResult> {
    let prepared = Prepared::new(problem);
    judge.with_worker(|worker| {
        let built = judge
            .plan_solution(problem, source)
            .and_then(|plan| judge.builder.build(&plan, &mut worker.runner));
        let program = built.map_err(|error| anyhow!("{}", error.message()))?;
        let case = judge.case(worker, &prepared, test)?;
        Ok(judge
            .judge_case(worker, &prepared, &program, &case, Detail::Full)
            .result)
    })?
}
