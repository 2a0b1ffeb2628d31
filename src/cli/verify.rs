//! `grader verify`: checks the problems themselves and, with `--mutate`, the strength of their
//! tests.

use std::time::Duration;

use anyhow::Result;
use clap::{Arg, Args};

use super::console;
use super::duration::parse_duration;
use super::flags::{JudgeFlags, LimitFlags, ProblemFlags, hide};
use super::output::OutputFlags;
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::course::Inputs;
use crate::mutation::{MutationOptions, mutate};
use crate::stress::ensure_writable;
use crate::verify::verify;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
It validates the inputs, tries the checker, checks that each solution gets its expected
verdict, shows which test catches which solution, and suggests a time limit.

Examples:
  grader verify -p sum                    check one problem
  grader verify -p sum --mutate           also look for mistakes that its tests miss
  grader verify --problems contest.zip    check another tool's packages, as they are")]
#[command(mut_args = help_for_setters)]
pub struct Arguments {
    #[command(flatten)]
    mutation: MutateFlags,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The strength of the tests")]
struct MutateFlags {
    /// Make small changes to the reference, and list those that pass every test
    #[arg(long)]
    mutate: bool,
    /// How long to try changed references for each problem
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "mutate")]
    #[arg(value_parser = parse_duration)]
    budget: Duration,
    /// The generator's first seed
    #[arg(long, value_name = "N", default_value_t = 1, requires = "mutate")]
    seed: u64,
    /// Save the inputs that expose a mistake which the tests miss, as new tests in tests/holes/
    #[arg(long, requires = "mutate")]
    save: bool,
}

/// Feedback and the formats for course platforms are accepted, but are of no use for solutions.
fn help_for_setters(flag: Arg) -> Arg {
    match flag.get_long() {
        Some("feedback" | "column") => hide(flag),
        Some("format") => flag.hide_possible_values(true).help(
            "The format of the report: table, json, junit, csv, markdown or html \
             [default: by the file's extension, else table]",
        ),
        Some("report") => {
            flag.help("Write this report as well, such as checks.xml; may be repeated")
        }
        _ => flag,
    }
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let output = &arguments.output;
    let mutation = &arguments.mutation;
    let mut course = arguments.problems.open_with(arguments.limits.overrides())?;
    // What could not be written afterwards is refused before anything is run.
    output.check(None, &course.problem_names())?;
    output.check_inputs(&Inputs::of_course(&course), None, None, [].iter())?;
    if mutation.save {
        for problem in &course.catalog.problems {
            ensure_writable(problem)?;
        }
    }

    let judge = course.judge(arguments.judging.options(interrupt), &[])?;
    let mut document = verify(&mut course, &judge, &Bar::new())?;
    let mut mutation_failed = false;
    if mutation.mutate {
        let options = MutationOptions {
            budget: mutation.budget,
            seed: mutation.seed,
            save: mutation.save,
        };
        mutation_failed = !mutate(&course, &judge, &options, &Bar::new(), &mut document);
    }

    output.deliver(&document)?;
    // The default table shows the findings, but another report may not.
    if output.format.is_some() || output.output.is_some() {
        for finding in document.findings() {
            console::error(&finding.to_string());
        }
    }
    let is_verified = document.passes_verification();
    // If verification failed as well, its finding may be the very thing that stopped the mutants.
    if mutation_failed && is_verified {
        return Ok(Status::JudgeError);
    }
    let has_holes = document.mutations.iter().any(|summary| summary.holes() > 0);
    Ok(Status::of(&document, is_verified && !has_holes))
}
