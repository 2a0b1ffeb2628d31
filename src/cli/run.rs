//! `grader run`: grades the submissions, here or on a Slurm cluster, and writes the reports.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;

use super::cluster::ClusterFlags;
use super::deadline::stop_after;
use super::duration::parse_duration;
use super::empty_class::ensure_not_empty;
use super::flags::{ClassFlags, JudgeFlags, LimitFlags, ProblemFlags};
use super::marks_flag::{MarksFlag, is_part_of_class, scope_of_run};
use super::output::{OutputFlags, parse_percent};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use super::thresholds;
use crate::class::Class;
use crate::cluster::{grade_shard, slurm};
use crate::course::Course;
use crate::explain::explain;
use crate::grade::{grade, grade_keeping_unfinished};
use crate::marks::{self, Replace};
use crate::results::{Document, refresh_consensus_warnings, withhold_shared_reviews};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader run                              grade submissions/
  grader run sum.cpp                      grade one file, and see each test
  grader run sol.py --time-limit 1        in a folder with 1.in and 1.out, try a solution
  grader run --fail-under 100 -o out.xml  fail a CI job unless all is accepted")]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 if any result scores less than this. A missing submission scores 0
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,
    /// Exit with 1 if any result is marked for review
    #[arg(long)]
    strict: bool,
    /// For each failure, look for a small failing input. For a C or C++ crash, also find the line of code
    #[arg(long)]
    explain: bool,
    /// Stop after this long. An unfinished submission gets JE, with the results of the tests that did run
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    #[arg(conflicts_with_all = ["shard", "slurm"])]
    budget: Option<Duration>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    marks: MarksFlag,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let started = Instant::now();
    let cluster = &arguments.cluster;
    let output = &arguments.output;
    ensure!(
        cluster.shard.is_none() || !output.needs_all_results(),
        "a shard has only some of the results, and this format needs them all; save each shard \
         with -o FILE.json, and merge them with `grader report`"
    );
    let mut course = arguments.problems.open_with(arguments.limits.overrides())?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    course.allow_unanswered_tests(&class);
    if !output.allows_empty_class() || arguments.fail_under.is_some() {
        ensure_not_empty(&class, &paths)?;
    }

    // A Slurm task writes no reports. The process that submitted it does.
    if let Some(task) = cluster.slurm_task() {
        let document = grade_locally(arguments, &mut course, &class, &paths, started, interrupt)?;
        task.save_results(&document)?;
        return Ok(Status::Done);
    }

    output.check(class.gradebook.as_ref(), &course.problem_names())?;
    output.check_class(&class)?;
    let scope = || scope_of_run(&course, &class, &paths);
    let (marks, marks_file) = arguments.marks.read(&course.workspace, scope)?;
    output.check_inputs(
        &arguments
            .class
            .inputs(&course, &class, &paths)
            .with(marks_file),
        arguments.class.located_roster(&course).as_deref(),
        class.gradebook.as_ref(),
        class.students.keys(),
    )?;
    let mut document = if cluster.slurm.is_some() {
        cluster.grade_on_slurm(&course, &class, &arguments.judging, interrupt)?
    } else {
        grade_locally(arguments, &mut course, &class, &paths, started, interrupt)?
    };
    document.partial_class =
        !class.unselected.is_empty() || is_part_of_class(&course, &class, &paths);
    marks::apply(&mut document, &marks, Replace::All);
    if !arguments.class.students.is_empty() {
        withhold_shared_reviews(&mut document);
    }
    output.deliver(&document)?;
    let checks_hold = thresholds::are_met(&document, arguments.fail_under, arguments.strict);
    Ok(Status::of(&document, checks_hold))
}

fn grade_locally(
    arguments: &Arguments,
    course: &mut Course,
    class: &Class,
    paths: &[PathBuf],
    started: Instant,
    interrupt: &Interrupt,
) -> Result<Document> {
    let stop = match arguments.budget {
        Some(_) => Interrupt::default(),
        None => interrupt.clone(),
    };
    let mut options = arguments.judging.options(&stop);
    let mut shard = arguments.cluster.shard;
    if let Some(task) = arguments.cluster.slurm_task() {
        options.jobs = options.jobs.or_else(slurm::allocated_cores);
        shard = Some(task.shard);
    }
    let judge = course.judge(options, paths)?;
    if let Some(budget) = arguments.budget {
        stop_after(started, budget, interrupt.clone(), stop)?;
    }
    let output = &arguments.output;
    let mut document = match shard {
        Some(shard) => grade_shard(course, &judge, class, shard, &Bar::new())?,
        None if output.needs_interim_reports() => {
            let save = |document: &Document| output.deliver_interim(document);
            grade_keeping_unfinished(course, &judge, class, Some(&save), &Bar::new())?
        }
        None if arguments.budget.is_some() => {
            grade_keeping_unfinished(course, &judge, class, None, &Bar::new())?
        }
        None => grade(course, &judge, class, None, &Bar::new())?,
    };
    if arguments.explain {
        output.deliver_interim(&document);
        explain(course, &judge, class, &mut document, &Bar::new());
    }
    // When the budget ends a run, no result is left out: the unfinished ones are there as JE.
    document.incomplete &= interrupt.load(Ordering::Relaxed);
    refresh_consensus_warnings(&mut document);
    Ok(document)
}
