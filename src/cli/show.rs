//! `grader show`: grades one submission, and shows one of its tests in full detail.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console;
use super::flags::{JudgeFlags, LimitFlags, ProblemFlags};
use super::marks_flag::{MarksFlag, scope_of_run};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::class::{Class, UnknownStudent};
use crate::course::{ClassOptions, Course};
use crate::grade::{Candidates, find_test, grade, inspect};
use crate::marks::{self, Replace};
use crate::model::Layout;
use crate::report;
use crate::results::Verdict;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader show ada sum                     every test, and the first that fails in full
  grader show ada sum sample/1            one test
  grader show ada sum --from week1.zip    a student in a download")]
pub struct Arguments {
    /// The student's name or id
    student: String,
    /// The problem's name
    problem: String,
    /// The test's name [default: the first that fails]
    test: Option<String>,
    /// Where the submissions are [default: submissions/]
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// The class list, from which students get their full names
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Who is in which team, as for `grader run`
    #[arg(long, value_name = "FILE")]
    teams: Option<PathBuf>,
    /// How the submissions are laid out [default: detected from the names of the files]
    #[arg(long, value_enum)]
    layout: Option<Layout>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    marks: MarksFlag,
    #[command(flatten)]
    judging: JudgeFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut problem_flags = arguments.problems.clone();
    problem_flags.wanted = vec![arguments.problem.clone()];
    let mut course = problem_flags.open_with(arguments.limits.overrides())?;
    let paths = course.submission_paths(&arguments.from);
    let class = find_student(arguments, &course, &paths)?;
    course.allow_unanswered_tests(&class);
    let scope = || scope_of_run(&course, &class, &paths);
    let (marks, _) = arguments.marks.read(&course.workspace, scope)?;
    let judge = course.judge(arguments.judging.options(interrupt), &paths)?;
    course.list_unit_tests(&judge, &Bar::new())?;
    let requested_index = match (course.catalog.problems.first(), &arguments.test) {
        (Some(problem), Some(name)) => Some(find_test(problem, name)?),
        _ => None,
    };

    let mut document = grade(&mut course, &judge, &class, None, &Bar::new())?;
    marks::apply(&mut document, &marks, Replace::All);
    console::warn_all(&document.warnings);
    let status = Status::of(&document, true);
    let shown = report::with_roster_names(&document)
        .into_owned()
        .results
        .pop();
    let mut result = shown.context("interrupted")?;

    // Grading keeps little of a test's input and output, so the test to show is run again.
    if let Some(index) = requested_index.or(result.deciding_index())
        && let Some(problem) = course.catalog.problems.first()
        && let Some(student) = class.students.values().next()
        && let Some(submission) = student.submissions.values().next()
        && let submission = submission.attempt_with(result.path.as_ref())
        && let candidates = Candidates::new(&submission.source, &submission.alternatives)
        && let source = candidates.graded(&result)
        && let Some(test) = result.tests.get_mut(index)
        && test.verdict != Verdict::Je
        && !test.check
        && !source.holds_outputs
    {
        let rerun = inspect(&judge, problem, source, index)?;
        match test.verdict {
            Verdict::Skipped => *test = rerun,
            _ => test.evidence = rerun.evidence,
        }
    }
    let requested_test = requested_index.and_then(|index| result.tests.get(index));
    console::print(|out| report::show(&result, requested_test, &console::screen(), out))?;
    Ok(status)
}

/// Returns a class that has only the student who was named.
fn find_student(arguments: &Arguments, course: &Course, paths: &[PathBuf]) -> Result<Class> {
    let wanted = &arguments.student;
    let options = ClassOptions {
        students: vec![wanted.clone()],
        roster: arguments.roster.clone(),
        teams: arguments.teams.clone(),
        layout: arguments.layout,
    };
    let class = match course.class(paths, &options) {
        Err(error)
            if arguments.from.is_empty()
                && (error.is::<UnknownStudent>() || !paths[0].exists()) =>
        {
            bail!(
                "there is no student `{wanted}` in {}; if their work is elsewhere, name the folder or \
             download with --from. `grader list` shows who was found",
                paths[0].display()
            )
        }
        class => class?,
    };
    let names = Vec::from_iter(class.students.keys().cloned()).join(", ");
    ensure!(
        class.students.len() == 1,
        "`{wanted}` could be any of {names}; give the whole name"
    );
    Ok(class)
}
