//! `grader regen`: brings the generated inputs and the expected outputs up to date.
//!
//! Everything is made and checked before anything is written, and a problem with any fault is
//! left as it is.

mod regenerated;
mod store;

use anyhow::{Result, ensure};

use crate::authoring::{
    NONDETERMINISTIC_GENERATOR, Producer, build_programs, for_each_test, rerun_all,
};
use crate::course::Course;
use crate::judge::{Judge, Progress, TestData};
use crate::problem::Problem;
use crate::results::{Finding, Regeneration};
use crate::text::abbreviated_list;
use regenerated::RegeneratedTest;

const NONDETERMINISTIC_REFERENCE: &str =
    "the reference gives different output when it is run twice";

/// A problem with its regenerated tests.
type Regenerated<'a> = (&'a TestData<'a>, Vec<RegeneratedTest<'a>>);

/// Unless `write` is set, it only reports what would change.
pub fn regen(
    course: &Course,
    judge: &Judge,
    write: bool,
    progress: &dyn Progress,
) -> Result<Regeneration> {
    let mut report = Regeneration {
        written: write,
        warnings: course.catalog.warnings.clone(),
        ..Regeneration::default()
    };
    for broken in &course.catalog.broken {
        let finding = Finding::broken(&broken.name, None, &broken.reason);
        report.findings.push(finding);
    }
    let all = course.test_data(judge);
    let (problems, read_only): (Vec<_>, Vec<_>) =
        all.iter().partition(|data| data.problem.package.writable);
    if !read_only.is_empty() {
        let names = Vec::from_iter(read_only.iter().map(|data| &*data.problem.name));
        let refusal = format!(
            "{}: left as it is; regen writes only into problems that have tests/NAME.in, never \
             into an archive or another tool's package, which `grader verify` can check",
            abbreviated_list(&names, 5)
        );
        ensure!(!problems.is_empty() || !report.findings.is_empty(), refusal);
        report.warnings.push(refusal);
    }
    let mut regenerated = regenerate(judge, &problems, &mut report, progress)?;
    check_determinism(judge, &mut regenerated, &mut report, progress)?;
    check_effects(judge, &regenerated, &mut report)?;
    for (data, tests) in &regenerated {
        judge.scheduler.ensure_not_interrupted()?;
        let name = &data.problem.name;
        if report.findings.iter().all(|found| found.problem != *name) {
            if let Err(error) = store::store(data.problem, tests, &mut report) {
                report.findings.push(Finding::broken(name, None, error));
            }
            check_reference(data.problem, tests, &mut report);
        }
    }
    report.warnings.extend(judge.trim_cache());
    Ok(report)
}

/// Returns the problems all of whose tests could be made, and reports the others.
fn regenerate<'a>(
    judge: &Judge,
    problems: &[&'a TestData<'a>],
    report: &mut Regeneration,
    progress: &dyn Progress,
) -> Result<Vec<Regenerated<'a>>> {
    build_programs(judge, problems, progress)?;
    let make = |worker: &mut _, problem: usize, test| {
        RegeneratedTest::new(problems[problem], worker, test)
    };
    let all = for_each_test(judge, problems, "making tests", progress, make)?;
    let mut regenerated = Vec::new();
    for (&data, tests) in problems.iter().zip(all) {
        let findings = tests.values.iter().filter_map(|test| test.finding.clone());
        let findings: Vec<_> = findings.chain(tests.error).collect();
        if findings.is_empty() {
            regenerated.push((data, tests.values));
        }
        report.findings.extend(findings);
    }
    Ok(regenerated)
}

/// Reports the generators and references that give a different output the second time.
fn check_determinism(
    judge: &Judge,
    problems: &mut [Regenerated<'_>],
    report: &mut Regeneration,
    progress: &dyn Progress,
) -> Result<()> {
    let (mut runs, mut origins) = (Vec::new(), Vec::new());
    for (problem, (data, tests)) in problems.iter().enumerate() {
        for (index, test) in tests.iter().enumerate() {
            for run @ (producer, _) in test.producers(data) {
                runs.push(run);
                origins.push((problem, index, matches!(producer, Producer::Generator(_))));
            }
        }
    }
    let second_outputs = rerun_all(judge, &runs, progress)?;
    for ((problem, index, is_generator), second) in origins.into_iter().zip(second_outputs) {
        let Some(second) = second.transpose() else {
            continue;
        };
        let (data, tests) = &mut problems[problem];
        let (name, test) = (&data.problem.name, &tests[index].test.name);
        let is_harmless = second.and_then(|second| {
            Ok(!is_generator && tests[index].accepts_alternative(data, &second)?)
        });
        let finding = match is_harmless {
            Err(error) => Finding::broken(name, Some(test), error),
            Ok(false) if is_generator => Finding::failed(name, test, NONDETERMINISTIC_GENERATOR),
            Ok(false) => Finding::failed(name, test, NONDETERMINISTIC_REFERENCE),
            Ok(true) => {
                let warning = format!(
                    "{name}: {NONDETERMINISTIC_REFERENCE}; \
                     both are accepted, so a stored answer that fits is kept"
                );
                if !report.warnings.contains(&warning) {
                    report.warnings.push(warning);
                }
                continue;
            }
        };
        report.findings.push(finding);
    }
    Ok(())
}

/// Reports each test whose exit status, standard error or files even the reference cannot repeat.
fn check_effects(
    judge: &Judge,
    problems: &[Regenerated<'_>],
    report: &mut Regeneration,
) -> Result<()> {
    for (data, tests) in problems {
        let unmet = |worker: &mut _, test: &RegeneratedTest<'_>| {
            let (problem, name) = (&data.problem.name, &test.test.name);
            Some(match test.unmet_effect(data, worker).transpose()? {
                Ok(why) => {
                    let message = format!("the reference fails when it is run again: {why}");
                    Finding::failed(problem, name, message)
                }
                Err(error) => Finding::broken(problem, Some(name), error),
            })
        };
        let findings = judge.scheduler.map(tests, unmet)?;
        report.findings.extend(findings.into_iter().flatten());
    }
    Ok(())
}

/// Reports a reference that is missing, or that printed nothing on every test.
fn check_reference(problem: &Problem, tests: &[RegeneratedTest<'_>], report: &mut Regeneration) {
    let name = &problem.name;
    let answers = Vec::from_iter(tests.iter().filter_map(|test| test.answer.as_ref()));
    let has_effects = tests.iter().any(|test| test.observed.is_some());
    if !has_effects
        && !answers.is_empty()
        && answers.iter().all(|answer| matches!(answer.size(), Ok(0)))
    {
        report
            .warnings
            .push(format!("{name}: the reference printed nothing on any test"));
    }
    if problem.reference.is_some() || problem.rules.task.is_interactive() {
        return;
    }
    let path = problem.package.folder.join("reference.<ext>");
    let path = path.display();
    if let Some(test) = problem.tests.iter().find(|test| !test.has_expectation()) {
        let message = format!("there is no reference to make the expected output; add {path}");
        report
            .findings
            .push(Finding::broken(name, Some(&test.name), message));
    } else {
        let warning = format!("{name} has no reference, so its answers are kept; add {path}");
        report.warnings.push(warning);
    }
}
