//! The flags that several commands share: which problems, which students, and how to run programs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, Args};

use super::process::Interrupt;
use crate::class::Class;
use crate::cluster::slurm;
use crate::config::{Overrides, Quantity, Size, Time};
use crate::course::{ClassOptions, Course, CourseOptions, Inputs};
use crate::judge::JudgeOptions;
use crate::model::{Layout, MIB};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Problems")]
pub struct ProblemFlags {
    /// The workspace [default: the nearest folder with a grader.toml, from here upward, or else this one]
    #[arg(short = 'C', value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// A folder of problems, or one problem
    #[arg(long = "problems", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Use only this problem; may be repeated
    #[arg(short = 'p', long = "problem", value_name = "NAME")]
    pub wanted: Vec<String>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Problems")]
pub struct LimitFlags {
    /// CPU seconds for each test, in place of the problem's limit
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Time>,
    /// MiB of memory for each test, in place of the problem's limit
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<Size>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Students")]
pub struct ClassFlags {
    /// Use only this student; may be repeated
    #[arg(short = 's', long = "student", value_name = "NAME")]
    pub students: Vec<String>,
    /// The class list: a course platform's gradebook export, or one name a line
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Who is in which team: a table with the columns Student and Team, or a platform's group export
    #[arg(long, value_name = "FILE")]
    pub teams: Option<PathBuf>,
    /// How the submissions are laid out [default: detected from the names of the files]
    #[arg(long, value_enum)]
    pub layout: Option<Layout>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Running")]
pub struct JudgeFlags {
    /// How many tests or builds run at once [default: the number of usable cores, which is also the maximum]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run every test again, even if its result is cached
    #[arg(long)]
    pub no_cache: bool,
    /// Skip a submission's remaining tests after its first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Let programs read and change every file that you can. Use it only for code that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

/// Leaves out of a command's help a shared flag that has no use there. It is still accepted.
pub fn hide(flag: Arg) -> Arg {
    flag.hide(true)
}

impl ProblemFlags {
    pub fn open(&self) -> Result<Course> {
        self.open_with(Overrides::default())
    }

    pub fn open_with(&self, overrides: Overrides) -> Result<Course> {
        Course::open(&CourseOptions {
            overrides,
            ..self.options()
        })
    }

    pub fn open_for_regen(&self) -> Result<Course> {
        Course::open_for_regen(&self.options())
    }

    fn options(&self) -> CourseOptions {
        CourseOptions {
            workspace: self.workspace.clone(),
            problems: self.folder.clone(),
            wanted: self.wanted.clone(),
            overrides: Overrides::default(),
        }
    }
}

impl LimitFlags {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            ..Overrides::default()
        }
    }
}

fn parse_time(text: &str) -> Result<Time, String> {
    Quantity::Text(text.into()).try_into()
}

fn parse_memory(text: &str) -> Result<Size, String> {
    match Quantity::Text(text.into()).try_into()? {
        Size(..MIB) => Err("no program fits in less than 1 MiB; write MiB, such as 256".into()),
        size => Ok(size),
    }
}

impl ClassFlags {
    /// Finds the selected students under `paths`, which come from [`Course::submission_paths`].
    pub fn find(&self, course: &Course, paths: &[PathBuf]) -> Result<Class> {
        course.class(paths, &self.options())
    }

    /// What a command reads if it finds `class` under `paths`, apart from the roster.
    pub fn inputs<'a>(
        &self,
        course: &'a Course,
        class: &'a Class,
        paths: &[PathBuf],
    ) -> Inputs<'a> {
        let teams = self.teams.iter().map(|path| course.locate(path));
        Inputs::of_course(course)
            .with_class(class)
            .with(paths)
            .with(teams)
    }

    pub fn located_roster(&self, course: &Course) -> Option<PathBuf> {
        self.roster.as_ref().map(|path| course.locate(path))
    }

    pub fn options(&self) -> ClassOptions {
        ClassOptions {
            students: self.students.clone(),
            roster: self.roster.clone(),
            teams: self.teams.clone(),
            layout: self.layout,
        }
    }
}

impl JudgeFlags {
    pub fn options(&self, interrupt: &Interrupt) -> JudgeOptions {
        JudgeOptions {
            jobs: self.jobs.map(usize::from),
            // Under Slurm, the cores that look spare may belong to other jobs.
            uses_spare_cores: slurm::allocated_cores().is_none(),
            sandbox: !self.no_sandbox,
            reuse_results: !self.no_cache,
            fail_fast: self.fail_fast,
            interrupt: Interrupt::clone(interrupt),
        }
    }
}
