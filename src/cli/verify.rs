//! `grader verify`

use anyhow::Result;
use clap::Args;

use super::flags::{JudgeFlags, ProblemFlags};
use super::mutate::MutateFlags;
use super::output::OutputFlags;
use super::progress::Bar;
use super::{Interrupt, Status, console};
use crate::verify::verify;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
It validates the inputs, tries the checker, holds the reference and each solution to its
verdict, shows which test catches which solution, and suggests a time limit.

Examples:
  grader verify -p sum                    check one problem
  grader verify -p sum --mutate           also look for holes in its tests
  grader verify --problems contest.zip    check another tool's packages, as they are")]
pub struct Arguments {
    #[command(flatten)]
    mutating: MutateFlags,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = arguments.problems.open()?;
    arguments.output.check(None, &course.problem_names())?;
    arguments.mutating.check(&course)?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    let mut document = verify(&mut course, &judge, &Bar::new())?;
    let status = arguments.mutating.examine(&course, &judge, &mut document);
    arguments.output.deliver(&document)?;
    if arguments.output.format.is_some() || arguments.output.output.is_some() {
        document
            .findings()
            .for_each(|finding| console::error(&finding.to_string()));
    }
    Ok(status)
}
