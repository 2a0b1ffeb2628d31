//! `grader doctor`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::JudgeFlags;
use super::list::TableOrJson;
use super::progress::Bar;
use super::{Interrupt, Status, console};
use crate::doctor::{Probe, examine};
use crate::report;
use crate::results::State;

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    /// The workspace whose languages to try [default: the nearest grader.toml upward]
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: TableOrJson,
    #[command(flatten)]
    judging: JudgeFlags,
}

#[derive(Args, Clone, Debug)]
pub struct ProbeArguments {
    probe: Probe,
    target: String,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let health = examine(
        arguments.workspace.as_deref(),
        arguments.judging.options(interrupt),
        &Bar::new(),
    )?;
    console::print(|out| match arguments.format {
        TableOrJson::Table => Ok(report::health(&health, &console::screen(), out)?),
        TableOrJson::Json => Ok(report::json(&health, out)?),
    })?;
    let fails = health
        .languages
        .iter()
        .chain(&health.protections)
        .any(|checkup| checkup.state == State::Fails);
    Ok(if fails {
        Status::CheckFailed
    } else {
        Status::Done
    })
}

pub fn probe(arguments: &ProbeArguments) -> Status {
    if arguments.probe.attempt(&arguments.target) {
        Status::CheckFailed
    } else {
        Status::Done
    }
}
