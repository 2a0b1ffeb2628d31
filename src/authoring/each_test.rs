//! Does the same work for every test of several problems, on all workers.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use crate::judge::{Judge, Progress, TestData, Worker};
use crate::model::Source;
use crate::problem::Test;
use crate::results::Finding;

/// What the work gave for one problem.
pub struct PerTest<T> {
    /// In the order of the tests, up to the first error.
    pub values: Vec<T>,
    pub error: Option<Finding>,
}

/// Calls `work` with an index into `problems` and the index of a test. After an error the rest of
/// that problem's tests are skipped, since a program that hangs on one tends to hang on all.
pub fn for_each_test<T: Send>(
    judge: &Judge,
    problems: &[&TestData<'_>],
    stage: &str,
    progress: &dyn Progress,
    work: impl Fn(&mut Worker, usize, usize) -> Result<T> + Sync,
) -> Result<Vec<PerTest<T>>> {
    let mut pairs = Vec::new();
    let mut first_errors = Vec::new();
    for (problem, data) in problems.iter().enumerate() {
        pairs.extend((0..data.problem.tests.len()).map(|test| (problem, test)));
        first_errors.push(AtomicUsize::new(usize::MAX));
    }
    progress.begin(stage, pairs.len());
    let results = judge.scheduler.map(&pairs, |worker, &(problem, test)| {
        let is_wanted = test < first_errors[problem].load(Ordering::Relaxed);
        let result = is_wanted.then(|| work(worker, problem, test));
        if let Some(Err(_)) = result {
            first_errors[problem].fetch_min(test, Ordering::Relaxed);
        }
        progress.step();
        result
    })?;
    let mut results = results.into_iter();
    let mut collect = |data: &&TestData<'_>| {
        let (mut values, mut error) = (Vec::new(), None);
        for (test, result) in data.problem.tests.iter().zip(results.by_ref()) {
            match result {
                Some(Ok(value)) if error.is_none() => values.push(value),
                Some(Err(cause)) if error.is_none() => {
                    error = Some(Finding::broken(&data.problem.name, Some(&test.name), cause));
                }
                _ => {}
            }
        }
        PerTest { values, error }
    };
    Ok(problems.iter().map(&mut collect).collect())
}

/// Builds in parallel the programs that all of a problem's tests would otherwise wait for in turn.
/// A build that fails is reported when the program is first needed.
pub fn build_programs(
    judge: &Judge,
    problems: &[&TestData<'_>],
    progress: &dyn Progress,
) -> Result<()> {
    let mut programs = Vec::new();
    for &data in problems {
        let problem = data.problem;
        let tools = problem
            .rules
            .task
            .programs()
            .chain(&problem.authoring.validators);
        programs.extend(tools.map(|tool| (data, Build::Tool(&tool.source))));
        let mut seen = HashSet::new();
        // A foreign package's stored files are taken as they are, unless they are being made anew.
        let is_remade = problem.package.writable;
        for test in &problem.tests {
            let call = test
                .generator
                .as_ref()
                .filter(|_| is_remade || test.input.is_none());
            if let Some(call) = call.filter(|call| seen.insert(&call.source.label)) {
                programs.push((data, Build::Tool(&call.source)));
            }
            let solver = data
                .solver_source(test)
                .filter(|_| is_remade || test.answer.is_none());
            if solver.is_some_and(|source| seen.insert(&source.label)) {
                programs.push((data, Build::SolverOf(test)));
            }
        }
    }
    progress.begin("building", programs.len());
    judge.scheduler.map(&programs, |worker, (data, build)| {
        match build {
            Build::Tool(source) => drop(judge.setter_program(worker, "program", source)),
            Build::SolverOf(test) => drop(data.solver(worker, test)),
        }
        progress.step();
    })?;
    Ok(())
}

enum Build<'a> {
    Tool(&'a Source),
    /// The solution that answers this test. It is built with the problem's included files.
    SolverOf(&'a Test),
}
