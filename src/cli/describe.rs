//! `grader completions`, `man` and `schema`: the grader describes itself to other programs.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use schemars::generate::SchemaSettings;

use super::{Command, Status, console};
use crate::config::{Settings, Workspace};
use crate::files::write_atomically;
use crate::results::Document;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct Completions {
    shell: Shell,
}

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader man | man -l -                   read the main page
  grader man ~/.local/share/man/man1      install a page for each command")]
pub struct Manual {
    /// Write every command's page into this folder [default: print the main page]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader schema problem > problem.json    for an editor that checks and completes problem.toml")]
pub struct Schema {
    file: Described,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Described {
    /// What --format json prints
    Results,
    /// grader.toml
    Settings,
    /// problem.toml
    Problem,
}

pub fn completions(arguments: &Completions) -> Result<Status> {
    // Into memory first, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut Command::command(),
        "grader",
        &mut script,
    );
    console::print(|out| Ok(out.write_all(&script)?)).map(|()| Status::Done)
}

pub fn manual(arguments: &Manual) -> Result<Status> {
    let mut grader = Command::command().disable_help_subcommand(true);
    grader.build();
    let page = |command: &clap::Command| {
        Man::new(command.clone()).source(concat!("grader ", env!("CARGO_PKG_VERSION")))
    };
    match &arguments.folder {
        None => console::print(|out| Ok(page(&grader).render(out)?))?,
        Some(folder) => {
            for page in grader
                .get_subcommands()
                .chain([&grader])
                .filter(|it| !it.is_hide_set())
                .map(page)
            {
                write_atomically(&folder.join(page.get_filename()), |out| page.render(out))?;
            }
        }
    }
    Ok(Status::Done)
}

pub fn schema(arguments: &Schema) -> Result<Status> {
    // The draft that editors of TOML know.
    let generator = SchemaSettings::draft07().into_generator();
    let schema = match arguments.file {
        Described::Results => generator.into_root_schema_for::<Document>(),
        Described::Settings => generator.into_root_schema_for::<Workspace>(),
        Described::Problem => generator.into_root_schema_for::<Settings>(),
    };
    console::print(|out| Ok(writeln!(out, "{}", serde_json::to_string_pretty(&schema)?)?))
        .map(|()| Status::Done)
}
