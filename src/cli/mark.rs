//! `grader mark`: grades the class, and serves its report with a form for marks and comments.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::console;
use super::empty_class::ensure_not_empty;
use super::flags::{ClassFlags, JudgeFlags, LimitFlags, ProblemFlags};
use super::marks_flag::{MarksFlag, scope_of_run};
use super::process::Interrupt;
use super::progress::Bar;
use super::status::Status;
use crate::grade::grade;
use crate::marking::{Server, Session};
use crate::marks::{Entries, Sheet};

#[derive(Args, Clone, Debug)]
#[command(after_help = "\
Examples:
  grader mark                                  mark submissions/, and save to marks.csv
  grader mark week1.zip --roster roster.csv    mark a course platform's download")]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_browser: bool,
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
    let mut course = arguments.problems.open_with(arguments.limits.overrides())?;
    let paths = course.submission_paths(&arguments.paths);
    let class = arguments.class.find(&course, &paths)?;
    ensure_not_empty(&class, &paths)?;
    let (path, encoding) = (
        arguments.marks.path(&course.workspace),
        course.workspace.classroom.encoding,
    );
    let scope = scope_of_run(&course, &class, &paths);
    let sheet = Sheet::read(&path, encoding)?;
    let sheet = sheet.with_context(|| {
        format!(
            "{} has no column `item`, so it is not a file of marks; name another file with --marks",
            path.display()
        )
    })?;
    Entries::read(&sheet, &scope)?;
    let judge = course.judge(arguments.judging.options(interrupt), &paths)?;
    let document = grade(&mut course, &judge, &class, None, &Bar::new())?;
    ensure!(!document.incomplete, "interrupted");
    drop(judge);
    console::warn_all(&document.warnings);

    let server = Server::bind(arguments.port.unwrap_or(0))?;
    console::print_line(&server.address())?;
    console::note(&format!(
        "Open that address to mark. Each change is saved to {}. Press Ctrl-C to stop.",
        path.display()
    ));
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
        .iter()
        .any(|name| env::var_os(name).is_some());
    if has_display && !arguments.no_browser {
        let mut opener = Command::new("xdg-open");
        opener
            .arg(server.address())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // If this fails, the address has been printed.
        std::thread::spawn(move || opener.status());
    }
    server.serve(
        &mut Session::new(document, scope, path, encoding),
        interrupt,
    )?;
    Ok(Status::Interrupted)
}
