//! Checks that a checker accepts the stored answers, and that no checker or interactor accepts a
//! program that prints nothing.

use std::io::{BufReader, Read};

use anyhow::{Context, Result};

use super::verifier::Verifier;
use crate::authoring::{earns_points, for_each_test, rejection_of_answer};
use crate::judge::{
    Case, RunMode, TestData, Worker, build_checkers, check_output, open_answer, read_answer,
    run_case,
};
use crate::language::EXECUTABLE;
use crate::model::{Source, SourceFile};
use crate::results::Finding;
use crate::text::shorten;

/// Where empty output may be right for some tests, this many are tried for one that rejects it.
const MAX_SAMPLED_TESTS: usize = 20;
/// The most characters of an error that a warning quotes.
const MAX_CAUSE_CHARS: usize = 2000;

pub fn check(verifier: &mut Verifier<'_>) -> Result<()> {
    let Verifier {
        judge,
        problems,
        progress,
        ..
    } = *verifier;
    // In other tools' packages and in interactive tasks, an answer file may hold only what the
    // checker needs to know, and an empty output may be right. Those are only sampled.
    let (mut strict, mut sampled) = (Vec::new(), Vec::new());
    for (index, data) in problems.iter().enumerate() {
        if let Err(error) = judge
            .scheduler
            .with_worker(|worker| build_checkers(data, worker))?
        {
            verifier.fail(index, Finding::broken(&data.problem.name, None, error));
            continue;
        }
        match &data.problem.rules.task {
            task if task.uses_comparison() => {}
            task if task.is_interactive() || data.problem.is_foreign() => sampled.push(index),
            _ => strict.push(index),
        }
    }
    let strict_data: Vec<_> = strict.iter().map(|&index| problems[index]).collect();
    let try_test =
        |worker: &mut _, index: usize, test| try_checker(strict_data[index], worker, test);
    let all = for_each_test(
        judge,
        &strict_data,
        "trying the checkers",
        progress,
        try_test,
    )?;
    for (index, findings) in strict.into_iter().zip(all) {
        for finding in findings.values.into_iter().flatten().chain(findings.error) {
            verifier.fail(index, finding);
        }
    }
    let sample =
        |worker: &mut _, &index: &usize| always_accepts_empty_output(problems[index], worker);
    for (&index, accepts) in sampled.iter().zip(judge.scheduler.map(&sampled, sample)?) {
        let problem = problems[index].problem;
        let name = &problem.name;
        match accepts {
            Ok(false) => {}
            Ok(true) => {
                let is_interactive = problem.rules.task.is_interactive();
                let role = if is_interactive {
                    "interactor"
                } else {
                    "checker"
                };
                let message =
                    format!("the {role} accepts empty output on every test that was tried");
                let mut finding = Finding::failed(name, &problem.tests[0].name, message);
                finding.test = None;
                verifier.fail_unless_foreign(index, finding);
            }
            Err(error) => {
                let cause = shorten(&format!("{error:#}"), MAX_CAUSE_CHARS);
                let warning = format!("{name}: a program that prints nothing gets JE: {cause}");
                verifier.warnings.push(warning);
            }
        }
    }
    Ok(())
}

/// Gives the checker one test's stored answer, and then an empty output.
fn try_checker(data: &TestData<'_>, worker: &mut Worker, index: usize) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    // A test that cannot be made is reported with the inputs, or by the reference's result.
    let Ok(
        case @ Case {
            answer: Some(answer),
            ..
        },
    ) = &data.case(worker, index)
    else {
        return Ok(findings);
    };
    let failed = |message: &str| Finding::failed(&data.problem.name, &case.test.name, message);
    let is_blank = read_answer(data.problem, answer)?.trim_ascii().is_empty();
    if let Some(why) = rejection_of_answer(data, worker, case).context("given the stored answer")? {
        findings.push(failed(&format!(
            "the checker rejects the stored answer{why}"
        )));
    }
    if !is_blank {
        let result = check_output(data, worker, case, &Vec::new().into());
        let result = result.context("given empty output")?;
        if earns_points(result.verdict, result.credit) {
            findings.push(failed("the checker accepts empty output"));
        }
    }
    Ok(findings)
}

/// Runs a program that prints nothing on a sample of the tests whose answer is not blank.
fn always_accepts_empty_output(data: &TestData<'_>, worker: &mut Worker) -> Result<bool> {
    let problem = data.problem;
    let script = SourceFile {
        name: "silent".into(),
        data: b"#!/bin/sh\n".to_vec().into(),
    };
    let mut source = Source::new("silent", vec![script]);
    source.language = Some(EXECUTABLE.into());
    let program = data.judge.setter_program(worker, "program", &source)?;
    let stride = problem.tests.len().div_ceil(MAX_SAMPLED_TESTS).max(1);
    let mut was_accepted = false;
    for index in (0..problem.tests.len()).step_by(stride) {
        let Ok(case) = data.case(worker, index) else {
            return Ok(false);
        };
        if let Some(answer) = &case.answer
            && !problem.rules.task.is_interactive()
        {
            let mut bytes = BufReader::new(open_answer(problem, answer)?).bytes();
            if bytes.all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())) {
                continue;
            }
        }
        let run = run_case(data, worker, &program, &case, RunMode::Normal);
        let run = run.with_context(|| format!("test {}", case.test.name))?;
        if !earns_points(run.result.verdict, run.credit) {
            return Ok(false);
        }
        was_accepted = true;
    }
    Ok(was_accepted)
}
