//! `grader regen`: brings the generated inputs and the expected outputs up to date.
//!
//! Everything is made and checked before anything is written, and a problem with any fault is
//! left as it is.

mod checksums;
mod manifest;
mod regenerated;
mod stale;
mod store;
mod target;
mod test_file;

use anyhow::{Result, ensure};

use crate::authoring::{
    NONDETERMINISTIC_GENERATOR, Producer, build_programs, for_each_test, rerun_all,
};
use crate::course::Course;
use crate::judge::{Judge, Progress, TestData, build_checkers};
use crate::problem::{Problem, Task};
use crate::results::{Finding, Regeneration};
use crate::text::abbreviated_list;
use regenerated::RegeneratedTest;
use target::Target;
use test_file::TestFile;

const NONDETERMINISTIC_REFERENCE: &str =
    "the reference gives different output when it is run twice";

/// A problem with its regenerated tests.
struct Regenerated<'a> {
    target: &'a Target,
    data: &'a TestData<'a>,
    tests: Vec<RegeneratedTest<'a>>,
    checksums: Option<TestFile>,
}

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
    let (mut targets, mut read_only) = (Vec::new(), Vec::new());
    for problem in &course.catalog.problems {
        match Target::of(problem) {
            Ok(Some(target)) => targets.push(target),
            Ok(None) => read_only.push(&*problem.name),
            Err(error) => report
                .findings
                .push(Finding::broken(&problem.name, None, error)),
        }
    }
    report
        .warnings
        .extend(targets.iter().flat_map(|target| target.warnings.clone()));
    if !read_only.is_empty() {
        let refusal = format!(
            "{}: left as it is; regen writes only into problems that have tests/NAME.in, a \
             generators.yaml or an info.toml, and never into an archive; `grader verify` can check it",
            abbreviated_list(&read_only, 5)
        );
        ensure!(!targets.is_empty() || !report.findings.is_empty(), refusal);
        report.warnings.push(refusal);
    }
    let all = Vec::from_iter(targets.iter().map(|own| TestData::new(judge, &own.problem)));
    let mut regenerated = regenerate(
        judge,
        &targets,
        &Vec::from_iter(&all),
        &mut report,
        progress,
    )?;
    check_determinism(judge, &mut regenerated, &mut report, progress)?;
    check_effects(judge, &regenerated, &mut report)?;
    for Regenerated {
        target,
        data,
        tests,
        checksums,
    } in regenerated
    {
        judge.scheduler.ensure_not_interrupted()?;
        let name = &data.problem.name;
        if report.findings.iter().all(|found| found.problem != *name) {
            if let Err(error) = store::store(target, &tests, checksums, &mut report) {
                report.findings.push(Finding::broken(name, None, error));
            }
            check_reference(data.problem, &tests, &mut report);
            report.warnings.extend(checker_warning(data, &tests)?);
        }
    }
    report.warnings.extend(judge.trim_cache());
    Ok(report)
}

/// Returns the problems all of whose tests could be made, and reports the others.
fn regenerate<'a>(
    judge: &Judge,
    targets: &'a [Target],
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
    for ((target, &data), tests) in targets.iter().zip(problems).zip(all) {
        let findings = tests.values.iter().filter_map(|test| test.finding.clone());
        let findings: Vec<_> = findings.chain(tests.error).collect();
        if findings.is_empty() {
            let plan = data.problem.authoring.generation.as_ref();
            let checksums = match plan.and_then(|plan| plan.checksums.as_ref()) {
                Some(path) => Some(TestFile::at(
                    path,
                    checksums::checksum_file(judge, &tests.values)?,
                )),
                None => None,
            };
            regenerated.push(Regenerated {
                target,
                data,
                tests: tests.values,
                checksums,
            });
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
    for (
        problem,
        Regenerated {
            data,
            tests,
            checksums,
            ..
        },
    ) in problems.iter().enumerate()
    {
        // Matching checksums show that an earlier run gave the same.
        if checksums
            .as_ref()
            .is_some_and(|own| own.is_unchanged(data.problem).unwrap_or(false))
        {
            continue;
        }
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
        let Regenerated { data, tests, .. } = &mut problems[problem];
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
    for Regenerated { data, tests, .. } in problems {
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

/// Says so if the checker or the interactor does not build, or if a new answer is not accepted.
fn checker_warning(data: &TestData<'_>, tests: &[RegeneratedTest<'_>]) -> Result<Option<String>> {
    let (scheduler, problem) = (&data.judge.scheduler, data.problem);
    if let Err(error) = scheduler.with_worker(|worker| build_checkers(data, worker))? {
        return Ok(Some(format!("{}: {error:#}", problem.name)));
    }
    if !matches!(&problem.rules.task, Task::Batch(batch) if !batch.checkers.is_empty()) {
        return Ok(None);
    }
    let faults = scheduler.map(tests, |worker, test| test.checker_fault(data, worker))?;
    let mut faults = faults.into_iter().flatten();
    Ok(faults.next().map(|first| match faults.count() {
        0 => format!("{}: {first}", problem.name),
        more => format!("{}: {first} (and {more} more)", problem.name),
    }))
}

/// Reports a reference that is missing, or that printed nothing on every test.
fn check_reference(problem: &Problem, tests: &[RegeneratedTest<'_>], report: &mut Regeneration) {
    let name = &problem.name;
    let solved = tests.iter().filter(|test| test.is_solved);
    let answers = Vec::from_iter(solved.filter_map(|test| test.answer.as_ref()));
    let has_effects = tests.iter().any(|test| test.observed.is_some());
    if !has_effects
        && !answers.is_empty()
        && answers.iter().all(|answer| matches!(answer.size(), Ok(0)))
    {
        report
            .warnings
            .push(format!("{name}: the reference printed nothing on any test"));
    }
    if problem.reference.is_some() || problem.rules.task.is_interactive() || problem.is_foreign() {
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
