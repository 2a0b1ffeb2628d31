//! The `Builder`, which gives each distinct program one build: it shares a live one, restores a
//! cached one, or compiles.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::{Arc, Weak};

use anyhow::bail;
use parking_lot::Mutex;

use super::compile::{Compilation, Compiler};
use super::compiler_job::run_shell;
use super::error::BuildError;
use super::executable_file::write_executable;
use super::plan::BuildPlan;
use super::program::Program;
use super::program_folder::ProgramFolder;
use super::self_test::{SelfTest, SelfTests, run_hello};
use super::wrapped::wrapped;
use crate::cache::{Cache, EntryKind, Key};
use crate::language::{Languages, Toolchain, Toolchains};
use crate::model::{ProjectCommands, Source, SourceFile};
use crate::sandbox::{RunOutcome, Runner, Sandbox, Scratch};
use crate::submission::{self, ProgramSpec, ProjectSpec, SolutionRules, SourceSpec};

/// Files that a command builds, in the way of a project.
pub struct ProjectBuild<'a> {
    pub files: Vec<SourceFile>,
    pub command: Option<String>,
    /// The id of the language, among `languages`, whose toolchain it has besides the `programs`.
    pub language: &'a str,
    pub languages: &'a Arc<Languages>,
    pub programs: &'a BTreeSet<String>,
    pub time_factor: u32,
    pub skips_cache: bool,
    /// The program that it builds on, and whose added flags and original names it shares.
    pub continues: Option<&'a Program>,
}

pub struct Builder {
    toolchains: Toolchains,
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    cache: Arc<Cache>,
    reuses_compile_errors: bool,
    compiler: Compiler,
    self_tests: SelfTests,
    /// A slot is locked while its program is built, so that an identical source waits for it.
    slots: Mutex<HashMap<Key, Arc<Mutex<Weak<ProgramFolder>>>>>,
}

impl Builder {
    pub fn new(
        toolchains: Toolchains,
        sandbox: &Arc<Sandbox>,
        scratch: &Arc<Scratch>,
        cache: &Arc<Cache>,
        reuses_compile_errors: bool,
    ) -> Self {
        Self {
            toolchains,
            sandbox: Arc::clone(sandbox),
            scratch: Arc::clone(scratch),
            cache: Arc::clone(cache),
            reuses_compile_errors,
            compiler: Compiler::new(sandbox, scratch, cache),
            self_tests: SelfTests::default(),
            slots: Mutex::default(),
        }
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.toolchains
    }

    pub fn languages(&self) -> &Languages {
        self.toolchains.languages()
    }

    /// Plans a program that stands alone, such as a checker or a generator.
    pub fn plan(&self, source: &Source) -> Result<BuildPlan, BuildError> {
        let (rules, programs) = (SolutionRules::default(), BTreeSet::new());
        self.plan_solution(source, rules, None, &programs)
    }

    /// Plans a solution to a problem, which may have `languages` of its own, and whose commands may
    /// call these `programs`.
    pub fn plan_solution(
        &self,
        source: &Source,
        rules: SolutionRules,
        languages: Option<&Arc<Languages>>,
        programs: &BTreeSet<String>,
    ) -> Result<BuildPlan, BuildError> {
        let own = languages.map(|languages| self.toolchains.of(languages));
        let toolchains = own.as_ref().unwrap_or(&self.toolchains);
        let spec = submission::resolve(source, rules, toolchains)?;
        BuildPlan::new(spec, programs, toolchains, &self.sandbox)
    }

    pub fn build_project(
        &self,
        build: ProjectBuild,
        runner: &mut Runner,
    ) -> Result<Program, BuildError> {
        let spec = SourceSpec {
            language: build.language.into(),
            files: build.files,
            ..SourceSpec::default()
        };
        let project = ProjectSpec {
            time_factor: build.time_factor,
            has_fixed_jar_dates: true,
            ..ProjectSpec::of(ProjectCommands {
                build: build.command,
                run: None,
            })
        };
        let toolchains = self.toolchains.of(build.languages);
        let mut plan = BuildPlan::new(
            ProgramSpec::Project(spec, project),
            build.programs,
            &toolchains,
            &self.sandbox,
        )?;
        plan.skips_cache = build.skips_cache;
        if let Some(earlier) = build.continues {
            plan.spec.renames = earlier.renames.clone();
            if let Some(flags) = &earlier.added_flags {
                plan = plan.with_flags(&|_| flags.clone());
            }
        }
        self.build(&plan, runner)
    }

    /// Builds a plan anew, and returns what the compilers printed and whether they succeeded.
    pub fn log(&self, plan: &BuildPlan, runner: &mut Runner) -> anyhow::Result<(String, bool)> {
        let (log, has_succeeded) = self.compiler.log(plan, runner)?;
        Ok((plan.with_original_names(&log), has_succeeded))
    }

    /// Runs a `sh` command under the compiler's limits, in a folder that has only these `files`.
    pub fn run_command(
        &self,
        command: &str,
        files: &[SourceFile],
        toolchain: &Toolchain,
        runner: &mut Runner,
    ) -> anyhow::Result<RunOutcome> {
        runner.clean()?;
        for file in files {
            write_executable(
                &runner.stage_path(&file.name)?,
                &mut file.data.open()?,
                None,
            )?;
        }
        run_shell(toolchain, command, |_| (), &self.sandbox, runner)
    }

    /// See [`wrapped`].
    pub fn wrap(&self, program: &Program, prefix: &str) -> io::Result<Option<Program>> {
        wrapped(program, prefix, &self.scratch)
    }

    /// Announces the sources that `jobs` workers are about to build, so that a header is
    /// precompiled, and a compiler kept running, if that saves time.
    pub fn announce_sources<'a>(&self, sources: impl Iterator<Item = &'a Source>, jobs: usize) {
        let languages = self.toolchains.languages();
        let sources = Vec::from_iter(sources);
        self.compiler.servers.enable_for(&sources, languages);
        self.compiler
            .header
            .enable_for(sources.into_iter(), jobs, languages);
    }

    /// Announces that versions of one source will be built again and again.
    pub fn announce_rebuilds(&self) {
        self.compiler.header.enable();
        self.compiler.servers.enable();
    }

    /// If the fallbacks are rejected too, the error is that of the first attempt.
    pub fn build(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<Program, BuildError> {
        match (self.build_once(plan, runner), &plan.fallback) {
            (Err(error @ BuildError::Rejected(_)), Some(fallback)) => {
                match self.build(fallback, runner) {
                    Err(BuildError::Rejected(_)) => Err(error),
                    built => built,
                }
            }
            (built, _) => built,
        }
    }

    fn build_once(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<Program, BuildError> {
        let slot = Arc::clone(self.slots.lock().entry(plan.key).or_default());
        let mut slot = slot.lock();
        let folder = match slot.upgrade() {
            Some(folder) => folder,
            None => Arc::new(self.restore_or_compile(plan, runner)?),
        };
        *slot = Arc::downgrade(&folder);
        Ok(Program::new(plan, folder))
    }

    fn restore_or_compile(
        &self,
        plan: &BuildPlan,
        runner: &mut Runner,
    ) -> Result<ProgramFolder, BuildError> {
        let (cache, key) = (&self.cache, plan.key);
        let rejected = |message: &str| BuildError::Rejected(plan.spec.renames.undo_in(message));
        // A stored error starts with the state of the machine in which it occurred.
        let machine = || plan.toolchain.compile_error_fingerprint().to_string();
        if let Some(stored) = cache.text(EntryKind::CompileError, key) {
            match stored.strip_prefix(&machine()) {
                Some(message) if self.reuses_compile_errors => return Err(rejected(message)),
                _ => cache.remove(EntryKind::CompileError, key),
            }
        }
        let folder = ProgramFolder::new(&self.scratch).map_err(BuildError::internal)?;
        if let Some(archive) = cache.open(EntryKind::Program, key) {
            folder.unpack(archive).map_err(BuildError::internal)?;
            return Ok(folder);
        }
        let is_cached = !plan.skips_cache && plan.has_build_step();
        let compilation = self.compiler.compile(plan, runner, &folder);
        let Compilation::Failed(failure) = compilation.map_err(BuildError::internal)? else {
            if is_cached {
                cache.store(EntryKind::Program, key, |out| folder.pack(out));
            }
            return Ok(folder);
        };
        // A source is rejected only if its compiler is then seen to work.
        self.self_test(&plan.toolchain, SelfTest::Compiler, runner)
            .map_err(BuildError::Internal)?;
        if is_cached && failure.is_repeatable {
            cache.store_text(
                EntryKind::CompileError,
                key,
                &(machine() + &failure.message),
            );
        }
        Err(rejected(&failure.message))
    }

    /// Checks that the toolchain works. Each test runs once, and its result is remembered.
    pub fn self_test(
        &self,
        toolchain: &Toolchain,
        test: SelfTest,
        runner: &mut Runner,
    ) -> Result<(), String> {
        self.self_tests.once(&toolchain.language, test, |hello| {
            let program = self.build_hello(hello, toolchain, test, runner)?;
            run_hello(&program, &self.sandbox, runner)
        })
    }

    fn build_hello(
        &self,
        hello: &Source,
        toolchain: &Toolchain,
        test: SelfTest,
        runner: &mut Runner,
    ) -> anyhow::Result<Program> {
        let (rules, languages) = (SolutionRules::default(), Some(&toolchain.languages));
        let plan = self.plan_solution(hello, rules, languages, &BTreeSet::new())?;
        if test == SelfTest::Runtime {
            return Ok(self.build(&plan, runner)?);
        }
        let folder = ProgramFolder::new(&self.scratch)?;
        match self.compiler.compile(&plan, runner, &folder)? {
            Compilation::Succeeded => Ok(Program::new(&plan, Arc::new(folder))),
            Compilation::Failed(failure) => bail!(failure.message),
        }
    }
}
