//! `grader new`: adds a working example problem to a workspace, for the user to change.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::init::print_scaffold;
use super::status::Status;
use crate::config::Workspace;
use crate::course::problems_folder;
use crate::scaffold::{Assignment, Template, new_problem};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
The problem has a statement, tests, a reference and a wrong solution. A contest problem also has a
generator and a validator.

Examples:
  grader new two-sum                      make problems/two-sum
  grader new maze --language cpp          with its programs in C++
  grader new lab1 --template prompts      an assignment whose programs ask for their input")]
pub struct Arguments {
    /// The problem's name, and that of its folder
    name: String,
    /// The language of its programs [default: the first of these that is installed]
    #[arg(long, value_enum)]
    language: Option<Template>,
    /// The kind of problem or assignment to start from [default: a plain contest problem]
    #[arg(long, value_enum, conflicts_with = "language")]
    template: Option<Assignment>,
    /// The workspace [default: the nearest folder with a grader.toml, from here upward, or else this one]
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The folder of problems to put it in [default: problems/]
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let workspace = Workspace::open(arguments.workspace.as_deref())?;
    let problems = problems_folder(&workspace, arguments.problems.as_deref());
    let scaffold = new_problem(
        &workspace,
        &problems,
        &arguments.name,
        arguments.language,
        arguments.template,
    )?;
    print_scaffold(&scaffold)?;
    let commands = match arguments.template {
        Some(Assignment::Pytest | Assignment::Junit) => "`grader verify`",
        _ => "`grader regen` and `grader verify`",
    };
    console::note(&format!(
        "Change it into your own problem, then run {commands}."
    ));
    Ok(Status::Done)
}
