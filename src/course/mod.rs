//! A workspace opened for work: its settings, its problems and the students' submissions.

mod fingerprint;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use fingerprint::fingerprint;

use crate::class::{self, Class, students_called};
use crate::config::Workspace;
use crate::judge::{self, Judge, Place, Progress};
use crate::language::Languages;
use crate::model::milliseconds;
use crate::problem::{self, Catalog, Problem};
use crate::results::{Document, ProblemSummary, TestSummary};
use crate::sandbox::Scratch;
use crate::text::name_key;

pub struct Course {
    pub workspace: Workspace,
    pub languages: Languages,
    pub catalog: Catalog,
    pub problems_folder: PathBuf,
    pub scratch: Arc<Scratch>,
}

impl Course {
    /// Fails if there is no problem, or one of `wanted` names none.
    pub fn open(
        workspace: Option<&Path>,
        problems: Option<&Path>,
        wanted: &[String],
    ) -> Result<Self> {
        let workspace = Workspace::open(workspace)?;
        let languages = Languages::new(&workspace.languages)?;
        let scratch = Arc::new(Scratch::new()?);
        let problems_folder = problems_folder(&workspace, problems);
        ensure!(
            problems.is_some() || problems_folder.exists(),
            "there are no problems: {} does not exist; run `grader init`, or give a folder with --problems",
            workspace.root.join("problems").display()
        );
        let unpacked = scratch
            .fresh_folder("problems")
            .context("cannot make a scratch folder")?;
        let context = problem::Context {
            workspace: &workspace,
            languages: &languages,
            scratch: &unpacked,
            wanted,
        };
        let catalog = problem::discover(&problems_folder, &context)?;
        let course = Self {
            workspace,
            languages,
            catalog,
            problems_folder,
            scratch,
        };
        let names = course.problem_names();
        if let Some(unknown) = wanted
            .iter()
            .find(|wanted| names.iter().all(|name| name_key(name) != name_key(wanted)))
        {
            bail!(
                "there is no problem `{unknown}`; there are: {}",
                [names, course.catalog.other_names].concat().join(", ")
            );
        }
        let folder = course.problems_folder.display();
        ensure!(
            !names.is_empty(),
            "there are no problems in {folder}; each is a folder with tests/NAME.in and NAME.out"
        );
        Ok(course)
    }

    /// The selected ones, broken or not.
    pub fn problem_names(&self) -> Vec<String> {
        let broken = self.catalog.broken.iter().map(|broken| broken.name.clone());
        self.catalog
            .problems
            .iter()
            .map(|problem| problem.name.clone())
            .chain(broken)
            .collect()
    }

    /// With none given, the workspace's `submissions`.
    pub fn submission_paths(&self, given: &[PathBuf]) -> Vec<PathBuf> {
        match given {
            [] => vec![in_workspace(&self.workspace, "submissions")],
            _ => given.iter().map(|path| self.locate(path)).collect(),
        }
    }

    pub fn locate(&self, path: &Path) -> PathBuf {
        locate(&self.workspace, path)
    }

    /// Everyone under `paths`, or only the `students` named. Fails if one of these names nobody.
    pub fn class(
        &self,
        paths: &[PathBuf],
        roster: Option<&Path>,
        students: &[String],
    ) -> Result<Class> {
        let unpacked = self
            .scratch
            .fresh_folder("submissions")
            .context("cannot make a scratch folder")?;
        let roster = roster.map(|path| self.locate(path));
        let context = class::Context {
            problems: &self.problem_names(),
            other_problems: &self.catalog.other_names,
            languages: &self.languages,
            scratch: &unpacked,
            roster: roster.as_deref(),
            classroom: &self.workspace.classroom,
        };
        let mut class = class::discover(paths, &context)?;
        let chosen = students
            .iter()
            .map(|wanted| students_called(&class, wanted))
            .collect::<Result<Vec<_>>>()?
            .concat();
        class
            .students
            .retain(|name, _| students.is_empty() || chosen.contains(name));
        Ok(class)
    }

    /// `submissions` are hidden from every program, as the problems are.
    pub fn judge(&self, options: judge::Options, submissions: &[PathBuf]) -> Result<Judge> {
        let folders = self
            .catalog
            .problems
            .iter()
            .map(|problem| problem.package.folder.clone());
        let folders = folders.chain(
            self.catalog
                .broken
                .iter()
                .map(|broken| broken.folder.clone()),
        );
        let secret = folders
            .chain([self.problems_folder.clone()])
            .chain(submissions.iter().cloned())
            .collect();
        let memory_per_run = self
            .catalog
            .problems
            .iter()
            .map(|problem| problem.rules.limits.memory)
            .max()
            .unwrap_or(0);
        let (workspace, languages, scratch) =
            (&self.workspace.root, &self.languages, &self.scratch);
        Judge::new(
            options,
            Place {
                workspace,
                languages,
                scratch,
                secret,
                memory_per_run,
            },
        )
    }

    /// For the problems that leave their time limit to their solutions, and are `needed`.
    pub fn derive_time_limits(
        &mut self,
        judge: &Judge,
        needed: impl Fn(&Problem) -> bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        for problem in self
            .catalog
            .problems
            .iter_mut()
            .filter(|problem| needed(problem))
        {
            self.catalog
                .warnings
                .extend(judge.derive_time_limit(problem, progress)?);
        }
        Ok(())
    }

    /// What is wrong with the problems.
    pub fn warnings(&self) -> Vec<String> {
        let broken = self
            .catalog
            .broken
            .iter()
            .map(|broken| format!("{} cannot be judged: {}", broken.name, broken.reason));
        self.catalog
            .warnings
            .iter()
            .cloned()
            .chain(broken)
            .collect()
    }

    /// A document with all but results in it, made when the judge is done.
    pub fn document(&self, judge: &Judge) -> Document {
        Document {
            warnings: self
                .warnings()
                .into_iter()
                .chain(judge.tidy_cache())
                .collect(),
            incomplete: judge.is_interrupted(),
            problems: self.catalog.problems.iter().map(summary).collect(),
            machines: vec![judge.machine()],
            ..Document::default()
        }
    }
}

/// The one `given` on the command line, else the workspace's own.
pub fn problems_folder(workspace: &Workspace, given: Option<&Path>) -> PathBuf {
    given.map_or_else(
        || in_workspace(workspace, "problems"),
        |path| locate(workspace, path),
    )
}

fn summary(problem: &Problem) -> ProblemSummary {
    let tests = problem.tests.iter().zip(problem.points_of_tests());
    ProblemSummary {
        name: problem.name.clone(),
        time_limit_ms: milliseconds(problem.rules.limits.time),
        memory_limit_kib: problem.rules.limits.memory / 1024,
        max_score: problem.max_score,
        tests: tests
            .map(|(test, points)| TestSummary {
                name: test.name.clone(),
                hidden: test.hidden,
                points,
            })
            .collect(),
    }
}

/// Relative where the workspace is the current folder, so that reports name files as the user would.
fn in_workspace(workspace: &Workspace, path: impl AsRef<Path>) -> PathBuf {
    let is_here = std::env::current_dir().is_ok_and(|here| here == workspace.root);
    if is_here {
        path.as_ref().into()
    } else {
        workspace.root.join(path)
    }
}

/// A path from the command line is taken from here or, if it is only there, from the workspace.
fn locate(workspace: &Workspace, path: &Path) -> PathBuf {
    if !path.exists() && workspace.root.join(path).exists() {
        workspace.root.join(path)
    } else {
        path.into()
    }
}
