//! `grader similarity`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::flags::{ClassFlags, JudgeFlags, ProblemFlags};
use super::{Status, console};
use crate::class::students_called;
use crate::course::Course;
use crate::files::write_atomically;
use crate::model::{Source, SourceFile};
use crate::report::{self, Options};
use crate::similarity::{Listed, is_code, rank};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Json,
    /// One page with the matching regions side by side
    Html,
}

#[derive(Args, Clone, Debug)]
// Nothing runs here, but a script may give every command the same flags.
#[command(mut_args = |flag| if flag.get_help_heading() == Some("Running") { flag.hide(true) } else { flag })]
pub struct Arguments {
    /// Folders, archives or single files [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Code that everyone was given, as a file or folder; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// How many pairs to list for each problem
    #[arg(long, value_name = "N", default_value = "100")]
    top: NonZeroUsize,
    /// The format of the report [default: by the file's extension, else table]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    _running: JudgeFlags,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let course = arguments.problems.open()?;
    let starter = starter_files(&course, &arguments.starter)?;
    // The students who are asked for are still held against everyone.
    let class = course.class(
        &course.submission_paths(&arguments.paths),
        arguments.class.roster.as_deref(),
        &[],
    )?;
    let students = arguments
        .class
        .students
        .iter()
        .map(|wanted| students_called(&class, wanted));
    let listed = Listed {
        top: arguments.top.get(),
        students: students.collect::<Result<Vec<_>>>()?.concat(),
    };
    let ranking = rank(&class, &starter, &course.languages, &listed)?;
    ranking
        .warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    ensure!(
        ranking.compared > 0,
        "there are no sources to compare; `grader list` shows what was found"
    );

    let write = |options: &Options, out: &mut dyn Write| match arguments.format() {
        Format::Table => report::similarity::table(&ranking, options, out),
        Format::Json => report::similarity::json(&ranking, out),
        Format::Html => report::similarity::html::write(&ranking, out),
    };
    match &arguments.output {
        Some(path) => write_atomically(path, |out| write(&Options::default(), out))?,
        None => console::print(|out| Ok(write(&console::screen(), out)?))?,
    }
    Ok(Status::Done)
}

impl Arguments {
    fn format(&self) -> Format {
        self.format.unwrap_or_else(|| {
            match self.output.as_deref().and_then(report::Format::of_path) {
                Some(report::Format::Json) => Format::Json,
                Some(report::Format::Html) => Format::Html,
                _ => Format::Table,
            }
        })
    }
}

/// A file counts whatever its name; of a folder, the sources do.
fn starter_files(course: &Course, paths: &[PathBuf]) -> Result<Vec<SourceFile>> {
    let mut all = Vec::new();
    for path in paths.iter().map(|path| course.locate(path)) {
        let context = || format!("cannot read the starter code in {}", path.display());
        let mut files = Source::trusted(&path).with_context(context)?.files;
        files.retain(|file| !path.is_dir() || is_code(file, &course.languages));
        ensure!(
            !files.is_empty(),
            "{} holds no source file; give --starter the code that was handed out",
            path.display()
        );
        all.extend(files);
    }
    Ok(all)
}
