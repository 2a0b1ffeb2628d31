//! The `Course`: a workspace whose settings and problems have been read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::paths;
use super::regen_marker::set_aside_marked;
use super::unit_tests::add_unit_tests;
use crate::class::{self, Class};
use crate::config::{Overrides, Workspace};
use crate::judge::{Environment, Judge, JudgeOptions, Progress, TestData, derive_time_limit};
use crate::language::{Framework, Languages};
use crate::model::{Layout, milliseconds};
use crate::problem::{self, BrokenProblem, Catalog, Problem};
use crate::results::{Document, ProblemSummary, SubmissionResult, TestSummary};
use crate::sandbox::Scratch;
use crate::submission::OutputNames;
use crate::text::name_key;

pub struct Course {
    pub workspace: Workspace,
    pub languages: Languages,
    pub catalog: Catalog,
    pub problems_folder: PathBuf,
    /// There is no `problems/`, and the workspace's own folder is the problem.
    is_one_problem: bool,
    pub scratch: Arc<Scratch>,
}

/// What the command line says about the problems.
#[derive(Clone, Default)]
pub struct CourseOptions {
    pub workspace: Option<PathBuf>,
    /// A folder of problems, or one problem.
    pub problems: Option<PathBuf>,
    /// The only problems to read. Empty reads all.
    pub wanted: Vec<String>,
    pub overrides: Overrides,
}

/// What the command line says about the class.
#[derive(Clone, Default)]
pub struct ClassOptions {
    /// The only students to keep. Empty keeps all.
    pub students: Vec<String>,
    pub roster: Option<PathBuf>,
    pub teams: Option<PathBuf>,
    pub layout: Option<Layout>,
}

impl Course {
    /// Fails if there is no problem, or one that is wanted does not exist.
    pub fn open(options: &CourseOptions) -> Result<Self> {
        let mut course = Self::open_for_regen(options)?;
        set_aside_marked(&mut course.catalog);
        Ok(course)
    }

    /// Opens every problem of the workspace in `folder`, or else of the nearest one.
    pub fn open_workspace(folder: Option<&Path>) -> Result<Self> {
        Self::open(&CourseOptions {
            workspace: folder.map(Into::into),
            ..CourseOptions::default()
        })
    }

    /// As [`Self::open`], but a problem whose tests are only partly written is not taken for broken.
    pub fn open_for_regen(options: &CourseOptions) -> Result<Self> {
        let (problems, wanted) = (options.problems.as_deref(), &options.wanted[..]);
        let mut workspace = Workspace::open(options.workspace.as_deref())?;
        workspace.overrides = options.overrides.clone();
        let languages = Languages::new(&workspace.languages)?;
        if !workspace.frameworks.is_empty() {
            Framework::all(&workspace.frameworks)?;
        }
        let languages = languages.with_encoding(workspace.classroom.encoding);
        let scratch = Arc::new(Scratch::new()?);
        let mut problems_folder = paths::problems_folder(&workspace, problems);
        let is_one_problem = problems.is_none() && !problems_folder.exists();
        if is_one_problem {
            problems_folder = paths::root_folder(&workspace);
        }
        ensure!(
            !is_one_problem
                || options.overrides.generator.is_some()
                || problem::is_problem_folder(&problems_folder),
            "there are no problems: {} does not exist, and no tests lie here; \
             run `grader init`, or give a folder with --problems",
            workspace.root.join("problems").display()
        );
        let context = problem::DiscoveryContext {
            workspace: &workspace,
            languages: &languages,
            scratch: &unpacking_folder(&scratch, "problems")?,
            wanted,
        };
        let mut catalog = match is_one_problem {
            true => problem::discover_one(&problems_folder, &context)?,
            false => problem::discover(&problems_folder, &context)?,
        };
        let languages = with_languages_of(&mut catalog.problems, languages);
        let deadline_of = |own: &Problem| Some((own.name.clone(), own.marking.deadline.clone()?));
        workspace.classroom.problem_deadlines =
            catalog.problems.iter().filter_map(deadline_of).collect();
        let course = Self {
            workspace,
            languages,
            catalog,
            problems_folder,
            is_one_problem,
            scratch,
        };
        let names = course.problem_names();
        for wanted in wanted {
            if names.iter().all(|name| name_key(name) != name_key(wanted)) {
                let all = [names, course.catalog.other_names].concat().join(", ");
                bail!("there is no problem `{wanted}`; there are: {all}");
            }
        }
        ensure!(
            !names.is_empty(),
            "there are no problems in {}; each is a folder with tests/NAME.in and NAME.out",
            course.problems_folder.display()
        );
        Ok(course)
    }

    /// The names of the selected problems, including the broken ones.
    pub fn problem_names(&self) -> Vec<String> {
        let usable = self.catalog.problems.iter().map(|problem| &problem.name);
        let broken = self.catalog.broken.iter().map(|broken| &broken.name);
        usable.chain(broken).cloned().collect()
    }

    /// For a command that would otherwise leave a problem out.
    pub fn ensure_none_broken(&self) -> Result<()> {
        match self.catalog.broken.first() {
            Some(BrokenProblem { name, reason, .. }) => {
                bail!(
                    "{name} cannot be judged: {reason}; correct it, or leave it out by naming each problem that you want with -p"
                )
            }
            None => Ok(()),
        }
    }

    /// The paths that were given, or else the workspace's `submissions`.
    pub fn submission_paths(&self, given: &[PathBuf]) -> Vec<PathBuf> {
        match given {
            [] => vec![paths::default_folder(&self.workspace, "submissions")],
            _ => given.iter().map(|path| self.locate(path)).collect(),
        }
    }

    /// Resolves a path from the command line.
    pub fn locate(&self, path: &Path) -> PathBuf {
        paths::locate(&self.workspace, path)
    }

    /// Finds everyone under `paths`. Fails if a student whom `options` names does not exist.
    pub fn class(&self, paths: &[PathBuf], options: &ClassOptions) -> Result<Class> {
        let [roster, teams] =
            [&options.roster, &options.teams].map(|path| Some(self.locate(path.as_ref()?)));
        let students = &options.students;
        let problems = self.catalog.problems.iter();
        let projects = problems.filter(|problem| problem.takes_projects());
        let output_only = self
            .catalog
            .problems
            .iter()
            .filter(|own| own.is_output_only);
        let output_names = |own: &Problem| (own.name.clone(), OutputNames::new(own.test_names()));
        let mut modules = Vec::new();
        for problem in &self.catalog.problems {
            let names = problem
                .unit_tests
                .iter()
                .flat_map(|own| &own.library.layout);
            let stems = names.filter_map(|name| name.file_stem()?.to_str());
            modules.extend(stems.map(|stem| (stem.to_owned(), problem.name.clone())));
        }
        let context = class::DiscoveryContext {
            problems: &self.problem_names(),
            other_problems: &self.catalog.other_names,
            modules: &modules,
            output_only: &Vec::from_iter(output_only.map(output_names)),
            project_files: &Vec::from_iter(projects.clone().flat_map(problem::project_files)),
            projects: &Vec::from_iter(projects.map(|problem| problem.name.clone())),
            languages: &self.languages,
            scratch: &unpacking_folder(&self.scratch, "submissions")?,
            roster: roster.as_deref(),
            teams: teams.as_deref(),
            layout: options.layout,
            workspace_problem: self.is_one_problem.then_some(&self.workspace.root),
            classroom: &self.workspace.classroom,
        };
        let mut class = class::discover(paths, &context)?;
        if !students.is_empty() {
            let selected = class.find_students(students)?;
            class::keep_students(&mut class, &selected);
        }
        Ok(class)
    }

    /// Where someone tries their own program beside its samples, lets an input without an answer
    /// run all the same.
    pub fn allow_unanswered_tests(&mut self, class: &Class) {
        if self.is_one_problem && class.students.len() + class.unselected.len() == 1 {
            self.catalog
                .problems
                .iter_mut()
                .for_each(Problem::run_unanswered_tests);
        }
    }

    /// A judge that hides the problems and `submissions` from every program.
    pub fn judge(&self, options: JudgeOptions, submissions: &[PathBuf]) -> Result<Judge> {
        let Catalog {
            problems, broken, ..
        } = &self.catalog;
        let mut hidden_folders = Vec::new();
        hidden_folders.extend(problems.iter().map(|one| one.package.folder.clone()));
        hidden_folders.extend(broken.iter().map(|one| one.folder.clone()));
        hidden_folders.push(self.problems_folder.clone());
        hidden_folders.extend_from_slice(submissions);
        let memory_limits = problems.iter().map(Problem::max_memory);
        let environment = Environment {
            workspace: &self.workspace.root,
            languages: &self.languages,
            scratch: &self.scratch,
            hidden_folders,
            memory_per_run: memory_limits.max().unwrap_or(0),
        };
        Judge::new(options, environment)
    }

    /// Gives each problem its unit tests, if it does not have them yet.
    pub fn list_unit_tests(&mut self, judge: &Judge, progress: &dyn Progress) -> Result<()> {
        let context = problem::DiscoveryContext {
            workspace: &self.workspace,
            languages: &self.languages,
            scratch: self.scratch.path(),
            wanted: &[],
        };
        add_unit_tests(&mut self.catalog, &context, judge, progress)
    }

    /// Lists the unit tests, and derives the time limit of each problem that has none and for which
    /// `is_needed` holds.
    pub fn prepare(
        &mut self,
        judge: &Judge,
        is_needed: impl Fn(&Problem) -> bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        self.list_unit_tests(judge, progress)?;
        for problem in &mut self.catalog.problems {
            if is_needed(problem) {
                let provisional = problem.rules.limits.time;
                let outcome = derive_time_limit(judge, problem, progress);
                // What was measured so far means nothing, and the caller reports the interrupt.
                if judge.scheduler.is_interrupted() {
                    problem.rules.limits.time = provisional;
                    break;
                }
                self.catalog.warnings.extend(outcome?);
            }
        }
        Ok(())
    }

    /// The test data of each problem that can be judged.
    pub fn test_data<'a>(&'a self, judge: &'a Judge) -> Vec<TestData<'a>> {
        let data_of = |problem| TestData::new(judge, problem);
        self.catalog.problems.iter().map(data_of).collect()
    }

    /// What is wrong with the problems.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.catalog.warnings.clone();
        for broken in &self.catalog.broken {
            warnings.push(format!(
                "{} cannot be judged: {}",
                broken.name, broken.reason
            ));
        }
        warnings
    }

    /// The results document of a run that is still going on.
    pub fn interim_document(&self, results: Vec<SubmissionResult>) -> Document {
        let mut document = Document {
            results,
            warnings: self.warnings(),
            problems: self.catalog.problems.iter().map(summary).collect(),
            unscaled_grades: self.workspace.classroom.scale_grades == Some(false),
            ..Document::default()
        };
        document.sort();
        document
    }

    /// The results document of a finished run. Also trims the cache.
    pub fn document(&self, judge: &Judge, results: Vec<SubmissionResult>) -> Document {
        let mut document = Document {
            incomplete: judge.scheduler.is_interrupted(),
            machines: vec![judge.machine()],
            ..self.interim_document(results)
        };
        document.warnings.extend(judge.machine_warnings());
        document.warnings.extend(judge.trim_cache());
        document
    }
}

/// Adds the languages that only some problems have, so that their files are found. The other problems
/// keep the workspace's own.
fn with_languages_of(problems: &mut [Problem], workspace: Languages) -> Languages {
    let mut all = workspace.clone();
    let mut has_changed = false;
    for own in problems
        .iter()
        .flat_map(|problem| &problem.building.languages)
    {
        has_changed |= all.adopt_extensions(own);
    }
    let workspace = Arc::new(workspace);
    for problem in problems.iter_mut().filter(|_| has_changed) {
        problem
            .building
            .languages
            .get_or_insert(Arc::clone(&workspace));
    }
    all
}

fn unpacking_folder(scratch: &Scratch, name: &str) -> Result<PathBuf> {
    scratch
        .fresh_folder(name)
        .context("cannot make a scratch folder")
}

fn summary(problem: &Problem) -> ProblemSummary {
    let tests = problem.tests.iter().zip(problem.points_of_tests());
    let tests = tests.map(|(test, points)| TestSummary {
        name: test.name.clone(),
        hidden: test.hidden,
        points,
    });
    let checks = problem.checks.iter().map(|check| TestSummary {
        name: check.name.clone(),
        hidden: check.hidden,
        points: Some(check.points),
    });
    ProblemSummary {
        name: problem.name.clone(),
        time_limit_ms: milliseconds(problem.rules.limits.time),
        memory_limit_kib: problem.rules.limits.memory / 1024,
        max_score: problem.max_score + problem.marking.rubric.values().sum::<f64>(),
        rubric: problem.marking.rubric.clone(),
        weight: problem.marking.weight,
        tests: tests.chain(checks).collect(),
    }
}
