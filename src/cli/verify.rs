//! `grader verify`

use anyhow::Result;
use clap::Args;

use super::flags::{JudgeFlags, ProblemFlags};
use super::output::OutputFlags;
use super::progress::Bar;
use super::{Interrupt, Status};
use crate::workflow::verify::verify;

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = arguments.problems.open()?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    let document = verify(&mut course, &judge, &Bar::new())?;
    arguments.output.deliver(&document)?;
    Ok(Status::of(&document, document.results.iter().all(|result| result.as_expected != Some(false))))
}
