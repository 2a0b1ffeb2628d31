//! `grader watch`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;

use super::flags::{ClassFlags, JudgeFlags, ProblemFlags};
use super::progress::Bar;
use super::run::ensure_someone;
use super::{Interrupt, Status, console};
use crate::files::snapshot;
use crate::grade::grade;
use crate::report::{self, Format};
use crate::results::Document;

const MIN_PAUSE: Duration = Duration::from_millis(50);

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    /// Folders or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    judging: JudgeFlags,
}

pub fn execute(arguments: &Arguments, interrupt: &Interrupt) -> Result<Status> {
    let course = arguments.problems.open()?;
    let mut watched = course.submission_paths(&arguments.paths);
    watched.extend([
        course.problems_folder.clone(),
        course.workspace.root.join("grader.toml"),
    ]);
    drop(course);
    let mut previous = None;
    while !interrupt.load(Ordering::Relaxed) {
        let (seen, outdated) = (snapshot(&watched), Interrupt::default());
        // A save, or Ctrl-C, cuts the round short.
        thread::scope(|scope| {
            scope.spawn(|| {
                wait_for_change(&watched, seen, interrupt);
                outdated.store(true, Ordering::Relaxed);
            });
            match round(arguments, previous.as_ref(), &outdated) {
                _ if outdated.load(Ordering::Relaxed) => return,
                Ok(document) => previous = Some(document),
                Err(error) => console::error(&format!("{error:#}")),
            }
            console::note("\nWatching for changes; Ctrl-C ends.");
        });
        // An editor may save in several steps.
        thread::sleep(MIN_PAUSE);
    }
    Ok(Status::Interrupted)
}

fn wait_for_change(watched: &[PathBuf], seen: u64, interrupt: &Interrupt) {
    let mut pause = MIN_PAUSE;
    while !interrupt.load(Ordering::Relaxed) {
        thread::sleep(pause);
        let started = Instant::now();
        if snapshot(watched) != seen {
            return;
        }
        // Looking at a large workspace must not take a core from the runs.
        pause = (started.elapsed() * 20).clamp(MIN_PAUSE, Duration::from_secs(2));
    }
}

fn round(
    arguments: &Arguments,
    previous: Option<&Document>,
    outdated: &Interrupt,
) -> Result<Document> {
    if std::io::stdout().is_terminal() && previous.is_some() {
        const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";
        console::print(|out| Ok(out.write_all(CLEAR_SCREEN)?))?;
    }
    let mut course = arguments.problems.open()?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    ensure_someone(&class, &paths)?;
    let judge = course.judge(arguments.judging.options(outdated), &paths)?;
    if previous.is_some() {
        judge.builder.expect_many();
    }
    let document = grade(&mut course, &judge, &class, previous, &Bar::new())?;
    if !document.incomplete {
        document
            .warnings
            .iter()
            .for_each(|warning| console::warn(warning));
        console::print(|out| report::write(arguments.format, &document, &console::screen(), out))?;
    }
    Ok(document)
}
