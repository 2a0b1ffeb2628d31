//! Completes an evaluator's evidence with what the test gave the program, and how the run ended.

use anyhow::Result;

use super::attempt::{Attempt, Detail, ExpectedStatus};
use super::case::{open_answer, open_input};
use super::evaluator::Assessment;
use crate::check;
use crate::problem::Test;
use crate::results::{Evidence, ExitStatus, GivenFile, Verdict};
use crate::sandbox::{ExitReason, RunOutcome};
use crate::text::without_middle;

const MAX_GIVEN_FILES: usize = 5;

pub fn evidence(
    attempt: Attempt<'_>,
    outcome: &RunOutcome,
    assessment: &mut Assessment,
) -> Result<Evidence> {
    let Attempt { problem, case, .. } = attempt;
    let mut evidence = std::mem::take(&mut assessment.evidence);
    let has_excerpts = !evidence.expected.text.is_empty() || !evidence.actual.text.is_empty();
    if !has_excerpts && evidence.compared.is_none() {
        if let Some(answer) = &case.answer {
            evidence.expected = check::excerpt(open_answer(problem, answer)?)?;
        }
        evidence.actual = check::excerpt(&assessment.output_head[..])?;
    }
    if assessment.result.verdict != Verdict::Wa {
        evidence.hint = None;
    }
    evidence.input = check::excerpt(open_input(problem, &case.input)?)?;
    add_call(case.test, &mut evidence)?;
    evidence.status = match (attempt.status, outcome.exit_reason) {
        (ExpectedStatus::Stated(expected), ExitReason::Exited(actual)) => Some(ExitStatus {
            expected: expected.into(),
            actual,
        }),
        _ => None,
    };
    evidence.stderr = attempt.program.readable_errors(&outcome.stderr);
    if attempt.detail == Detail::Brief {
        evidence.stderr = without_middle(&evidence.stderr);
    }
    Ok(evidence)
}

/// Adds the test's command, arguments and files.
fn add_call(test: &Test, evidence: &mut Evidence) -> Result<()> {
    evidence.command = test.command.as_deref().map(without_middle);
    if !test.args.is_empty() {
        let quoter = shlex::Quoter::new().allow_nul(true);
        let line = quoter.join(test.args.iter().map(String::as_str))?;
        evidence.arguments = Some(without_middle(&line));
    }
    // A test's own files come after those that all tests share.
    let skipped = test.files.len().saturating_sub(MAX_GIVEN_FILES);
    for file in &test.files[skipped..] {
        evidence.files.push(GivenFile {
            name: file.name.to_string_lossy().into(),
            start: check::excerpt(file.data.open()?)?,
        });
    }
    Ok(())
}
