//! The flags that several commands share: which problems, which students, and how to run programs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::process::Interrupt;
use crate::class::Class;
use crate::course::{ClassOptions, Course, Inputs};
use crate::judge::JudgeOptions;
use crate::model::Layout;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Problems")]
pub struct ProblemFlags {
    /// The workspace [default: the nearest grader.toml upward, else here]
    #[arg(short = 'C', value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// A folder of problems, or one problem
    #[arg(long = "problems", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Only this problem; may be repeated
    #[arg(short = 'p', long = "problem", value_name = "NAME")]
    pub wanted: Vec<String>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Students")]
pub struct ClassFlags {
    /// Only this student; may be repeated
    #[arg(short = 's', long = "student", value_name = "NAME")]
    pub students: Vec<String>,
    /// The class list: a course platform's gradebook export, or one name a line
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Who is in which team: a table with the columns Student and Team, or a platform's group export
    #[arg(long, value_name = "FILE")]
    pub teams: Option<PathBuf>,
    /// How the submissions are laid out [default: worked out from their names]
    #[arg(long, value_enum)]
    pub layout: Option<Layout>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Running")]
pub struct JudgeFlags {
    /// How many programs run at once [default and most: the usable cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run every test anew
    #[arg(long)]
    pub no_cache: bool,
    /// Skip a submission's remaining tests after its first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Let programs see and change all that you can; only for code that you trust
    #[arg(long)]
    pub no_sandbox: bool,
}

impl ProblemFlags {
    pub fn open(&self) -> Result<Course> {
        let workspace = self.workspace.as_deref();
        Course::open(workspace, self.folder.as_deref(), &self.wanted)
    }

    pub fn open_for_regen(&self) -> Result<Course> {
        let workspace = self.workspace.as_deref();
        Course::open_for_regen(workspace, self.folder.as_deref(), &self.wanted)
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
            sandbox: !self.no_sandbox,
            reuse_results: !self.no_cache,
            fail_fast: self.fail_fast,
            interrupt: Interrupt::clone(interrupt),
        }
    }
}
