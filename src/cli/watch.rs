//! `grader watch`: grades the submissions, and does so again whenever a file changes.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;

use super::console;
use super::empty_class::ensure_not_empty;
use super::flags::{ClassFlags, JudgeFlags, LimitFlags, ProblemFlags};
use super::marks_flag::{MarksFlag, scope_of_run};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::files::snapshot;
use crate::grade::grade;
use crate::marks::{self, Replace};
use crate::report::ReportFormat;
use crate::results::Document;

/// The shortest time between two scans for changes.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The longest time between two scans for changes.
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(2);
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    /// Folders or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format of the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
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
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let watched = watched_paths(arguments)?;
    let mut previous = None;
    while !interrupt.load(Ordering::Relaxed) {
        let last_snapshot = snapshot(&watched);
        // A change, or Ctrl-C, cancels the round of grading.
        let cancelled = Interrupt::default();
        thread::scope(|scope| {
            scope.spawn(|| {
                wait_for_change(&watched, last_snapshot, interrupt);
                cancelled.store(true, Ordering::Relaxed);
            });
            match grade_and_print(arguments, previous.as_ref(), &cancelled) {
                _ if cancelled.load(Ordering::Relaxed) => return,
                Ok(document) => previous = Some(document),
                Err(error) => console::error(&format!("{error:#}")),
            }
            console::note("\nWatching for changes. Press Ctrl-C to stop.");
        });
        // An editor may save a file in several steps.
        thread::sleep(MIN_POLL_INTERVAL);
    }
    Ok(Status::Interrupted)
}

fn watched_paths(arguments: &Arguments) -> Result<Vec<PathBuf>> {
    let course = arguments.problems.open_with(arguments.limits.overrides())?;
    let mut paths = course.submission_paths(&arguments.paths);
    paths.push(arguments.marks.path(&course.workspace));
    paths.push(course.problems_folder);
    paths.push(course.workspace.root.join("grader.toml"));
    Ok(paths)
}

fn wait_for_change(watched: &[PathBuf], last_snapshot: u64, interrupt: &Interrupt) {
    let mut interval = MIN_POLL_INTERVAL;
    while !interrupt.load(Ordering::Relaxed) {
        thread::sleep(interval);
        let started = Instant::now();
        if snapshot(watched) != last_snapshot {
            return;
        }
        // Scanning a large workspace must not take a core away from the programs being timed.
        interval = (started.elapsed() * 20).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
    }
}

/// Does one round of grading. `previous` holds the results of the last round that was completed.
fn grade_and_print(
    arguments: &Arguments,
    previous: Option<&Document>,
    cancelled: &Interrupt,
) -> Result<Document> {
    if std::io::stdout().is_terminal() && previous.is_some() {
        console::print(|out| Ok(out.write_all(CLEAR_SCREEN)?))?;
    }
    let mut course = arguments.problems.open_with(arguments.limits.overrides())?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    ensure_not_empty(&class, &paths)?;
    course.allow_unanswered_tests(&class);
    let judge = course.judge(arguments.judging.options(cancelled), &paths)?;
    if previous.is_some() {
        judge.builder.announce_rebuilds();
    }
    let scope = || scope_of_run(&course, &class, &paths);
    let (marks, _) = arguments.marks.read(&course.workspace, scope)?;
    let mut document = grade(&mut course, &judge, &class, previous, &Bar::new())?;
    marks::apply(&mut document, &marks, Replace::All);
    if !document.incomplete {
        console::warn_all(&document.warnings);
        console::print(|out| (arguments.format.write)(&document, &console::screen(), out))?;
    }
    Ok(document)
}
