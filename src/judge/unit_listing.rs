//! Finds out which unit tests a problem has, and holds the reference to them.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::context::Judge;
use super::failure::Failure;
use super::run_mode::{RunMode, run_case};
use super::scheduler::Worker;
use super::test_data::TestData;
use super::unit::{UnitRun, program_for_file, run_command};
use crate::build::Program;
use crate::cache::Key;
use crate::check::{Entry, Status};
use crate::model::{Limits, MIB, Source};
use crate::problem::{ListedTest, Problem, StartUp, UnitTests};
use crate::results::Verdict;
use crate::text::without_middle;

/// Some frameworks list their tests only by running them all.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory: 2048 * MIB,
    output: 64 * MIB,
};
/// Selecting this runs no test, which shows what the framework itself takes.
const NO_TEST: &str = "NoSuchTest";

/// A hash of all that decides the list of `problem`, which has not been listed yet.
pub fn listing_key(judge: &Judge, problem: &Problem, unit_tests: &UnitTests) -> Result<Key> {
    let plan = judge.plan_solution(problem, &listed_source(problem))?;
    let installed = (
        plan.toolchain.installed,
        unit_tests.library.framework.installation_key(),
    );
    let settings = (problem.fingerprint()?, plan.key, installed);
    Ok(Key::builder().value(settings).bytes("unit tests").finish())
}

/// The reference, or else no code at all.
fn listed_source(problem: &Problem) -> Source {
    problem.reference.clone().unwrap_or(Source {
        is_reference: true,
        ..Source::new("no code", Vec::new())
    })
}

pub fn list_unit_tests(
    judge: &Judge,
    problem: &Problem,
    unit_tests: &UnitTests,
) -> Result<Vec<ListedTest>> {
    let context = |what: &str| match &problem.reference {
        Some(reference) => format!("{what} with the reference {}", reference.label),
        None => format!("{what} without a student's code; add a reference"),
    };
    let build = |worker: &mut _| judge.build_solution(worker, problem, &listed_source(problem));
    let program = judge
        .scheduler
        .with_worker(build)?
        .with_context(|| context("the unit tests do not build"))?;
    let indices = Vec::from_iter(0..unit_tests.files.len());
    let lists = judge.scheduler.map(&indices, |worker, &file| {
        let title = &unit_tests.files[file].title;
        let listed = list_file(judge, worker, problem, unit_tests, &program, file);
        listed.with_context(|| context(&format!("the tests of {title} cannot be listed")))
    })?;
    Ok(lists.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn list_file(
    judge: &Judge,
    worker: &mut Worker,
    problem: &Problem,
    unit_tests: &UnitTests,
    program: &Program,
    file: usize,
) -> Result<Vec<ListedTest>> {
    let framework = &unit_tests.library.framework;
    let program = &program_for_file(judge, worker, problem, unit_tests, program, file)?;
    let mut run = |command, test, limits| {
        let start_up = StartUp::default();
        let run = UnitRun {
            unit_tests,
            file,
            program,
            command,
            test,
            limits,
            start_up,
        };
        judge
            .scheduler
            .sandbox
            .run_shared(|| run_command(&mut worker.runner, run))
    };
    let (outcome, report) = run(
        framework.list.as_ref().unwrap_or(&framework.run),
        "",
        LIMITS,
    )?;
    if let Some(entry) = report
        .entries
        .iter()
        .find(|own| own.status >= Status::Failed && own.id.is_empty())
    {
        bail!("{}\n{}", entry.message, entry.trace);
    }
    let has_failed =
        !outcome.succeeded() && (framework.list.is_some() || report.entries.is_empty());
    if has_failed || (!report.is_complete && !framework.ends_with_token) {
        let failure = Failure::of(&outcome, program, &LIMITS)?
            .map_or("it ended early".into(), |own| own.to_string());
        let printed = format!(
            "{}{}",
            report.printed,
            String::from_utf8_lossy(&outcome.stderr)
        );
        bail!("{failure}\n{}", without_middle(&printed));
    }
    let mut start_up = StartUp::default();
    if framework.selects_tests() {
        let (idle, _) = run(&framework.run, NO_TEST, LIMITS)?;
        start_up = StartUp {
            cpu: idle.cpu,
            wall: idle.wall,
            memory: idle.memory,
        };
    }
    let mut seen = HashSet::new();
    let is_all_skipped = report
        .entries
        .iter()
        .all(|own| own.id.is_empty() && own.status == Status::Skipped);
    let entries = report
        .entries
        .into_iter()
        .filter(|own| (is_all_skipped || !own.id.is_empty()) && seen.insert(own.id.clone()));
    let test = |own: Entry| ListedTest {
        file,
        id: own.id,
        name: if is_all_skipped { "*".into() } else { own.name },
        points: own.points,
        hidden: own.hidden,
        start_up,
        is_skipped: is_all_skipped,
    };
    Ok(entries.map(test).collect())
}

/// Marks those of the `listed` tests, which `problem` has been read with, that are skipped for the
/// reference. Fails unless it passes all others.
pub fn try_reference(judge: &Judge, problem: &Problem, listed: &mut [ListedTest]) -> Result<()> {
    let Some(reference) = &problem.reference else {
        return Ok(());
    };
    let data = TestData::new(judge, problem);
    let indices =
        Vec::from_iter((0..problem.tests.len()).filter(|&own| problem.tests[own].unit.is_some()));
    let runs = judge.scheduler.map(&indices, |worker, &index| {
        let (program, case) = (data.reference(worker)?, data.case(worker, index)?);
        run_case(&data, worker, program, &case, RunMode::Normal)
    })?;
    let mut failures = Vec::new();
    for (index, run) in indices.into_iter().zip(runs) {
        let (run, test) = (run?, &problem.tests[index]);
        let own = test.unit.as_ref().and_then(|unit| {
            listed
                .iter_mut()
                .find(|own| (own.file, &own.id) == (unit.file, &unit.id))
        });
        own.ok_or_else(|| anyhow!("{} was not listed", test.name))?
            .is_skipped = run.was_skipped;
        if run.result.verdict != Verdict::Ac && !run.was_skipped {
            // Students may read the cause of a judge error.
            let message = run
                .result
                .message
                .filter(|_| !test.hidden)
                .map(|own| format!(": {own}"));
            failures.push(format!(
                "{} is {}{}",
                test.name,
                run.result.verdict,
                message.unwrap_or_default()
            ));
        }
    }
    ensure!(
        failures.is_empty(),
        "the reference {} fails {} of the unit tests; correct it or them. {}",
        reference.label,
        failures.len(),
        without_middle(&failures.join("\n"))
    );
    Ok(())
}
