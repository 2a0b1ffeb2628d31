//! Proves holes in a problem's tests: finds an input on which a surviving mutant is wrong.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::build::Program;
use crate::judge::{NoProgress, Progress, RunMode, Worker};
use crate::results::SurvivingMutant;
use crate::stress::{Deadline, FailingRun, Inputs, Search, reduce, save_as_test};

/// The most inputs that one survivor is tried on before the others have their turn.
const MAX_ROUND_INPUTS: usize = 200;

/// A mutant that passes every test.
pub struct LiveMutant {
    pub program: Program,
    pub report: SurvivingMutant,
    /// A generated input on which it fails, once one is found.
    pub failure: Option<FailingRun>,
}

/// A shrunk input on which some mutant fails, and the path at which it was saved.
type Proof = (FailingRun, Option<String>);

/// Tries the survivors on generated inputs in turn, and sets the `failure` of each that fails.
/// Once one has failed, the search ends at `early_deadline`, so that time is left for shrinking.
/// Returns how many inputs all the others were tried on.
pub fn search(
    inputs: &Inputs<'_>,
    survivors: &mut [LiveMutant],
    [early_deadline, deadline]: [Deadline; 2],
    progress: &dyn Progress,
) -> Result<usize> {
    progress.begin("searching for holes", 0);
    let mut tried = 0;
    while tried < inputs.seed_count() && survivors.iter().any(|own| own.failure.is_none()) {
        let has_hole = survivors.iter().any(|own| own.failure.is_some());
        let deadline = if has_hole { early_deadline } else { deadline };
        let end = inputs
            .seed_count()
            .min(tried + (tried / 2).clamp(4, MAX_ROUND_INPUTS));
        for survivor in survivors.iter_mut().filter(|own| own.failure.is_none()) {
            let search = Search::new(inputs, &survivor.program, &NoProgress);
            survivor.failure = search.among_generated(tried..end, deadline)?;
            if deadline.has_passed() {
                return Ok(tried);
            }
            progress.step();
        }
        tried = end;
    }
    Ok(tried)
}

/// Shrinks each survivor's failing input and adds it to its report. An input that was already
/// shrunk for another survivor is used instead, if this one fails on it too.
pub fn shrink_counterexamples(
    inputs: &Inputs<'_>,
    survivors: &mut [LiveMutant],
    budget: Duration,
    save: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let (data, started) = (&inputs.data, Instant::now());
    progress.begin("shrinking", survivors.len());
    // Those with no failure of their own come last, so they are tried on all the others' inputs.
    survivors.sort_by_key(|survivor| survivor.failure.is_none());
    let failing = survivors.partition_point(|survivor| survivor.failure.is_some());
    let mut proofs: Vec<Proof> = Vec::new();
    for (index, survivor) in survivors.iter_mut().enumerate() {
        let program = &survivor.program;
        let reuse = |worker: &mut Worker| {
            proofs.iter().find_map(|(proof, path)| {
                let run = FailingRun::of(data, worker, program, &proof.sample, RunMode::Normal);
                Some((run.ok()??, path.clone()))
            })
        };
        let mut proof = data.judge.scheduler.with_worker(reuse)?;
        if proof.is_none()
            && let Some(failure) = survivor.failure.take()
        {
            // One input often proves many holes, so each gets at least a third of the time left.
            let time_left = budget.saturating_sub(started.elapsed());
            let time = time_left / (failing - index).min(3) as u32;
            let (smallest, _) = reduce(inputs, program, failure, time, &NoProgress)?;
            let mut path = None;
            if save {
                path = Some(save_as_test(data.problem, &smallest.sample, "holes")?);
            }
            proof = Some((smallest, path));
            proofs.extend(proof.clone());
        }
        if let Some((run, path)) = proof {
            survivor.report.hole = Some(run.counterexample(data.problem)?);
            survivor.report.saved = path;
        }
        progress.step();
    }
    Ok(())
}
