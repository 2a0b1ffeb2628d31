//! Does one piece of work for every test of several problems, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use crate::judge::{Judge, Prepared, Progress, Worker};
use crate::model::Source;
use crate::results::Finding;

/// The results of a problem's tests, in order, up to the first error.
pub struct Surveyed<T> {
    pub done: Vec<T>,
    pub fault: Option<Finding>,
}

/// Calls `work` with an index into `problems` and the index of a test. An error ends that problem's turn,
/// since a program that hangs on one test tends to hang on all.
pub fn survey<T: Send>(
    judge: &Judge,
    problems: &[&Prepared<'_>],
    (task, progress): (&str, &dyn Progress),
    work: impl Fn(&mut Worker, usize, usize) -> Result<T> + Sync,
) -> Result<Vec<Surveyed<T>>> {
    let tests_of = |at: usize| (0..problems[at].problem.tests.len()).map(move |test| (at, test));
    let items: Vec<_> = (0..problems.len()).flat_map(tests_of).collect();
    let first_faults: Vec<_> = problems
        .iter()
        .map(|_| AtomicUsize::new(usize::MAX))
        .collect();
    progress.begin(task, items.len());
    let results = judge.map(&items, |worker, &(at, test)| {
        let result =
            (test < first_faults[at].load(Ordering::Relaxed)).then(|| work(worker, at, test));
        if let Some(Err(_)) = result {
            first_faults[at].fetch_min(test, Ordering::Relaxed);
        }
        progress.step();
        result
    })?;
    let mut all: Vec<_> = problems
        .iter()
        .map(|_| Surveyed {
            done: Vec::new(),
            fault: None,
        })
        .collect();
    for ((at, test), result) in items.into_iter().zip(results) {
        let (problem, surveyed) = (problems[at].problem, &mut all[at]);
        match result.filter(|_| surveyed.fault.is_none()) {
            Some(Ok(done)) => surveyed.done.push(done),
            Some(Err(error)) => {
                surveyed.fault = Some(Finding::broken(
                    &problem.name,
                    Some(&problem.tests[test].name),
                    error,
                ))
            }
            None => {}
        }
    }
    Ok(all)
}

/// Builds side by side what all the tests of a problem would otherwise wait for in turn.
/// A failure is reported when the program is first needed.
pub fn build_ahead(
    judge: &Judge,
    problems: &[&Prepared<'_>],
    progress: &dyn Progress,
) -> Result<()> {
    let mut sources: Vec<&Source> = Vec::new();
    for problem in problems.iter().map(|prepared| prepared.problem) {
        sources.extend(
            problem
                .authoring
                .validators
                .iter()
                .map(|validator| &validator.source),
        );
        if problem.package.writable {
            sources.extend(
                problem
                    .tests
                    .iter()
                    .find_map(|test| Some(&*test.generator.as_ref()?.source)),
            );
            sources.extend(
                problem
                    .reference
                    .as_ref()
                    .filter(|_| problem.includes.is_empty()),
            );
        }
    }
    progress.begin("building", sources.len());
    let build = |worker: &mut Worker, source: &&Source| {
        let _ = judge.setter_program(worker, "program", source);
        progress.step();
    };
    judge.map(&sources, build).map(drop)
}
