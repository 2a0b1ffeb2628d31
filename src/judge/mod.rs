//! Plans the runs, schedules them, judges each test and scores the whole.

mod attempt;
mod batch;
mod case;
mod crash;
mod interaction;
mod jury;
mod make;
mod patience;
mod prepared;
mod repeat;
mod stopwatch;
mod submission;
pub mod survey;
mod time_limit;
mod transcript;
mod trial;
mod validate;
mod workers;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow};

pub use batch::{Entry, Progress};
pub use case::{Case, Detail, Judged};
pub use prepared::Prepared;
pub use repeat::Maker;
pub use submission::Graded;
pub use trial::Terms;
pub use workers::Worker;

use crate::build::{BuildError, BuildPlan, Builder, Program};
use crate::cache::Cache;
use crate::language::{Languages, Toolchains};
use crate::model::{MIB, Source};
use crate::problem::Problem;
use crate::results::Machine;
use crate::sandbox::{self, Sandbox, Scratch};

#[derive(Clone, Debug)]
pub struct Options {
    /// `None` for all usable cores.
    pub jobs: Option<usize>,
    pub sandbox: bool,
    /// Whether test results and what references printed may come from the cache. Builds always may.
    pub reuse_results: bool,
    pub fail_fast: bool,
    pub interrupt: Arc<AtomicBool>,
}

/// Where a judge works.
pub struct Place<'a> {
    pub workspace: &'a Path,
    pub languages: &'a Languages,
    pub scratch: &'a Arc<Scratch>,
    /// The folders of problems and submissions, which no program may see.
    pub secret: Vec<PathBuf>,
    /// The largest memory limit, for how many runs fit in the machine at once.
    pub memory_per_run: u64,
}

type Shared<T> = Arc<OnceLock<Result<T, String>>>;

pub struct Judge {
    idle_workers: Mutex<Vec<Worker>>,
    /// The setter's programs, kept for as long as the judge.
    setter_programs: Mutex<HashMap<Source, Shared<Program>>>,
    pub builder: Builder,
    pub options: Options,
    jobs: usize,
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    cache: Arc<Cache>,
    /// Some `TLE` passed when it was run alone, so load matters on this machine.
    load_has_mattered: AtomicBool,
}

impl Judge {
    /// Fails if a sandbox is wanted and none is to be had.
    pub fn new(options: Options, place: Place<'_>) -> Result<Self> {
        let cache = Arc::new(Cache::from_environment());
        let mut hidden = place.secret;
        hidden.extend(
            [place.workspace.into(), cache.folder().into()]
                .into_iter()
                .chain(std::env::home_dir()),
        );
        let (sandbox, runner) =
            Sandbox::open(options.sandbox, place.scratch, &hidden, &options.interrupt)?;
        let toolchains = Toolchains::new(place.languages, place.workspace, &cache);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // A compiler can need this much, whatever the problems' limits.
        let fitting = sandbox::available_memory()
            .map_or(u64::MAX, |free| free / place.memory_per_run.max(512 * MIB));
        Ok(Self {
            idle_workers: Mutex::new(vec![Worker::new(runner)]),
            setter_programs: Mutex::default(),
            builder: Builder::new(toolchains, &sandbox, place.scratch, &cache),
            jobs: (options.jobs.unwrap_or(cores).min(cores) as u64)
                .min(fitting)
                .max(1) as usize,
            options,
            sandbox,
            scratch: Arc::clone(place.scratch),
            cache,
            load_has_mattered: AtomicBool::new(false),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.options.interrupt.load(Ordering::Relaxed)
    }

    /// Trims the cache, and says if it could not be written.
    pub fn tidy_cache(&self) -> Option<String> {
        self.cache.trim();
        self.cache.warning()
    }

    /// With the toolchains that have been used so far.
    pub fn machine(&self) -> Machine {
        let system = rustix::system::uname();
        let toolchains: BTreeMap<_, _> = self.builder.toolchains().versions();
        Machine {
            host: system.nodename().to_string_lossy().into(),
            processor: sandbox::processor_name()
                .unwrap_or_else(|| system.machine().to_string_lossy().into()),
            kernel: system.release().to_string_lossy().into(),
            grader_version: env!("CARGO_PKG_VERSION").into(),
            sandbox: self.sandbox.level().name().into(),
            toolchains,
        }
    }

    /// A solution to the problem, with the files that the setter builds into every solution.
    pub fn plan_solution(
        &self,
        problem: &Problem,
        source: &Source,
    ) -> Result<BuildPlan, BuildError> {
        let mut blueprint = self.builder.plan(&self.builder.with_includes(
            source,
            &problem.includes,
            &problem.allowed_languages,
        )?)?;
        blueprint.runs = problem.tests.len();
        Ok(blueprint)
    }

    /// A checker, generator or the like, built once. The error names it by `role`.
    pub fn setter_program(
        &self,
        worker: &mut Worker,
        role: &str,
        source: &Source,
    ) -> Result<Program> {
        let mut programs = self
            .setter_programs
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let slot = programs
            .get(source)
            .cloned()
            .unwrap_or_else(|| Arc::clone(programs.entry(source.clone()).or_default()));
        drop(programs);
        let built = slot.get_or_init(|| {
            let built = self
                .builder
                .plan(source)
                .and_then(|blueprint| self.builder.build(&blueprint, &mut worker.runner));
            built.map_err(|error| error.message().into())
        });
        built
            .clone()
            .map_err(|message| anyhow!("the {role} {} does not build: {message}", source.label))
    }
}
