//! `grader stress`: searches for an input on which one program fails, and shows the smallest found.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console;
use super::duration::parse_duration;
use super::flags::{JudgeFlags, LimitFlags, ProblemFlags, hide};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use super::summary::SummaryFlags;
use crate::build::BuildError;
use crate::config::Overrides;
use crate::course;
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
  grader stress mine.cpp -p sum --save           keep what is found as a test
  grader stress sol.py --generator gen.py --reference slow.py    in any folder")]
#[command(mut_arg("fail_fast", hide))]
pub struct Arguments {
    /// A source, a folder of sources or an executable
    file: PathBuf,
    /// A program that prints an input for the seed that it is given, in place of the problem's
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A right solution that answers those inputs, in place of the problem's
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// The generator's first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to try generated inputs
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    budget: Duration,
    /// How long to shrink a failing input
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    shrink_budget: Duration,
    /// Shrink this test's input instead of searching for a failing one
    #[arg(long, value_name = "TEST")]
    from: Option<String>,
    /// Keep the input and its answer as a test in tests/stress/
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: SummaryFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    for path in arguments.generator.iter().chain(&arguments.reference) {
        ensure!(
            path.exists(),
            "there is no {}; give the path of a program",
            path.display()
        );
    }
    let mut course = arguments.problems.open_with(Overrides {
        generator: arguments.generator.clone(),
        reference: arguments.reference.clone(),
        ..arguments.limits.overrides()
    })?;
    let names = course.problem_names();
    if names.len() != 1 {
        bail!("choose one problem with -p: {}", names.join(", "));
    }
    let path = course.locate(&arguments.file);
    let source = read_source(&path)?;
    arguments
        .output
        .check(&course::Inputs::of_course(&course).with([&path]))?;
    // A problem that has no tests cannot be graded, but its generator can still supply inputs.
    if let Some(broken) = course.catalog.broken.pop() {
        let Some(problem) = broken.without_tests else {
            let message = format!("{} cannot be judged: {}", broken.name, broken.reason);
            return Ok(report_judge_error(&message));
        };
        course.catalog.problems.push(*problem);
    }
    let judge = course.judge(arguments.judging.options(interrupt), &[path])?;
    course.prepare(&judge, |problem| !problem.tests.is_empty(), &Bar::new())?;
    judge.scheduler.ensure_not_interrupted()?;
    console::warn_all(&course.catalog.warnings);
    let status = search_and_report(arguments, &course.catalog.problems[0], &judge, &source);
    console::warn_all(judge.trim_cache().as_slice());
    status
}

fn search_and_report(
    arguments: &Arguments,
    problem: &Problem,
    judge: &Judge,
    source: &Source,
) -> Result<Status> {
    let options = stress_options(arguments, problem)?;
    let inputs = Inputs::new(judge, problem, arguments.seed);
    ensure!(
        !problem.tests.is_empty() || inputs.seed_count() > 0,
        "{} has no inputs to try; add tests, or give --generator and --reference",
        problem.name
    );
    let label = &source.label;
    let build = |worker: &mut _| judge.build_solution(worker, problem, source);
    let program = match judge.scheduler.with_worker(build)? {
        Ok(program) => program,
        Err(BuildError::Rejected(message)) => bail!("{label} does not compile:\n{message}"),
        Err(BuildError::Internal(message)) => return Ok(report_judge_error(&message)),
    };
    // This is a statement of its own, so that the bar is cleared before an error is printed.
    let outcome = stress(&inputs, &program, &options, &Bar::new());
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) if judge.scheduler.is_interrupted() => return Err(error),
        Err(error) => return Ok(report_judge_error(&format!("{error:#}"))),
    };
    if !outcome.found && !inputs.can_answer() && options.only_test.is_none() {
        let limitation = inputs.limitation().unwrap_or_default();
        bail!("{label} passes the tests, and {limitation}");
    }
    console::warn_all(&outcome.warnings);
    arguments.output.deliver(&outcome, report::stress)?;
    Ok(Status::of_check(!outcome.found))
}

fn stress_options(arguments: &Arguments, problem: &Problem) -> Result<StressOptions> {
    if arguments.save {
        ensure_writable(problem)?;
    }
    let only_test = arguments.from.as_ref().map(|name| find_test(problem, name));
    Ok(StressOptions {
        search_time: arguments.budget,
        shrink_time: arguments.shrink_budget,
        only_test: only_test.transpose()?,
        save: arguments.save,
    })
}

fn read_source(path: &Path) -> Result<Source> {
    let name = path.display();
    let metadata = path.metadata().context(format!("cannot read {name}"))?;
    if !metadata.is_file() && !metadata.is_dir() {
        bail!("{name} is not a regular file");
    }
    let mut source = Source::read_following_links(path)?;
    // It may be a student's folder, whose links must not bring other files into the sandbox.
    let root = path.canonicalize()?;
    let is_inside = |file: &Path| {
        file.canonicalize()
            .is_ok_and(|real| real.starts_with(&root))
    };
    let files = &mut source.files;
    files.retain(|file| file.data.path().is_some_and(is_inside));
    Ok(source)
}

fn report_judge_error(message: &str) -> Status {
    console::error(message);
    Status::JudgeError
}
