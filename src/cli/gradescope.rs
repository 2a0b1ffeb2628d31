//! `grader gradescope`: writes the zip that Gradescope takes as an assignment's autograder.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use super::console;
use super::duration::parse_duration;
use super::flags::ProblemFlags;
use super::status::Status;
use crate::export::gradescope::{AutograderOptions, binary_warning, write_autograder};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader gradescope                           pack every problem as autograder.zip
  grader gradescope -p sum --language rust    one problem, to be solved in Rust")]
pub struct Arguments {
    /// The zip to write
    #[arg(short, long, value_name = "FILE", default_value = "autograder.zip")]
    output: PathBuf,
    /// Install this language for students; may be repeated [default: c, cpp, python, java]
    #[arg(long = "language", value_name = "ID", value_delimiter = ',')]
    languages: Vec<String>,
    /// Also install this Ubuntu package, such as python3-numpy; may be repeated
    #[arg(long = "package", value_name = "NAME", value_delimiter = ',')]
    packages: Vec<String>,
    /// The build of the grader to pack [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The time allowed for grading one upload. Keep it a minute below the assignment's autograder timeout
    #[arg(long, value_name = "TIME", default_value = "9m", value_parser = parse_duration)]
    budget: Duration,
    /// Use no sandbox on Gradescope. An upload can then read the answers and write its own score
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    problems: ProblemFlags,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let course = arguments.problems.open()?;
    let binary = arguments.binary.clone();
    ensure!(
        binary.is_some() || cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "Gradescope runs x86-64 Linux, and this build is for another system; name a build for it with --binary"
    );
    let options = AutograderOptions {
        output: &arguments.output,
        binary: &binary.map_or_else(std::env::current_exe, Ok)?,
        languages: &arguments.languages,
        extra_packages: &arguments.packages,
        budget: arguments.budget,
        sandbox: !arguments.no_sandbox,
    };
    let autograder = write_autograder(&course, &options)?;
    console::warn_all(&autograder.warnings);
    if let Some(binary) = &arguments.binary
        && let Some(warning) = binary_warning(binary)?
    {
        console::warn(&warning);
    }
    console::note(&format!(
        "Wrote {}, which grades {} and installs {}.",
        arguments.output.display(),
        course.problem_names().join(", "),
        Vec::from_iter(autograder.packages).join(", ")
    ));
    console::note("Upload it to Gradescope as the assignment's autograder.");
    Ok(Status::Done)
}
