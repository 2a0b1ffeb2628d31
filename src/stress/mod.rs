//! `grader stress`: finds an input on which a program fails, and shrinks it.
//!
//! [`Inputs`] supplies inputs with their answers, a [`Search`] tries one program on them, and
//! [`reduce`] keeps the smaller inputs from `shrink` on which it still fails.

mod failing_run;
mod inputs;
mod parallel;
mod reduce;
mod sample;
mod save;
mod search;
mod shrink;

use std::time::Duration;

use anyhow::Result;

pub use failing_run::FailingRun;
pub use inputs::Inputs;
pub use parallel::Deadline;
pub use reduce::{reduce, short_time_limit};
pub use sample::Sample;
pub use save::{ensure_writable, save_as_test};
pub use search::Search;

use crate::build::Program;
use crate::judge::Progress;
use crate::results::{FailingInput, StressOutcome};
use sample::Origin;

pub struct StressOptions {
    pub search_time: Duration,
    pub shrink_time: Duration,
    /// The index of the only test to try.
    pub only_test: Option<usize>,
    pub save: bool,
}

/// An error is a fault of the problem or of the grader.
pub fn stress(
    inputs: &Inputs<'_>,
    program: &Program,
    options: &StressOptions,
    progress: &dyn Progress,
) -> Result<StressOutcome> {
    progress.begin("building", 0);
    inputs.build_programs()?;
    progress.begin("searching", 0);
    let search = Search::new(inputs, program, progress);
    let found = find_failure(inputs, &search, options)?;
    let mut warnings = Vec::new();
    if let Some(reason) = search.first_rejection() {
        warnings.push(format!("{reason}; it was passed over"));
    }
    let Some(original) = found else {
        if options.only_test.is_none() {
            warnings.extend(inputs.limitation());
        }
        return Ok(StressOutcome {
            found: false,
            find: None,
            tried: Some(search.tried()),
            warnings,
        });
    };
    progress.begin("shrinking", 0);
    let (smallest, shrinking) = reduce(
        inputs,
        program,
        original.clone(),
        options.shrink_time,
        progress,
    )?;
    warnings.extend(shrinking.warning().map(String::from));
    let problem = inputs.data.problem;
    let mut saved = None;
    if options.save {
        saved = Some(save_as_test(problem, &smallest.sample, "stress")?);
    }
    let (test, seed) = match &original.sample.origin {
        Origin::Test(name) => (Some(name.to_string()), None),
        Origin::Seed(seed) => (None, Some(*seed)),
    };
    let find = FailingInput {
        example: smallest.counterexample(problem)?,
        message: smallest.message,
        test,
        seed,
        original_bytes: original.sample.size(),
        shrinking,
        saved,
    };
    Ok(StressOutcome {
        found: true,
        find: Some(find),
        tried: None,
        warnings,
    })
}

/// Tries the stored tests first, and then generated inputs.
fn find_failure(
    inputs: &Inputs<'_>,
    search: &Search<'_>,
    options: &StressOptions,
) -> Result<Option<FailingRun>> {
    if let Some(test) = options.only_test {
        return search.among_tests(&[test], Deadline::NONE);
    }
    let tests = Vec::from_iter(0..inputs.data.problem.tests.len());
    let mut found = search.among_tests(&tests, Deadline::NONE)?;
    let deadline = Deadline::after(options.search_time);
    if found.is_none() {
        found = search.among_generated(0..usize::MAX, deadline)?;
    }
    found
        .map(|run| search.find_smaller(run, deadline))
        .transpose()
}
