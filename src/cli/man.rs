//! `grader man`: prints or installs manual pages that are made from the help text.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Command};
use clap_mangen::Man;

use super::console;
use super::status::Status;
use crate::files::write_atomically;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader man | man -l -                   read the main page
  grader man ~/.local/share/man/man1      install a page for each command")]
pub struct Arguments {
    /// Write every command's page into this folder [default: print the main page]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments, grader: Command) -> Result<Status> {
    let mut grader = grader.disable_help_subcommand(true);
    grader.build();
    let Some(folder) = &arguments.folder else {
        console::print(|out| Ok(page_of(&grader).render(out)?))?;
        return Ok(Status::Done);
    };
    let commands = grader.get_subcommands().chain([&grader]);
    for command in commands.filter(|command| !command.is_hide_set()) {
        let page = page_of(command);
        write_atomically(&folder.join(page.get_filename()), |out| page.render(out))?;
    }
    Ok(Status::Done)
}

fn page_of(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("grader ", env!("CARGO_PKG_VERSION")))
}
