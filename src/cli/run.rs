//! `grader run`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{ClassFlags, JudgeFlags, ProblemFlags};
use super::output::OutputFlags;
use super::progress::Bar;
use super::split::SplitFlags;
use super::{Interrupt, Status, console};
use crate::class::Class;
use crate::cluster::grade_shard;
use crate::course::Course;
use crate::explain::explain;
use crate::grade::grade;
use crate::report;
use crate::results::Document;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader run                              grade submissions/
  grader run sum.cpp                      grade one file, and see each test
  grader run --fail-under 100 -o out.xml  fail a CI job unless all is accepted")]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Exit with 1 if any result scores less than this, a missing one included
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub fail_under: Option<f64>,
    /// Add to each failure a small input that shows it and, for a C or C++ crash, the line
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub problems: ProblemFlags,
    #[command(flatten)]
    pub class: ClassFlags,
    #[command(flatten)]
    pub judging: JudgeFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub split: SplitFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let Arguments { split, output, .. } = arguments;
    ensure!(
        split.shard.is_none() || !output.has_totals(),
        "a shard has only part of each student's marks; save it with -o FILE.json, and merge with `grader report`"
    );
    let mut course = arguments.problems.open()?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    if !output.answers_an_upload() || arguments.fail_under.is_some() {
        ensure_someone(&class, &paths)?;
    }
    if !split.is_job() {
        output.check(class.gradebook.as_ref(), &course.problem_names())?;
        let roster = arguments
            .class
            .roster
            .as_ref()
            .map(|path| course.locate(path));
        output.check_class(&class, &paths, roster.as_deref())?;
    }
    let document = match split.grade_elsewhere(&course, &class, &arguments.judging, interrupt)? {
        Some(document) => document,
        None => grade_here(arguments, &mut course, &class, &paths, interrupt)?,
    };
    if split.is_job() {
        return split.hand_back(&document).map(|()| Status::Done);
    }
    output.deliver(&document)?;
    Ok(Status::of(
        &document,
        reaches(&document, arguments.fail_under),
    ))
}

fn grade_here(
    arguments: &Arguments,
    course: &mut Course,
    class: &Class,
    paths: &[PathBuf],
    interrupt: &Interrupt,
) -> Result<Document> {
    let mut options = arguments.judging.options(interrupt);
    options.jobs = options.jobs.or_else(|| arguments.split.allotted_cores());
    let judge = course.judge(options, paths)?;
    let mut document = match arguments.split.own_shard() {
        Some(shard) => grade_shard(course, &judge, class, shard, &Bar::new())?,
        None => grade(course, &judge, class, None, &Bar::new())?,
    };
    if arguments.explain {
        explain(course, &judge, class, &mut document, &Bar::new());
    }
    document
        .warnings
        .extend(report::consensus_warnings(&document));
    Ok(document)
}

pub fn ensure_someone(class: &Class, paths: &[PathBuf]) -> Result<()> {
    if class.students.is_empty() {
        class
            .warnings
            .iter()
            .for_each(|warning| console::warn(warning));
        class
            .unmatched
            .iter()
            .for_each(|file| console::warn(&format!("{}: {}", file.path, file.reason)));
    }
    let places: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    ensure!(
        !class.students.is_empty(),
        "there are no submissions in {}; file them as STUDENT/PROBLEM.EXT",
        places.join(", ")
    );
    Ok(())
}

/// Where a problem has no points to win, it is passed by being accepted.
pub fn reaches(document: &Document, percent: Option<f64>) -> bool {
    document.results.iter().all(|result| {
        let share = match result.trusted_score() {
            Some(score) if result.max_score > 0.0 => score / result.max_score,
            _ => f64::from(!result.verdict.is_failure()),
        };
        percent.is_none_or(|percent| share * 100.0 + 1e-7 >= percent)
    })
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("give a number from 0 to 100")
}
