//! `grader stress`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::flags::{JudgeFlags, ProblemFlags};
use super::progress::Bar;
use super::summary::SummaryFlags;
use super::{Interrupt, Status, console};
use crate::build::BuildError;
use crate::course::Course;
use crate::grade::find_test;
use crate::judge::Judge;
use crate::model::Source;
use crate::problem::Problem;
use crate::report;
use crate::stress::{Inputs, StressOptions, ensure_writable, stress};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader stress mine.cpp -p sum                  the smallest input on which mine.cpp fails
  grader stress mine.cpp -p sum --budget 2m      search for longer
  grader stress mine.cpp -p sum --save           keep what is found as a test")]
pub struct Arguments {
    /// A source, a folder of sources or an executable
    file: PathBuf,
    /// The generator's first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to try generated inputs
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    budget: Duration,
    /// How long to shrink a failing input
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_budget: Duration,
    /// Shrink this test, and search no further
    #[arg(long, value_name = "TEST")]
    from: Option<String>,
    /// Keep the input and its answer as a test in tests/stress/
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: SummaryFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = arguments.problems.open()?;
    let names = course.problem_names();
    ensure!(
        names.len() == 1,
        "choose one problem with -p: {}",
        names.join(", ")
    );
    let path = course.locate(&arguments.file);
    let source = source_at(&path)?;
    if let Some(broken) = course.catalog.broken.pop() {
        match broken.without_tests {
            Some(problem) => course.catalog.problems.push(*problem),
            None => {
                return Ok(fault(&format!(
                    "{} cannot be judged: {}",
                    broken.name, broken.reason
                )));
            }
        }
    }
    let judge = course.judge(arguments.judging.options(interrupt), &[path])?;
    course.derive_time_limits(&judge, |problem| !problem.tests.is_empty(), &Bar::new())?;
    course
        .catalog
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    let status = examine(arguments, &course, &judge, &source);
    judge
        .trim_cache()
        .iter()
        .for_each(|warning| console::warn(warning));
    status
}

fn examine(
    arguments: &Arguments,
    course: &Course,
    judge: &Judge,
    source: &Source,
) -> Result<Status> {
    let problem = &course.catalog.problems[0];
    let options = arguments.options(problem)?;
    let inputs = Inputs::new(judge, problem, arguments.seed);
    let name = &problem.name;
    ensure!(
        !problem.tests.is_empty() || inputs.seed_count() > 0,
        "{name} has no inputs to try; add tests, or generator.<ext> and reference.<ext>"
    );
    let build = |worker: &mut _| judge.build_solution(worker, problem, source);
    let program = match judge.scheduler.with_worker(build)? {
        Ok(program) => program,
        Err(BuildError::Rejected(message)) => {
            bail!("{} does not compile:\n{message}", source.label)
        }
        Err(BuildError::Fault(message)) => return Ok(fault(&message)),
    };
    let outcome = stress(&inputs, &program, &options, &Bar::new());
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(_) if judge.scheduler.is_interrupted() => return Ok(Status::Interrupted),
        Err(error) => return Ok(fault(&format!("{error:#}"))),
    };
    if !outcome.found && !inputs.can_answer() && options.only_test.is_none() {
        bail!(
            "{} passes the tests, and {}",
            source.label,
            inputs.limitation().unwrap_or_default()
        );
    }
    outcome
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    arguments.output.deliver(&outcome, report::stress)?;
    Ok(if outcome.found {
        Status::CheckFailed
    } else {
        Status::Done
    })
}

impl Arguments {
    fn options(&self, problem: &Problem) -> Result<StressOptions> {
        if self.save {
            ensure_writable(problem)?;
        }
        let from = self
            .from
            .as_ref()
            .map(|name| find_test(problem, name))
            .transpose()?;
        Ok(StressOptions {
            search_time: self.budget,
            shrink_time: self.shrink_budget,
            only_test: from,
            save: self.save,
        })
    }
}

fn source_at(path: &Path) -> Result<Source> {
    let metadata = path
        .metadata()
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        metadata.is_file() || metadata.is_dir(),
        "{} is not a regular file",
        path.display()
    );
    let (mut source, home) = (Source::trusted(path)?, path.canonicalize()?);
    // It may be a student's folder, whose links must not bring other files into the sandbox.
    source.files.retain(|file| {
        file.data
            .path()
            .and_then(|it| it.canonicalize().ok())
            .is_some_and(|it| it.starts_with(&home))
    });
    Ok(source)
}

fn fault(message: &str) -> Status {
    console::error(message);
    Status::JudgeError
}

/// Seconds, or a number with `ms`, `s`, `m` or `h`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let units = [
        ("", 1.0),
        ("s", 1.0),
        ("ms", 0.001),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3600.0),
    ];
    let unit = units
        .into_iter()
        .find(|(name, _)| *name == &text[number.len()..]);
    let seconds = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(unit)
        .map(|(number, (_, unit))| number * unit);
    seconds
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or("give a time such as 30, 500ms, 10s or 2m")
}
