//! Brings the generated inputs and the expected outputs up to date.
//!
//! All is made and checked before anything is written, and a problem with any fault is left as it is.

mod draft;
mod store;

use anyhow::{Result, ensure};

use crate::course::Course;
use crate::judge::survey::{Surveyed, build_ahead, survey};
use crate::judge::{Judge, Prepared, Progress};
use crate::problem::Problem;
use crate::results::{Finding, Regeneration};
use crate::text::abbreviated_list;
use draft::Draft;

pub use draft::UNSTEADY_GENERATOR;

/// Unless `writes`, it only says what would change.
pub fn regen(
    course: &Course,
    judge: &Judge,
    writes: bool,
    progress: &dyn Progress,
) -> Result<Regeneration> {
    let catalog = &course.catalog;
    let (own, foreign): (Vec<_>, Vec<_>) = catalog
        .problems
        .iter()
        .partition(|problem| problem.package.writable);
    let mut report = Regeneration {
        written: writes,
        warnings: catalog.warnings.clone(),
        ..Regeneration::default()
    };
    report.findings.extend(
        catalog
            .broken
            .iter()
            .map(|broken| Finding::broken(&broken.name, None, &broken.reason)),
    );
    if !foreign.is_empty() {
        let names = abbreviated_list(
            &foreign
                .iter()
                .map(|problem| problem.name.as_str())
                .collect::<Vec<_>>(),
            5,
        );
        let refusal = format!(
            "{names}: left as it is; regen writes only into problems that have tests/NAME.in, never into an archive \
             or another tool's package, which `grader verify` can check"
        );
        ensure!(!own.is_empty() || !catalog.broken.is_empty(), refusal);
        report.warnings.push(refusal);
    }
    let prepared: Vec<_> = own.into_iter().map(Prepared::new).collect();
    let prepared: Vec<_> = prepared.iter().collect();
    build_ahead(judge, &prepared, progress)?;
    let all = survey(
        judge,
        &prepared,
        ("making tests", progress),
        |worker, at, test| Draft::make(judge, worker, prepared[at], test),
    )?;
    let mut sound = Vec::new();
    for (prepared, Surveyed { done, fault }) in prepared.into_iter().zip(all) {
        let before = report.findings.len();
        report.findings.extend(
            done.iter()
                .filter_map(|draft| draft.flaw.clone())
                .chain(fault),
        );
        if report.findings.len() == before {
            sound.push((prepared, done));
        }
    }
    draft::repeat(judge, &mut sound, &mut report, progress)?;
    for (prepared, drafts) in &sound {
        ensure!(!judge.is_interrupted(), "interrupted");
        let problem = prepared.problem;
        if report
            .findings
            .iter()
            .all(|finding| finding.problem != problem.name)
        {
            let stored = store::store(prepared, drafts, &mut report);
            report.findings.extend(
                stored
                    .err()
                    .map(|error| Finding::broken(&problem.name, None, error)),
            );
            miss_the_reference(problem, &mut report);
            let mut answers = drafts
                .iter()
                .filter_map(|draft| draft.answer.as_ref())
                .peekable();
            if answers.peek().is_some()
                && answers.all(|answer| answer.size().is_ok_and(|size| size == 0))
            {
                report.warnings.push(format!(
                    "{}: the reference printed nothing on any test",
                    problem.name
                ));
            }
        }
    }
    report.warnings.extend(judge.tidy_cache());
    Ok(report)
}

fn miss_the_reference(problem: &Problem, report: &mut Regeneration) {
    if problem.reference.is_some() || problem.rules.task.interactor().is_some() {
        return;
    }
    let remedy = format!(
        "add {}",
        problem.package.folder.join("reference.<ext>").display()
    );
    match problem.tests.iter().find(|test| test.answer.is_none()) {
        Some(test) => {
            let message = format!("there is no reference to make the expected output; {remedy}");
            report
                .findings
                .push(Finding::broken(&problem.name, Some(&test.name), message));
        }
        None => report.warnings.push(format!(
            "{} has no reference, so its answers are kept; {remedy}",
            problem.name
        )),
    }
}
