//! `grader run`: grades the submissions, here or on a Slurm cluster, and writes the reports.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::cluster::ClusterFlags;
use super::empty_class::ensure_not_empty;
use super::flags::{ClassFlags, JudgeFlags, ProblemFlags};
use super::output::{OutputFlags, parse_percent};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::class::Class;
use crate::cluster::{grade_shard, slurm};
use crate::course::Course;
use crate::explain::explain;
use crate::grade::grade;
use crate::results::{Document, refresh_consensus_warnings, withhold_shared_reviews};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader run                              grade submissions/
  grader run sum.cpp                      grade one file, and see each test
  grader run --fail-under 100 -o out.xml  fail a CI job unless all is accepted")]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with 1 if any result scores less than this, a missing one included
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,
    /// Exit with 1 if any result is marked for review
    #[arg(long)]
    strict: bool,
    /// Add to each failure a small input that shows it and, for a C or C++ crash, the line
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    judging: JudgeFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let cluster = &arguments.cluster;
    let output = &arguments.output;
    ensure!(
        cluster.shard.is_none() || !output.needs_all_results(),
        "a shard has only part of each student's marks; save it with -o FILE.json, \
         and merge with `grader report`"
    );
    let mut course = arguments.problems.open()?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    if !output.allows_empty_class() || arguments.fail_under.is_some() {
        ensure_not_empty(&class, &paths)?;
    }

    // A Slurm task writes no reports. The process that submitted it does.
    if let Some(task) = cluster.slurm_task() {
        let document = grade_locally(arguments, &mut course, &class, &paths, interrupt)?;
        task.save_results(&document)?;
        return Ok(Status::Done);
    }

    output.check(class.gradebook.as_ref(), &course.problem_names())?;
    let roster = arguments.class.roster.as_ref();
    let roster = roster.map(|path| course.locate(path));
    output.check_class(&class, &paths, roster.as_deref())?;
    let mut document = if cluster.slurm.is_some() {
        cluster.grade_on_slurm(&course, &class, &arguments.judging, interrupt)?
    } else {
        grade_locally(arguments, &mut course, &class, &paths, interrupt)?
    };
    if !arguments.class.students.is_empty() {
        withhold_shared_reviews(&mut document);
    }
    output.deliver(&document)?;
    let minimum = arguments.fail_under;
    let scores_suffice = minimum.is_none_or(|percent| document.all_score_at_least(percent));
    let is_settled = !(arguments.strict && document.needs_review());
    Ok(Status::of(&document, scores_suffice && is_settled))
}

fn grade_locally(
    arguments: &Arguments,
    course: &mut Course,
    class: &Class,
    paths: &[PathBuf],
    interrupt: &Interrupt,
) -> Result<Document> {
    let mut options = arguments.judging.options(interrupt);
    let mut shard = arguments.cluster.shard;
    if let Some(task) = arguments.cluster.slurm_task() {
        options.jobs = options.jobs.or_else(slurm::allocated_cores);
        shard = Some(task.shard);
    }
    let judge = course.judge(options, paths)?;
    let mut document = match shard {
        Some(shard) => grade_shard(course, &judge, class, shard, &Bar::new())?,
        None => grade(course, &judge, class, None, &Bar::new())?,
    };
    if arguments.explain {
        explain(course, &judge, class, &mut document, &Bar::new());
    }
    refresh_consensus_warnings(&mut document);
    Ok(document)
}
