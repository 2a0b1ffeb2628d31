//! `grader doctor`: reports which languages and sandbox protections work on this machine. It runs
//! the hidden command `grader probe` in the sandbox to test each protection.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{JudgeFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use super::table_or_json::TableOrJson;
use crate::doctor::{Probe, check_health};
use crate::report;
use crate::results::HealthStatus;

#[derive(Args, Clone, Debug)]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// The workspace whose languages to try [default: the nearest folder with a grader.toml, from here upward]
    #[arg(short = 'C', value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The format of the report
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
    let options = arguments.judging.options(interrupt);
    let health = check_health(arguments.workspace.as_deref(), options, &Bar::new())?;
    arguments.format.print(&health, report::health)?;
    let mut checks = health.languages.iter().chain(&health.protections);
    let is_healthy = checks.all(|check| check.state != HealthStatus::Fails);
    Ok(Status::of_check(is_healthy))
}

pub fn execute_probe(arguments: &ProbeArguments) -> Status {
    let was_refused = !arguments.probe.attempt(&arguments.target);
    Status::of_check(was_refused)
}
