//! `grader statement`: writes the problems' statements as one HTML page.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::console;
use super::flags::{JudgeFlags, ProblemFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::course::Inputs;
use crate::files::write_atomically;
use crate::statement::{Statement, find_statement, page};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
The text is the problem's statement.md, in which $…$ is a formula. The limits and the samples come
from the problem itself.

Examples:
  grader statement -p sum -o sum.html     one problem
  grader statement                        every problem, each on its own printed page")]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "statement.html")]
    output: PathBuf,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = arguments.problems.open()?;
    course.ensure_none_broken()?;
    let paths = Vec::from_iter(course.catalog.problems.iter().filter_map(find_statement));
    if paths.is_empty() {
        let folder = course.catalog.problems[0].package.folder.display();
        bail!("{folder} has no statement.md; write one");
    }
    Inputs::of_course(&course)
        .with(paths)
        .ensure_spared(&arguments.output)?;
    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    course.prepare(&judge, |_| true, &Bar::new())?;
    let (mut statements, mut warnings) = (Vec::new(), course.warnings());
    for data in course.test_data(&judge) {
        let name = &data.problem.name;
        let statement = Statement::read(&data).with_context(|| name.clone())?;
        if statement.path.is_none() {
            warnings.push(format!(
                "{name} has no statement.md, so only its limits and samples are shown"
            ));
        }
        statements.push(statement);
    }
    let page = page(&statements, &mut warnings)?;
    console::warn_all(&warnings);
    write_atomically(&arguments.output, |out| out.write_all(page.as_bytes()))?;
    console::note(&format!("Wrote {}.", arguments.output.display()));
    Ok(Status::Done)
}
