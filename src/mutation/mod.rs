//! Mutation testing, for `grader verify --mutate`: makes small changes to the reference, and
//! reports those that pass every test although they are wrong.

mod changes;
mod dialect;
mod holes;
mod mutant;
mod statements;
mod test_order;

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::build::Program;
use crate::course::Course;
use crate::judge::{Judge, Progress};
use crate::results::{Document, MutationSummary};
use crate::stress::{Deadline, Inputs};
use holes::LiveMutant;
use mutant::{Mutant, mutants};
use test_order::TestSuite;

/// The fraction of the budget for running mutants on the tests.
const TESTING_SHARE: f64 = 0.6;
/// The fraction that is kept for shrinking, once there is an input to shrink.
const SHRINKING_SHARE: f64 = 0.2;

pub struct MutationOptions {
    /// The time to spend on each problem.
    pub budget: Duration,
    pub seed: u64,
    pub save: bool,
}

enum MutantStatus {
    Untried,
    NotCompiled,
    Killed,
    Survived(Box<Program>),
}

/// Adds a report or a warning for each problem. Returns false if an error stopped any of them.
pub fn mutate(
    course: &Course,
    judge: &Judge,
    options: &MutationOptions,
    progress: &dyn Progress,
    document: &mut Document,
) -> bool {
    judge.builder.announce_rebuilds();
    let warnings = &mut document.warnings;
    let mut is_complete = true;
    for problem in &course.catalog.problems {
        let name = &problem.name;
        let inputs = Inputs::new(judge, problem, options.seed);
        let run = |mutants: Vec<_>| test_mutants(&inputs, &mutants, options, progress);
        match mutants(judge, problem).map(run) {
            _ if judge.scheduler.is_interrupted() => document.incomplete = true,
            Ok(Ok(mutation)) => {
                let holes = mutation.holes();
                if holes < mutation.survivors.len() {
                    warnings.extend(inputs.limitation());
                }
                if holes > 0 {
                    warnings.push(format!("proven holes in the tests of {name}: {holes}"));
                }
                document.mutations.push(mutation);
            }
            Ok(Err(error)) => {
                warnings.push(format!("mutating {name} failed: {error:#}"));
                is_complete = false;
            }
            Err(reason) => warnings.push(format!("{name} is not mutated: {reason:#}")),
        }
    }
    is_complete
}

fn test_mutants(
    inputs: &Inputs<'_>,
    mutants: &[Mutant<'_>],
    options: &MutationOptions,
    progress: &dyn Progress,
) -> Result<MutationSummary> {
    let (judge, problem) = (inputs.data.judge, inputs.data.problem);
    progress.begin(&format!("mutating {}", problem.name), mutants.len());
    inputs.build_programs()?;
    let suite = TestSuite::new(inputs)?;
    let testing_time = options.budget.mul_f64(TESTING_SHARE);
    let (started, deadline) = (Instant::now(), Deadline::after(testing_time));
    let statuses = judge.scheduler.map(mutants, |worker, mutant| {
        if deadline.has_passed() {
            return anyhow::Ok(MutantStatus::Untried);
        }
        progress.step();
        Ok(match mutant.build(judge, worker, problem)? {
            None => MutantStatus::NotCompiled,
            Some(program) if suite.kills(worker, &program)? => MutantStatus::Killed,
            Some(program) => MutantStatus::Survived(program.into()),
        })
    })?;
    let mut mutation = MutationSummary {
        problem: problem.name.clone(),
        ..MutationSummary::default()
    };
    let mut survivors = Vec::new();
    for (mutant, status) in mutants.iter().zip(statuses) {
        match status? {
            MutantStatus::Untried => mutation.untried += 1,
            MutantStatus::NotCompiled => mutation.not_compiled += 1,
            MutantStatus::Killed => mutation.killed += 1,
            MutantStatus::Survived(program) => survivors.push(LiveMutant {
                program: *program,
                report: mutant.to_survivor(),
                failure: None,
            }),
        }
    }
    // A compile that ran past the deadline does not shorten the time for the survivors.
    let spent = started.elapsed().min(testing_time);
    let (left, reserve) = (
        options.budget - spent,
        options.budget.mul_f64(SHRINKING_SHARE),
    );
    let search_started = Instant::now();
    let deadlines = [left.saturating_sub(reserve), left].map(Deadline::after);
    mutation.inputs_tried = holes::search(inputs, &mut survivors, deadlines, progress)?;
    let time_left = left.saturating_sub(search_started.elapsed()).max(reserve);
    holes::shrink_counterexamples(inputs, &mut survivors, time_left, options.save, progress)?;
    let mut reports = Vec::from_iter(survivors.into_iter().map(|survivor| survivor.report));
    reports.sort_by_key(|report| (report.hole.is_none(), report.file.clone(), report.line));
    mutation.survivors = reports;
    Ok(mutation)
}
