//! The checker accepts the stored answers, and neither it nor an interactor accepts silence.

use std::io::{BufReader, Read};

use anyhow::{Context, Result, bail};

use super::Audit;
use crate::check::protocol::CheckerResult;
use crate::judge::survey::{Surveyed, survey};
use crate::judge::{Case, Detail, Judge, Prepared, Worker};
use crate::language::EXECUTABLE;
use crate::model::{Source, SourceFile};
use crate::problem::{Credit, Problem};
use crate::results::{Finding, Verdict};

/// How many tests must accept silence, with none that rejects it, where that may be right for some.
const MAX_TRIES: usize = 20;

impl Audit<'_> {
    pub(super) fn check_juries(&mut self) -> Result<()> {
        let (judge, all) = (self.judge, self.problems.clone());
        let has_jury = |at: &usize| {
            all[*at].problem.rules.task.interactor().is_some()
                || !all[*at].problem.rules.task.checkers().is_empty()
        };
        let (strict, lenient): (Vec<_>, Vec<_>) = (0..all.len())
            .filter(has_jury)
            .partition(|&at| answers_are_outputs(all[at].problem));
        let problems: Vec<_> = strict.iter().map(|&at| all[at]).collect();
        let tried = survey(
            judge,
            &problems,
            ("trying the checkers", self.progress),
            |worker, turn, index| try_checker(judge, worker, problems[turn], index),
        )?;
        for (at, Surveyed { done, fault }) in strict.into_iter().zip(tried) {
            done.into_iter()
                .flatten()
                .chain(fault)
                .for_each(|finding| self.fail(at, finding));
        }
        let tried = judge.map(&lenient, |worker, &at| {
            accepts_silence_throughout(judge, worker, all[at])
        })?;
        for (at, accepts) in lenient.into_iter().zip(tried) {
            let Problem {
                name, tests, rules, ..
            } = all[at].problem;
            let interactor = rules.task.interactor();
            let role = if interactor.is_some() {
                "interactor"
            } else {
                "checker"
            };
            match accepts {
                Ok(false) => {}
                Ok(true) => {
                    let message =
                        format!("the {role} accepts empty output on every test that was tried");
                    self.fail_unless_foreign(
                        at,
                        Finding {
                            test: None,
                            ..Finding::failed(name, &tests[0].name, message)
                        },
                    );
                }
                Err(error) => self.warnings.push(format!(
                    "{name}: a program that prints nothing gets JE: {error:#}"
                )),
            }
        }
        Ok(())
    }
}

/// Elsewhere an answer file may hold only what the checker needs to know, and a blank output may be right.
fn answers_are_outputs(problem: &Problem) -> bool {
    !problem.is_foreign() && problem.rules.task.interactor().is_none()
}

fn try_checker(
    judge: &Judge,
    worker: &mut Worker,
    prepared: &Prepared<'_>,
    index: usize,
) -> Result<Vec<Finding>> {
    // A test that cannot be made is reported with the inputs, or by the reference's result.
    let Ok(
        case @ Case {
            answer: Some(_), ..
        },
    ) = &judge.case(worker, prepared, index)
    else {
        return Ok(Vec::new());
    };
    let mut answer = Vec::new();
    if let Some(stored) = &case.answer {
        prepared.read_answer(stored)?.read_to_end(&mut answer)?;
    }
    let (is_blank, mut faults) = (answer.trim_ascii().is_empty(), Vec::new());
    let own = judge
        .check_output(worker, prepared, case, &answer.into())
        .context("given the stored answer")?;
    if !gives_credit(&own) {
        let why = own
            .message
            .map(|message| format!(": {message}"))
            .unwrap_or_default();
        faults.push(format!("the checker rejects the stored answer{why}"));
    }
    if !is_blank
        && gives_credit(
            &judge
                .check_output(worker, prepared, case, &Vec::new().into())
                .context("given empty output")?,
        )
    {
        faults.push("the checker accepts empty output".into());
    }
    Ok(faults
        .into_iter()
        .map(|fault| Finding::failed(&prepared.problem.name, &case.test.name, fault))
        .collect())
}

fn accepts_silence_throughout(
    judge: &Judge,
    worker: &mut Worker,
    prepared: &Prepared<'_>,
) -> Result<bool> {
    let (problem, mut accepts) = (prepared.problem, false);
    let file = SourceFile {
        name: "silent".into(),
        data: b"#!/bin/sh\n".to_vec().into(),
    };
    let silent = Source {
        language: Some(EXECUTABLE.into()),
        ..Source::new("silent", vec![file])
    };
    let silent = judge.setter_program(worker, "program", &silent)?;
    for index in (0..problem.tests.len()).step_by(problem.tests.len().div_ceil(MAX_TRIES).max(1)) {
        let Ok(case) = judge.case(worker, prepared, index) else {
            return Ok(false);
        };
        if let Some(answer) = case
            .answer
            .as_ref()
            .filter(|_| problem.rules.task.interactor().is_none())
            && BufReader::new(prepared.read_answer(answer)?)
                .bytes()
                .all(|byte| byte.is_ok_and(|it| it.is_ascii_whitespace()))
        {
            continue;
        }
        let judged = judge.judge_case(worker, prepared, &silent, &case, Detail::Brief);
        let ruling = CheckerResult {
            verdict: judged.result.verdict,
            credit: judged.credit,
            message: judged.result.message,
        };
        if ruling.verdict == Verdict::Je {
            bail!(
                "test {}: {}",
                case.test.name,
                ruling.message.unwrap_or_default()
            );
        }
        accepts = gives_credit(&ruling);
        if !accepts {
            break;
        }
    }
    Ok(accepts)
}

fn gives_credit(ruling: &CheckerResult) -> bool {
    let (Credit::Share(credit) | Credit::Points(credit)) = ruling.credit;
    ruling.verdict == Verdict::Ac && credit > 0.0
}
