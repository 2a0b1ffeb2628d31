//! `grader list`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::flags::{ClassFlags, ProblemFlags};
use super::{Status, console};
use crate::class::Class;
use crate::course::Course;
use crate::model::milliseconds;
use crate::report;
use crate::results::{ListedProblem, ListedSubmission, Listing, MissingReason};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum TableOrJson {
    #[default]
    Table,
    Json,
}

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: TableOrJson,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    class: ClassFlags,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let course = arguments.problems.open()?;
    let mut paths = course.submission_paths(&arguments.paths);
    // A setter's workspace has no submissions yet.
    paths.retain(|path| path.exists() || !arguments.paths.is_empty());
    let listing = listing(&course, arguments.class.find(&course, &paths)?);
    listing
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    console::print(|out| match arguments.format {
        TableOrJson::Table => Ok(report::listing(&listing, &console::screen(), out)?),
        TableOrJson::Json => Ok(report::json(&listing, out)?),
    })?;
    Ok(Status::Done)
}

fn listing(course: &Course, class: Class) -> Listing {
    let problems = course.catalog.problems.iter().map(|problem| ListedProblem {
        name: problem.name.clone(),
        format: Some(problem.package.format),
        tests: problem.tests.len(),
        time_limit_ms: problem
            .derived_time
            .is_none()
            .then_some(milliseconds(problem.rules.limits.time)),
        memory_limit_kib: Some(problem.rules.limits.memory / 1024),
        fault: None,
    });
    let broken = course.catalog.broken.iter();
    let broken = broken.map(|it| ListedProblem {
        name: it.name.clone(),
        fault: Some(it.reason.clone()),
        ..ListedProblem::default()
    });
    let names = &course.problem_names();
    let submissions = class.students.iter().flat_map(|(name, student)| {
        names.iter().map(|problem| {
            let path = student
                .submissions
                .get(problem)
                .map(|submission| submission.source.label.clone());
            let reason = MissingReason::describe_all(&student.missing).filter(|_| path.is_none());
            ListedSubmission {
                student: name.clone(),
                problem: problem.clone(),
                path,
                reason,
            }
        })
    });
    Listing {
        problems: problems.chain(broken).collect(),
        submissions: submissions.collect(),
        unmatched: class.unmatched,
        warnings: [&course.catalog.warnings[..], &class.warnings].concat(),
    }
}
