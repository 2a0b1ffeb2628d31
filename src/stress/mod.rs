//! Finds an input on which a program fails, and shrinks it.
//!
//! A `Bench` supplies inputs with answers, a `Hunt` tries one program on them, and `shrink` proposes smaller ones.

mod bench;
mod failure;
mod hunt;
mod race;
mod reduce;
mod save;
mod shrink;

use std::time::Duration;

use anyhow::Result;

pub use bench::{Bench, Sample};
pub use failure::Failure;
pub use hunt::Hunt;
pub use race::Deadline;
pub use save::ensure_writable;

use bench::Origin;

use crate::build::Program;
use crate::judge::Progress;
use crate::results::{FailingInput, Stress};

pub struct Plan {
    pub search_time: Duration,
    pub shrink_time: Duration,
    /// The only test to start from.
    pub from: Option<usize>,
    pub save: bool,
}

/// An error is the problem's fault, or ours.
pub fn stress(
    bench: &Bench<'_>,
    program: &Program,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Stress> {
    progress.begin("building", 0);
    bench.build_programs()?;
    progress.begin("searching", 0);
    let hunt = Hunt::new(bench, program, progress);
    let found = search(&hunt, plan)?;
    let mut warnings = Vec::from_iter(
        hunt.rejection()
            .map(|reason| format!("{reason}; it was passed over")),
    );
    let Some(start) = found else {
        warnings.extend(narrowness(bench).filter(|_| plan.from.is_none()));
        return Ok(Stress {
            found: false,
            find: None,
            tried: Some(hunt.tried()),
            warnings,
        });
    };
    progress.begin("shrinking", 0);
    let (smallest, shrinking) = hunt.reduce(start.clone(), plan.shrink_time)?;
    warnings.extend(shrinking.remark().map(String::from));
    let saved = plan
        .save
        .then(|| bench.save(&smallest.sample, "stress"))
        .transpose()?;
    let (test, seed) = match start.sample.origin {
        Origin::Test(ref name) => (Some(name.to_string()), None),
        Origin::Seed(seed) => (None, Some(seed)),
    };
    let find = FailingInput {
        example: bench.counterexample(&smallest)?,
        message: smallest.message,
        test,
        seed,
        original_bytes: start.sample.size(),
        shrinking,
        saved: saved.map(|path| path.display().to_string()),
    };
    Ok(Stress {
        found: true,
        find: Some(find),
        tried: None,
        warnings,
    })
}

fn search(hunt: &Hunt<'_>, plan: &Plan) -> Result<Option<Failure>> {
    if let Some(test) = plan.from {
        return hunt.among_tests(&[test], Deadline::NONE);
    }
    let tests = Vec::from_iter(0..hunt.bench.problem().tests.len());
    let failed = hunt.among_tests(&tests, Deadline::NONE)?;
    let deadline = Deadline::after(plan.search_time);
    let found = failed.map_or_else(
        || hunt.among_generated(0..usize::MAX, deadline),
        |failure| Ok(Some(failure)),
    )?;
    found
        .map(|failure| hunt.pick_smaller(failure, deadline))
        .transpose()
}

/// Why few inputs could be tried.
pub fn narrowness(bench: &Bench<'_>) -> Option<String> {
    let name = &bench.problem().name;
    match bench.seeds() {
        0 if !bench.can_answer() => Some(format!(
            "{name} has no reference to answer new inputs; add reference.<ext>"
        )),
        0 => Some(format!(
            "{name} has no generator, so only its tests were tried; add generator.<ext>"
        )),
        1 => Some(format!(
            "the `stress_args` of {name} hold no {{seed}}, so only one input was generated"
        )),
        _ => None,
    }
}
