//! `grader init`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::{Status, console};
use crate::report::defuse;
use crate::scaffold::{Scaffold, Template, init};
use crate::text::one_line;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Nothing is overwritten. A folder that has problems or submissions gets only a grader.toml.

Examples:
  grader init                             make a workspace here
  grader init course --language cpp       make one in a new folder, with the example in C++")]
pub struct Arguments {
    /// The folder, which is made if need be [default: here]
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
    let given: PathBuf = arguments.start.iter().chain(&arguments.folder).collect();
    let folder = if given.as_os_str().is_empty() {
        Path::new(".")
    } else {
        &given
    };
    let scaffold = init(folder, arguments.language)?;
    let next = match scaffold.created.is_empty() {
        true => {
            "This is a workspace already, and nothing was changed. `grader new NAME` adds a problem."
        }
        false => {
            "In the workspace, `grader` grades the submissions and `grader new NAME` adds a problem."
        }
    };
    announce(&scaffold, next)
}

/// Lists what was made, and says what to do `next`.
pub fn announce(scaffold: &Scaffold, next: &str) -> Result<Status> {
    scaffold
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    let line = |path: &PathBuf| defuse(&format!("created  {}", one_line(&path.to_string_lossy())));
    console::print(|out| {
        Ok(scaffold
            .created
            .iter()
            .try_for_each(|path| writeln!(out, "{}", line(path)))?)
    })?;
    console::note(next);
    Ok(Status::Done)
}
