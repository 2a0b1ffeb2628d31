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
use crate::grade::{missing, problem_error, submission_error};
use crate::judge::{Judge, JudgeOptions};
use crate::model::milliseconds;
use crate::problem::Catalog;
use crate::report;
use crate::results::{ListedProblem, ListedSubmission, Listing, Verdict};

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format of the report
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
        submissions: list_submissions(&course, &class, planning_judge(&course, &class).as_ref()),
        warnings: [course.catalog.warnings, class.warning_messages()].concat(),
        unmatched: class.unmatched,
        students: class
            .students
            .into_iter()
            .map(|(name, own)| (name, own.identity))
            .collect(),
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
            framework: problem
                .unit_tests
                .as_ref()
                .map(|own| own.library.framework.id.clone()),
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

fn list_submissions(
    course: &Course,
    class: &Class,
    judge: Option<&Judge>,
) -> Vec<ListedSubmission> {
    let Catalog {
        problems, broken, ..
    } = &course.catalog;
    let problem_errors = Vec::from_iter(problems.iter().map(|own| problem_error(judge?, own)));
    let mut listed = Vec::new();
    for (name, student) in &class.students {
        let row = |problem: &String, verdict, reason| ListedSubmission {
            student: name.clone(),
            problem: problem.clone(),
            path: student
                .submissions
                .get(problem)
                .map(|own| own.source.label.clone()),
            verdict,
            reason,
        };
        for (problem, error) in problems.iter().zip(&problem_errors) {
            listed.push(match student.submissions.get(&problem.name) {
                Some(submission) => {
                    let own_error = || submission_error(judge?, problem, submission);
                    let error = error.clone().or_else(own_error);
                    row(&problem.name, error.as_ref().map(|_| Verdict::Je), error)
                }
                None => {
                    let result = missing(name, student, problem);
                    row(&problem.name, Some(result.verdict), result.message)
                }
            });
        }
        let errors = broken.iter();
        listed
            .extend(errors.map(|own| row(&own.name, Some(Verdict::Je), Some(own.reason.clone()))));
    }
    listed
}

/// A judge that only looks for toolchains. It runs no program, and so needs no sandbox.
fn planning_judge(course: &Course, class: &Class) -> Option<Judge> {
    let options = JudgeOptions {
        jobs: Some(1),
        uses_spare_cores: false,
        sandbox: false,
        reuse_results: true,
        fail_fast: false,
        interrupt: Default::default(),
    };
    let has_students = !class.students.is_empty();
    has_students.then(|| course.judge(options, &[]).ok())?
}
