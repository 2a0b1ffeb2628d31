//! `grader handout`: writes the workspace that students get.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::flags::{JudgeFlags, ProblemFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::export::handout::write_handout;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader handout                      pack every problem as handout.zip
  grader handout -p sum -o week1.zip  one problem")]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// The zip to write
    #[arg(short, long, value_name = "FILE", default_value = "handout.zip")]
    output: PathBuf,
    /// Add a GitHub workflow that tests each push with this copy of the grader's action
    #[arg(long, value_name = "OWNER/REPOSITORY@REF")]
    workflow: Option<String>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = arguments.problems.open()?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    course.list_unit_tests(&judge, &Bar::new())?;
    let notes = write_handout(
        &course,
        &judge,
        &arguments.output,
        arguments.workflow.as_deref(),
    )?;
    console::note(&format!("Wrote {}.", arguments.output.display()));
    notes.iter().for_each(|note| console::note(note));
    Ok(Status::Done)
}
