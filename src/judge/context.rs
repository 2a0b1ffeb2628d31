//! The `Judge`: the workers, the builder, the cache and the scratch folder that all judging shares.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use super::case::has_legacy_tests;
use super::scheduler::{Scheduler, Worker};
use crate::build::{BuildError, BuildPlan, Builder, Program};
use crate::cache::{Cache, EntryKind, Key};
use crate::language::{Languages, Toolchains};
use crate::model::{MIB, Source, SourceFile};
use crate::problem::Problem;
use crate::results::Machine;
use crate::sandbox::{self, Sandbox, Scratch};
use crate::submission::{SolutionRules, has_legacy_encoding, included_files};

/// What the user chose on the command line.
#[derive(Clone, Debug)]
pub struct JudgeOptions {
    /// How many programs run at once. `None` uses all cores.
    pub jobs: Option<usize>,
    /// Whether cores beyond `jobs` may prepare and check runs.
    pub uses_spare_cores: bool,
    pub sandbox: bool,
    /// Whether results, compile errors and generated files may come from the cache. Programs always may.
    pub reuse_results: bool,
    pub fail_fast: bool,
    pub interrupt: Arc<AtomicBool>,
}

/// What a judge needs to know of the workspace.
pub struct Environment<'a> {
    pub workspace: &'a Path,
    pub languages: &'a Languages,
    pub scratch: &'a Arc<Scratch>,
    /// The folders of problems and submissions, which no program may see.
    pub hidden_folders: Vec<PathBuf>,
    /// The largest memory limit, which decides how many runs fit into the machine at once.
    pub memory_per_run: u64,
}

/// A program that is built on first use, or the message of its failed build.
pub(super) type LazyProgram = OnceLock<Result<Program, String>>;

pub struct Judge {
    pub options: JudgeOptions,
    pub scheduler: Scheduler,
    pub builder: Builder,
    pub cache: Arc<Cache>,
    pub(super) scratch: Arc<Scratch>,
    setter_programs: Mutex<HashMap<Source, Arc<LazyProgram>>>,
}

impl Judge {
    /// Fails if a sandbox is wanted and the machine cannot provide one.
    pub fn new(options: JudgeOptions, environment: Environment<'_>) -> Result<Self> {
        let cache = Arc::new(Cache::from_environment());
        let (workspace, scratch) = (environment.workspace, environment.scratch);
        let mut hidden = environment.hidden_folders;
        hidden.extend([workspace.into(), cache.folder().into()]);
        hidden.extend(std::env::home_dir());
        let interrupt = Arc::clone(&options.interrupt);
        let (sandbox, runner) = Sandbox::open(options.sandbox, scratch, &hidden, &interrupt)?;
        let toolchains = Toolchains::new(environment.languages, workspace, &cache);
        let capacity = max_workers(scratch, environment.memory_per_run);
        let jobs = options.jobs.unwrap_or(capacity).clamp(1, capacity);
        let has_spare_cores = options.uses_spare_cores && capacity >= 2 * jobs;
        Ok(Self {
            builder: Builder::new(toolchains, &sandbox, scratch, &cache, options.reuse_results),
            options,
            scheduler: Scheduler::new(sandbox, runner, jobs, has_spare_cores, interrupt),
            cache,
            scratch: Arc::clone(scratch),
            setter_programs: Mutex::default(),
        })
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Evicts old entries from the cache. Returns a warning if the cache could not be written.
    pub fn trim_cache(&self) -> Option<String> {
        self.cache.evict();
        self.cache.warning()
    }

    /// A warning for each promise to a program that this machine cannot keep.
    pub fn machine_warnings(&self) -> Vec<String> {
        let warn = |shortage| format!("{shortage}. A failure that this may have caused is JE");
        sandbox::standing_shortages(&self.scratch)
            .iter()
            .map(warn)
            .collect()
    }

    /// Runs `check`, which returns a fault or `None`, unless it is cached under `key` as passed.
    pub fn check_cached<F>(
        &self,
        key: Key,
        check: impl FnOnce() -> Result<Option<F>>,
    ) -> Result<Option<F>> {
        if self.options.reuse_results && self.cache.open(EntryKind::Output, key).is_some() {
            return Ok(None);
        }
        self.cache.remove(EntryKind::Output, key);
        let fault = check()?;
        if fault.is_none() {
            self.cache.store_text(EntryKind::Output, key, "");
        }
        Ok(fault)
    }

    /// Describes this machine, with the toolchains that have been used so far.
    pub fn machine(&self) -> Machine {
        let system = rustix::system::uname();
        let architecture = || system.machine().to_string_lossy().into();
        Machine {
            host: system.nodename().to_string_lossy().into(),
            processor: sandbox::processor_name().unwrap_or_else(architecture),
            kernel: system.release().to_string_lossy().into(),
            grader_version: env!("CARGO_PKG_VERSION").into(),
            sandbox: self.scheduler.sandbox.level().name().into(),
            toolchains: self.builder.toolchains().versions(),
        }
    }

    /// Plans the build of a solution, together with the files that the problem includes.
    pub fn plan_solution(
        &self,
        problem: &Problem,
        source: &Source,
    ) -> Result<BuildPlan, BuildError> {
        let mut source = Cow::Borrowed(source);
        if has_legacy_encoding(&source, self.languages_of(problem)) && has_legacy_tests(problem) {
            source.to_mut().keeps_encoding = true;
        }
        let (rules, building) = (problem.solution_rules(), &problem.building);
        let languages = building.languages.as_ref();
        let mut plan = self
            .builder
            .plan_solution(&source, rules, languages, &building.programs)?;
        if let Some(unit_tests) = problem
            .unit_tests
            .as_ref()
            .filter(|own| !own.are_only_tests)
        {
            let rules = SolutionRules {
                library: Some(&unit_tests.library),
                ..rules
            };
            let library =
                self.builder
                    .plan_solution(&source, rules, languages, &building.programs)?;
            plan.set_library(&Arc::new(library));
        }
        plan.runs = problem.tests.len();
        Ok(plan)
    }

    pub fn build_solution(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        source: &Source,
    ) -> Result<Program, BuildError> {
        let plan = self.plan_solution(problem, source)?;
        let program = self.builder.build(&plan, &mut worker.runner)?;
        program.with_data(self.data_files(problem, source))
    }

    pub fn languages_of<'a>(&'a self, problem: &'a Problem) -> &'a Languages {
        let own = problem.building.languages.as_deref();
        own.unwrap_or(self.builder.languages())
    }

    /// The data files of a solution and of the problem's `include`, which win. A project has none,
    /// since it runs in a copy of all its files.
    pub fn data_files(&self, problem: &Problem, source: &Source) -> Vec<SourceFile> {
        if problem.takes_projects() {
            return Vec::new();
        }
        let languages = self.languages_of(problem);
        let mut included = included_files(source, &problem.includes, languages).to_vec();
        included.retain(|file| {
            let is_data =
                languages.of_file(&file.name).is_none() && !languages.is_header(&file.name);
            is_data || problem.building.stages_all_includes
        });
        let mut files = source.data_files.clone();
        files.retain(|own| !included.iter().any(|file| file.clashes_with(&own.name)));
        [files, included].concat()
    }

    /// Where the program that is built once from `source` is kept.
    pub(super) fn slot_for(&self, source: &Source) -> Arc<LazyProgram> {
        let mut programs = self.setter_programs.lock();
        // This runs for every test, so the source is copied only the first time.
        match programs.get(source) {
            Some(slot) => Arc::clone(slot),
            None => Arc::clone(programs.entry(source.clone()).or_default()),
        }
    }

    /// Builds a checker, generator or the like, once. `role` names it in the error.
    pub fn setter_program(
        &self,
        worker: &mut Worker,
        role: &str,
        source: &Source,
    ) -> Result<Program> {
        build_once(&self.slot_for(source), role, source, || {
            let plan = self.builder.plan(source)?;
            self.builder.build(&plan, &mut worker.runner)
        })
        .cloned()
    }
}

/// The program in `slot`, which `build` makes if this is the first call.
pub(super) fn build_once<'a>(
    slot: &'a LazyProgram,
    role: &str,
    source: &Source,
    build: impl FnOnce() -> Result<Program, BuildError>,
) -> Result<&'a Program> {
    match slot.get_or_init(|| build().map_err(|error| error.to_string())) {
        Ok(program) => Ok(program),
        Err(message) => Err(anyhow!(
            "the {role} {} does not build{}: {message}",
            source.label,
            advice_on_testlib(source).unwrap_or_default()
        )),
    }
}

/// Setters expect `testlib.h` to be there, but it is no part of any compiler.
fn advice_on_testlib(source: &Source) -> Option<String> {
    let files = &source.files;
    let names_it = |file: &SourceFile| {
        let text = file.data.head(MIB).unwrap_or_default();
        memchr::memmem::find(&text, b"testlib.h").is_some()
    };
    let is_lacking =
        files.iter().any(names_it) && !files.iter().any(|file| file.name.ends_with("testlib.h"));
    let folder = Path::new(&source.label);
    let folder = if folder.is_dir() {
        folder
    } else {
        folder.parent()?
    };
    is_lacking.then(|| {
        let path = folder.join("testlib.h");
        format!(
            " (it needs testlib.h; get that from the testlib project, and save it as {})",
            path.display()
        )
    })
}

/// How many workers the machine has cores, memory, disk and tasks for. It is at least 1.
fn max_workers(scratch: &Scratch, memory_per_run: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(sandbox::max_parallel_runs(scratch, memory_per_run))
}
