//! `grader similarity`: ranks pairs of submissions by the code that they share, running nothing.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Arg, Args, ValueEnum};

use super::console;
use super::flags::{ClassFlags, JudgeFlags, ProblemFlags};
use super::report_name::warn_if_misleading;
use super::status::Status;
use crate::course::Course;
use crate::files::write_atomically;
use crate::model::{Source, SourceFile};
use crate::report::{self, RenderOptions, format_of_path};
use crate::similarity::{PairFilter, is_code, rank};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum RankingFormat {
    Table,
    Json,
    /// One page with the matching regions side by side
    Html,
}

#[derive(Args, Clone, Debug)]
#[command(mut_args = hide_judge_flag)]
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
    format: Option<RankingFormat>,
    /// Write the report to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemFlags,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    _judging: JudgeFlags,
}

/// The flags for running programs have no effect here. They are accepted because a script may give
/// the same flags to every command.
fn hide_judge_flag(flag: Arg) -> Arg {
    match flag.get_help_heading() {
        Some("Running") => flag.hide(true),
        _ => flag,
    }
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let course = arguments.problems.open()?;
    let starter = starter_files(&course, &arguments.starter)?;
    let paths = course.submission_paths(&arguments.paths);
    // The students named with --student are still compared with the whole class.
    let mut everyone = arguments.class.options();
    everyone.students.clear();
    let class = course.class(&paths, &everyone)?;
    let output = arguments.output.as_deref();
    let output = output.filter(|&path| path != Path::new("-"));
    if let Some(file) = output {
        let starter = arguments.starter.iter().map(|path| course.locate(path));
        let inputs = arguments
            .class
            .inputs(&course, &class, &paths)
            .with(starter);
        let inputs = inputs.with(arguments.class.located_roster(&course));
        inputs.ensure_spared(file)?;
    }
    let filter = PairFilter {
        top: arguments.top.get(),
        students: class.find_students(&arguments.class.students)?,
    };
    let ranking = rank(&class, &starter, &course.languages, &filter)?;
    console::warn_all(&ranking.warnings);
    ensure!(
        ranking.compared > 0,
        "there are no sources to compare; `grader list` shows what was found"
    );

    let write = |options: &RenderOptions, out: &mut dyn Write| match chosen_format(arguments) {
        RankingFormat::Table => report::similarity::table(&ranking, options, out),
        RankingFormat::Json => report::write_json(&ranking, out),
        RankingFormat::Html => report::similarity::html::write(&ranking, out),
    };
    match output {
        Some(path) => {
            warn_if_misleading(path);
            write_atomically(path, |out| write(&RenderOptions::default(), out))?;
            console::note(&format!("Wrote {}.", path.display()));
        }
        None => console::print(|out| Ok(write(&console::screen(), out)?))?,
    }
    Ok(Status::Done)
}

fn chosen_format(arguments: &Arguments) -> RankingFormat {
    let file_format = arguments.output.as_deref().and_then(format_of_path);
    let by_extension = match file_format.map(|format| format.name) {
        Some("json") => RankingFormat::Json,
        Some("html") => RankingFormat::Html,
        _ => RankingFormat::Table,
    };
    arguments.format.unwrap_or(by_extension)
}

/// The files that `--starter` names, whatever their extensions, and the source files in the folders
/// that it names.
fn starter_files(course: &Course, paths: &[PathBuf]) -> Result<Vec<SourceFile>> {
    let mut all = Vec::new();
    for path in paths.iter().map(|path| course.locate(path)) {
        let context = || format!("cannot read the starter code in {}", path.display());
        let mut files = Source::read_following_links(&path)
            .with_context(context)?
            .files;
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
