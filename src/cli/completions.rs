//! `grader completions`: prints the script with which a shell completes commands and flags.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::console;
use super::status::Status;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn execute(arguments: &Arguments, mut grader: Command) -> Result<Status> {
    // The script is made in memory, since the generator panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut grader, "grader", &mut script);
    console::print(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}
