//! Finds a test by the name that the user typed, and runs a submission on it in full detail.

use anyhow::{Context, Result};

use crate::judge::{CaseResult, Judge, RunMode, TestData, run_case};
use crate::model::Source;
use crate::problem::Problem;
use crate::results::TestResult;

/// Finds a test by its whole name or, if only one test ends so, by its last part. A file extension
/// is ignored.
pub fn find_test(problem: &Problem, wanted: &str) -> Result<usize> {
    let names = Vec::from_iter(problem.test_names());
    let find = |wanted: &str| {
        let whole = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(wanted));
        let suffix = format!("/{wanted}");
        let ends_so = |&index: &usize| names[index].ends_with(&suffix);
        match Vec::from_iter((0..names.len()).filter(ends_so))[..] {
            [only] => whole.or(Some(only)),
            _ => whole,
        }
    };
    let found = find(wanted).or_else(|| find(wanted.rsplit_once('.')?.0));
    let (name, first) = (&problem.name, names[..names.len().min(5)].join(", "));
    found.with_context(|| format!("{name} has no test `{wanted}`; its tests begin {first}"))
}

pub fn inspect(
    judge: &Judge,
    problem: &Problem,
    source: &Source,
    test: usize,
) -> Result<TestResult> {
    let data = TestData::new(judge, problem);
    judge.scheduler.with_worker(|worker| {
        let program = judge.build_solution(worker, problem, source)?;
        let case = data.case(worker, test)?;
        Ok(
            match run_case(&data, worker, &program, &case, RunMode::Detailed) {
                Ok(run) => run.result,
                Err(error) => CaseResult::judge_error(case.test, &error).result,
            },
        )
    })?
}
