//! `grader regen`: brings the generated inputs and the expected outputs up to date, or checks that
//! they are.

use anyhow::Result;
use clap::Args;

use super::console;
use super::flags::{JudgeFlags, ProblemFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use super::summary::SummaryFlags;
use crate::course::Inputs;
use crate::regen::regen;
use crate::report;
use crate::results::Finding;

/// The maximum number of errors that are printed for each problem. The JSON report has them all.
const MAX_PRINTED_ERRORS: usize = 30;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Each [[generate]] entry is run, each input validated, and each answer made by the reference.
A generated test that no entry names any more is removed.
A problem in which any of that fails is left as it is.

Examples:
  grader regen -p sum                     bring one problem's tests up to date
  grader regen --check                    fail a CI job if any file is out of date")]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// Write nothing; show what differs, and exit with 1 if anything does
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: SummaryFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let course = arguments.problems.open_for_regen()?;
    arguments.output.check(&Inputs::of_course(&course))?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    let outcome = regen(&course, &judge, !arguments.check, &Bar::new())?;
    console::warn_all(&outcome.warnings);
    print_findings(&outcome.findings);
    arguments.output.deliver(&outcome, report::regeneration)?;
    if outcome.findings.iter().any(|finding| finding.judge_error) {
        return Ok(Status::JudgeError);
    }
    let is_outdated = arguments.check && !outcome.changes.is_empty();
    Ok(Status::of_check(
        outcome.findings.is_empty() && !is_outdated,
    ))
}

fn print_findings(findings: &[Finding]) {
    for of_problem in findings.chunk_by(|a, b| a.problem == b.problem) {
        for finding in of_problem.iter().take(MAX_PRINTED_ERRORS) {
            console::error(&finding.to_string());
        }
        let omitted = of_problem.len().saturating_sub(MAX_PRINTED_ERRORS);
        if omitted > 0 {
            console::error(&format!("{}: and {omitted} more", of_problem[0].problem));
        }
    }
}
