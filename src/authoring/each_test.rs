//! Does the same work for every test of several problems, on all workers.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use crate::judge::{Judge, Progress, TestData, Worker};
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
    // `None` stands for the reference, which is built with the problem's included files.
    let mut programs = Vec::new();
    for &data in problems {
        let problem = data.problem;
        for validator in &problem.authoring.validators {
            programs.push((data, Some(&validator.source)));
        }
        if problem.package.writable {
            let call = problem
                .tests
                .iter()
                .find_map(|test| test.generator.as_ref());
            programs.extend(call.map(|call| (data, Some(&*call.source))));
            programs.extend(problem.reference.as_ref().map(|_| (data, None)));
        }
    }
    progress.begin("building", programs.len());
    judge.scheduler.map(&programs, |worker, (data, source)| {
        match source {
            Some(source) => drop(judge.setter_program(worker, "program", source)),
            None => drop(data.reference(worker)),
        }
        progress.step();
    })?;
    Ok(())
}
