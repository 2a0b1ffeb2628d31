//! `grader regen`

use anyhow::Result;
use clap::Args;

use super::flags::{JudgeFlags, ProblemFlags};
use super::progress::Bar;
use super::summary::SummaryFlags;
use super::{Interrupt, Status, console};
use crate::regen::regen;
use crate::report;

/// The JSON has them all.
const MAX_ERRORS: usize = 30;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Each [[generate]] entry is run, each input validated, and each answer made by the reference.
A problem in which any of that fails is left as it is.

Examples:
  grader regen -p sum                     bring one problem's tests up to date
  grader regen --check                    fail a CI job if any file is out of date")]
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
    let course = arguments.problems.open()?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    let report = regen(&course, &judge, !arguments.check, &Bar::new())?;
    report
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    for findings in report.findings.chunk_by(|a, b| a.problem == b.problem) {
        findings
            .iter()
            .take(MAX_ERRORS)
            .for_each(|finding| console::error(&finding.to_string()));
        if let more @ 1.. = findings.len().saturating_sub(MAX_ERRORS) {
            console::error(&format!("{}: and {more} more", findings[0].problem));
        }
    }
    arguments.output.deliver(&report, report::regeneration)?;
    Ok(
        if report.findings.iter().any(|finding| finding.judge_error) {
            Status::JudgeError
        } else if !report.findings.is_empty() || arguments.check && !report.changes.is_empty() {
            Status::CheckFailed
        } else {
            Status::Done
        },
    )
}
