//! `grader export`: writes one problem as a package for a contest system.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};

use super::console;
use super::flags::{JudgeFlags, ProblemFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::export::kattis::{Version, short_name, write_package};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader export -p sum                    write sum.zip, for Kattis or DOMjudge
  grader export -p sum -o out/sum         write a folder, for problemtools' verifyproblem
  grader export -p sum --format-version 2025-09 -o out/sum    the same, for BAPCtools")]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// The package format
    #[arg(long, value_enum, default_value = "kattis")]
    format: PackageFormat,
    /// The version of the package format
    #[arg(
        long,
        value_enum,
        value_name = "VERSION",
        default_value = "2023-07-draft"
    )]
    format_version: Version,
    /// The zip to write, or a new folder [default: the problem's name, with .zip]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PackageFormat {
    /// The problem package format of Kattis, the ICPC and DOMjudge
    #[value(alias = "icpc", alias = "domjudge")]
    Kattis,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let PackageFormat::Kattis = arguments.format;
    let course = arguments.problems.open()?;
    let names = course.problem_names();
    let [name] = &names[..] else {
        bail!("choose one problem with -p: {}", names.join(", "));
    };
    course.ensure_none_broken()?;
    console::warn_all(&course.warnings());
    let output = arguments
        .output
        .clone()
        .unwrap_or_else(|| format!("{}.zip", short_name(name)).into());
    let mut options = arguments.judging.options(interrupt);
    // A solution is filed by all of its verdicts.
    options.fail_fast = false;
    let judge = course.judge(options, &[])?;
    let data = &course.test_data(&judge)[0];
    let warnings = write_package(
        &course,
        data,
        arguments.format_version,
        &output,
        &Bar::new(),
    );
    for warning in warnings.with_context(|| format!("cannot export {name}"))? {
        console::warn(&format!("{name}: {warning}"));
    }
    console::note(&format!("Wrote {}.", output.display()));
    Ok(Status::Done)
}
