//! Measures the tests' strength: which small changes to the reference do they let through, and does it matter?

mod changes;
mod gauntlet;
mod lexer;
mod mutant;
mod statements;

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::build::Program;
use crate::course::Course;
use crate::judge::{Judge, Progress, Terms};
use crate::results::{Document, Mutation, Survivor};
use crate::stress::{Bench, Deadline, Failure, Hunt, narrowness};
use gauntlet::Gauntlet;
use mutant::{Mutant, mutants};

/// Of the budget, for trying mutants on the tests. The survivors get what is left.
const TESTING_SHARE: f64 = 0.7;
/// Each survivor gets the first so many generated inputs before any gets more.
const ROUNDS: [usize; 4] = [3, 30, 300, 3000];
/// Survivors that mean the same as the reference would use up any budget, so the search has at most this share.
const SEARCH_SHARE: f64 = 0.25;

pub struct Plan {
    /// For each problem.
    pub budget: Duration,
    pub seed: u64,
    pub save: bool,
}

enum Fate {
    Untried,
    NotCompiled,
    Killed,
    Survived(Program),
}

struct Suspect {
    program: Program,
    report: Survivor,
    failure: Option<Failure>,
}

/// Adds a report or else a warning for each problem. Returns whether all could be examined.
pub fn mutate(
    course: &Course,
    judge: &Judge,
    plan: &Plan,
    progress: &dyn Progress,
    document: &mut Document,
) -> bool {
    judge.builder.expect_many();
    let mut is_whole = true;
    for problem in &course.catalog.problems {
        let (bench, name) = (Bench::new(judge, problem, plan.seed), &problem.name);
        let examined =
            mutants(judge, problem).map(|mutants| examine(&bench, &mutants, plan, progress));
        match examined {
            _ if judge.is_interrupted() => document.incomplete = true,
            Ok(Ok(mutation)) => {
                let is_unproven = mutation.holes() < mutation.survivors.len();
                document
                    .warnings
                    .extend(narrowness(&bench).filter(|_| is_unproven));
                let holes = mutation.holes();
                document.warnings.extend(
                    (holes > 0).then(|| format!("proven holes in the tests of {name}: {holes}")),
                );
                document.mutations.push(mutation);
            }
            Ok(Err(fault)) => {
                document
                    .warnings
                    .push(format!("mutating {name} failed: {fault:#}"));
                is_whole = false;
            }
            Err(unfit) => document
                .warnings
                .push(format!("{name} is not mutated: {unfit:#}")),
        }
    }
    is_whole
}

fn examine(
    bench: &Bench<'_>,
    mutants: &[Mutant<'_>],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Mutation> {
    let (judge, problem) = (bench.judge, bench.problem());
    progress.begin(&format!("mutating {}", problem.name), mutants.len());
    bench.build_programs()?;
    let gauntlet = Gauntlet::new(bench)?;
    let (start, deadline) = (
        Instant::now(),
        Deadline::after(plan.budget.mul_f64(TESTING_SHARE)),
    );
    let fates = judge.map(mutants, |worker, mutant| {
        if deadline.has_passed() {
            return anyhow::Ok(Fate::Untried);
        }
        progress.step();
        let Some(program) = mutant.build(judge, worker, problem)? else {
            return Ok(Fate::NotCompiled);
        };
        Ok(if gauntlet.kills(worker, &program)? {
            Fate::Killed
        } else {
            Fate::Survived(program)
        })
    })?;
    let (mut mutation, mut suspects) = (
        Mutation {
            problem: problem.name.clone(),
            ..Mutation::default()
        },
        Vec::new(),
    );
    for (mutant, fate) in mutants.iter().zip(fates) {
        match fate? {
            Fate::Untried => mutation.untried += 1,
            Fate::NotCompiled => mutation.not_compiled += 1,
            Fate::Killed => mutation.killed += 1,
            Fate::Survived(program) => suspects.push(Suspect {
                program,
                report: mutant.as_survivor(),
                failure: None,
            }),
        }
    }
    let searching = Instant::now();
    search(
        bench,
        &mut suspects,
        Deadline::after(plan.budget.mul_f64(SEARCH_SHARE)),
        progress,
    )?;
    // A compile that ran past its share does not take the survivors' time.
    let spent = (searching - start).min(plan.budget.mul_f64(TESTING_SHARE)) + searching.elapsed();
    prove(
        bench,
        &mut suspects,
        plan.budget.saturating_sub(spent),
        plan.save,
        progress,
    )?;
    mutation.survivors = suspects.into_iter().map(|suspect| suspect.report).collect();
    mutation
        .survivors
        .sort_by_key(|it| (it.hole.is_none(), it.file.clone(), it.line));
    Ok(mutation)
}

fn search(
    bench: &Bench<'_>,
    suspects: &mut [Suspect],
    deadline: Deadline,
    progress: &dyn Progress,
) -> Result<()> {
    progress.begin("searching for holes", suspects.len() * ROUNDS.len());
    let mut first = 0;
    for end in ROUNDS {
        for suspect in &mut *suspects {
            if suspect.failure.is_none() {
                suspect.failure = Hunt::new(bench, &suspect.program, &())
                    .among_generated(first..end, deadline)?;
            }
            progress.step();
        }
        first = end;
    }
    Ok(())
}

/// Shrinks each failure, unless the input found for another serves for it too.
fn prove(
    bench: &Bench<'_>,
    suspects: &mut [Suspect],
    time: Duration,
    save: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let (start, mut left) = (
        Instant::now(),
        suspects.iter().filter(|it| it.failure.is_some()).count(),
    );
    progress.begin("shrinking", suspects.len());
    // Those with no failure of their own come last, to be tried on all the others' inputs.
    suspects.sort_by_key(|suspect| suspect.failure.is_none());
    let mut proofs: Vec<(Failure, Option<String>)> = Vec::new();
    for Suspect {
        program,
        report,
        failure,
    } in suspects
    {
        let mut proof = bench.judge.with_worker(|worker| {
            proofs.iter().find_map(|(proof, path)| {
                Some((
                    bench
                        .test(worker, program, &proof.sample, Terms::Graded)
                        .ok()??,
                    path.clone(),
                ))
            })
        })?;
        if let (None, Some(found)) = (&proof, failure.take()) {
            // Most holes come in families, so the first of each gets more than an even share.
            let share = time.saturating_sub(start.elapsed()) / left.clamp(1, 3) as u32;
            let (smallest, _) = Hunt::new(bench, program, &()).reduce(found, share)?;
            let path = save
                .then(|| bench.save(&smallest.sample, "holes"))
                .transpose()?;
            proof = Some((smallest, path.map(|path| path.display().to_string())));
            proofs.extend(proof.clone());
        }
        if let Some((failure, path)) = proof {
            (report.hole, report.saved) = (Some(bench.counterexample(&failure)?), path);
        }
        left = left.saturating_sub(1);
        progress.step();
    }
    Ok(())
}
