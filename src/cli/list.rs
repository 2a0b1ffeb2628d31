//! `grader list`: shows the problems, and which file would be graded for each student, without
//! running anything.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::flags::{ClassFlags, ProblemFlags};
use super::status::Status;
use super::table_or_json::TableOrJson;
use crate::class::Class;
use crate::course::Course;
use crate::model::milliseconds;
use crate::problem::Catalog;
use crate::report;
use crate::results::{ListedProblem, ListedSubmission, Listing, MissingReason};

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
    if arguments.paths.is_empty() {
        // A problem setter's workspace may have no folder of submissions yet.
        paths.retain(|path| path.exists());
    }
    let class = arguments.class.find(&course, &paths)?;
    let listing = Listing {
        problems: list_problems(&course.catalog),
        layouts: class
            .layout
            .layouts
            .iter()
            .map(ToString::to_string)
            .collect(),
        submissions: list_submissions(&course, &class),
        warnings: [course.catalog.warnings, class.warning_messages()].concat(),
        unmatched: class.unmatched,
    };
    console::warn_all(&listing.warnings);
    arguments.format.print(&listing, report::listing)?;
    Ok(Status::Done)
}

fn list_problems(catalog: &Catalog) -> Vec<ListedProblem> {
    let usable = catalog.problems.iter().map(|problem| {
        let limits = problem.rules.limits;
        let is_time_stated = problem.derived_time.is_none();
        ListedProblem {
            name: problem.name.clone(),
            format: Some(problem.package.format),
            tests: problem.tests.len(),
            time_limit_ms: is_time_stated.then_some(milliseconds(limits.time)),
            memory_limit_kib: Some(limits.memory / 1024),
            fault: None,
        }
    });
    let broken = catalog.broken.iter().map(|problem| ListedProblem {
        name: problem.name.clone(),
        fault: Some(problem.reason.clone()),
        ..ListedProblem::default()
    });
    usable.chain(broken).collect()
}

fn list_submissions(course: &Course, class: &Class) -> Vec<ListedSubmission> {
    let mut listed = Vec::new();
    for (name, student) in &class.students {
        for problem in course.problem_names() {
            let (path, reason) = match student.submissions.get(&problem) {
                Some(submission) => (Some(submission.source.label.clone()), None),
                None => (None, MissingReason::describe_all(&student.missing)),
            };
            listed.push(ListedSubmission {
                student: name.clone(),
                problem,
                path,
                reason,
            });
        }
    }
    listed
}
