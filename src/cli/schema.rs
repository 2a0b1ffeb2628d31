//! `grader schema`: prints the JSON Schema of the results or of a settings file.

use anyhow::Result;
use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;

use super::console;
use super::status::Status;
use crate::config::{Settings, Workspace};
use crate::results::Document;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader schema problem > problem.json    for an editor that checks and completes problem.toml")]
pub struct Arguments {
    /// The kind of file whose schema to print
    kind: FileKind,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FileKind {
    /// What --format json prints
    Results,
    /// grader.toml
    Settings,
    /// problem.toml
    Problem,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    // Draft 7 is the version that TOML editors understand.
    let generator = SchemaSettings::draft07().into_generator();
    let schema = match arguments.kind {
        FileKind::Results => generator.into_root_schema_for::<Document>(),
        FileKind::Settings => generator.into_root_schema_for::<Workspace>(),
        FileKind::Problem => generator.into_root_schema_for::<Settings>(),
    };
    console::print_line(&serde_json::to_string_pretty(&schema)?)?;
    Ok(Status::Done)
}
