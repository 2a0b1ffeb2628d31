//! `grader new`: adds a working example problem to a workspace, for the user to change.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::init::print_scaffold;
use super::status::Status;
use crate::config::Workspace;
use crate::course::problems_folder;
use crate::scaffold::{Template, new_problem};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
The problem has a statement, tests, a reference, a generator, a validator and a wrong solution.

Examples:
  grader new two-sum                      make problems/two-sum
  grader new maze --language cpp          with its programs in C++")]
pub struct Arguments {
    /// The problem's name, and that of its folder
    name: String,
    /// The language of its programs [default: the first of these that is installed]
    #[arg(long, value_enum)]
    language: Option<Template>,
    /// The workspace [default: the nearest grader.toml upward, else here]
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The folder of problems to put it in [default: problems/]
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let workspace = Workspace::open(arguments.workspace.as_deref())?;
    let problems = problems_folder(&workspace, arguments.problems.as_deref());
    let scaffold = new_problem(&workspace, &problems, &arguments.name, arguments.language)?;
    print_scaffold(&scaffold)?;
    console::note("Change it into your own problem, then run `grader regen` and `grader verify`.");
    Ok(Status::Done)
}
