//! `grader show`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{JudgeFlags, ProblemFlags};
use super::progress::Bar;
use super::{Interrupt, Status, console};
use crate::class::keep_own_warnings;
use crate::grade::{find_test, grade, inspect};
use crate::report;
use crate::results::Verdict;

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader show ada sum                     every test, and the first that fails in full
  grader show ada sum sample/1            one test
  grader show ada sum --from week1.zip    a student in a download")]
pub struct Arguments {
    student: String,
    problem: String,
    /// [default: the first that fails]
    test: Option<String>,
    /// Where the submissions are [default: submissions/]
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// The class list, if the students were named by one
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    judging: JudgeFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let mut course = ProblemFlags {
        wanted: vec![arguments.problem.clone()],
        ..arguments.problems.clone()
    }
    .open()?;
    let paths = course.submission_paths(&arguments.from);
    let mut class = course.class(
        &paths,
        arguments.roster.as_deref(),
        std::slice::from_ref(&arguments.student),
    )?;
    let names: Vec<_> = class.students.keys().map(String::as_str).collect();
    ensure!(
        names.len() == 1,
        "`{}` could be any of {}; give the whole name",
        arguments.student,
        names.join(", ")
    );
    keep_own_warnings(&mut class);
    let asked = course
        .catalog
        .problems
        .first()
        .zip(arguments.test.as_deref());
    let asked = asked
        .map(|(problem, name)| find_test(problem, name))
        .transpose()?;
    let judge = course.judge(arguments.judging.options(interrupt), &paths)?;
    let mut document = grade(&mut course, &judge, &class, None, &Bar::new())?;
    document
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    let status = Status::of(&document, true);
    let mut result = document.results.pop().context("interrupted")?;
    let deciding = result.deciding_index();
    let submission = class
        .students
        .values()
        .find_map(|student| student.submissions.values().next());
    if let (Some(at), Some(problem), Some(submission)) = (
        asked.or(deciding),
        course.catalog.problems.first(),
        submission,
    ) && let Some(test) = result
        .tests
        .get_mut(at)
        .filter(|test| test.verdict != Verdict::Je)
    {
        let fresh = inspect(&judge, problem, &submission.source, at)?;
        match test.verdict {
            Verdict::Skipped => *test = fresh,
            _ => test.evidence = fresh.evidence,
        }
    }
    console::print(|out| {
        report::show(
            &result,
            asked.and_then(|at| result.tests.get(at)),
            &console::screen(),
            out,
        )
    })?;
    Ok(status)
}
