//! `grader init`: makes a workspace with an example problem, and lists the files that it created.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::status::Status;
use crate::report::escape_ci_commands;
use crate::scaffold::{Scaffold, Template, init};
use crate::text::one_line;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Nothing is overwritten. A folder that has problems or submissions gets only a grader.toml.

Examples:
  grader init                             make a workspace here
  grader init course --language cpp       make one in a new folder, with the example in C++")]
pub struct Arguments {
    /// The folder, which is created if it does not exist [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Start in this folder instead of the current one
    #[arg(short = 'C', value_name = "DIR")]
    start: Option<PathBuf>,
    /// The language of the example [default: the first of these that is installed]
    #[arg(long, value_enum)]
    language: Option<Template>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let mut folder: PathBuf = arguments.start.iter().chain(&arguments.folder).collect();
    if folder.as_os_str().is_empty() {
        folder.push(".");
    }
    let scaffold = init(&folder, arguments.language)?;
    print_scaffold(&scaffold)?;
    console::note(if scaffold.created.is_empty() {
        "This is a workspace already, and nothing was changed. `grader new NAME` adds a problem."
    } else {
        "In the workspace, `grader` grades the submissions and `grader new NAME` adds a problem."
    });
    Ok(Status::Done)
}

/// Prints the warnings, and the path of each file that was created.
pub fn print_scaffold(scaffold: &Scaffold) -> Result<()> {
    console::warn_all(&scaffold.warnings);
    for path in &scaffold.created {
        let line = format!("created  {}", one_line(&path.to_string_lossy()));
        console::print_line(&escape_ci_commands(&line))?;
    }
    Ok(())
}
