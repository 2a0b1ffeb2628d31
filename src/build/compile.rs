//! Compiles a planned program and collects the output. It tells an error in the source from a
//! failure of the machine, since only the first may cost a student points.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::compile_server::CompileServers;
use super::compiler_cache::CompilerCaches;
use super::compiler_job::{CompilerJob, LIMITS, describe_exceeded, run_shell};
use super::header::PrecompiledHeader;
use super::plan::BuildPlan;
use super::program_folder::ProgramFolder;
use super::project;
use crate::cache::Cache;
use crate::language::{Language, Placeholders};
use crate::sandbox::{
    ExitReason, RunOutcome, Runner, Sandbox, Scratch, find_shortage, open_untrusted,
};
use crate::submission::SourceSpec;
use crate::text::escape_invalid;

/// The number of runs from which a faster start is worth a slower link.
const MIN_RUNS_FOR_FAST_STARTUP: usize = 60;
/// How much is kept of the messages of a build that a check has asked for.
const KEPT_LOG_BYTES: u64 = 4 << 20;
/// The edition of Rust for a program that names none.
const DEFAULT_EDITION: &str = "2021";
/// What a compiler prints when the machine has stopped it. A source can make it print these too, so
/// they decide nothing: they only earn a second attempt, and keep the error out of the cache.
const SHORTAGE_MESSAGES: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "Resource temporarily unavailable",
    "Killed signal terminated",
    "signal 9 [Killed]",
    "Cannot allocate memory",
    "out of memory",
    "memory exhausted",
];

pub enum Compilation {
    Succeeded,
    Failed(CompileFailure),
}

pub struct CompileFailure {
    pub message: String,
    /// The compiler reported the error itself. It was not stopped at a limit that another attempt
    /// might stay within.
    pub is_repeatable: bool,
}

pub struct Compiler {
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    pub header: PrecompiledHeader,
    pub servers: CompileServers,
    caches: CompilerCaches,
}

impl Compiler {
    pub fn new(sandbox: &Arc<Sandbox>, scratch: &Arc<Scratch>, cache: &Arc<Cache>) -> Self {
        Self {
            sandbox: Arc::clone(sandbox),
            scratch: Arc::clone(scratch),
            header: PrecompiledHeader::new(scratch, cache),
            servers: CompileServers::new(sandbox, scratch),
            caches: CompilerCaches::new(scratch, cache),
        }
    }

    /// Puts the built program into `output`. An `Err` is a failure of the grader or the machine.
    pub fn compile(
        &self,
        plan: &BuildPlan,
        runner: &mut Runner,
        output: &ProgramFolder,
    ) -> Result<Compilation> {
        let language = &plan.toolchain.language;
        if !plan.has_build_step() {
            plan.write_files(|name| output.path_for(name))?;
            return Ok(Compilation::Succeeded);
        }
        if (self.servers).compile(plan, |folder| collect_output(folder, language, output))? {
            return Ok(Compilation::Succeeded);
        }
        let shortage = |outcome: &RunOutcome| find_shortage(&self.scratch, outcome, &LIMITS, false);
        let mut outcome = self.run(plan, runner)?;
        if !outcome.succeeded() && (hints_at_shortage(&outcome) || shortage(&outcome).is_some()) {
            outcome = self.run(plan, runner)?;
        }
        if outcome.succeeded() && plan.project.is_none() {
            collect_output(runner.folder(), language, output)?;
            return Ok(Compilation::Succeeded);
        }
        let errors = &messages(plan, &outcome.stderr, runner);
        if outcome.succeeded() {
            let Some(fault) = project::collect(plan, runner.folder(), output)? else {
                return Ok(Compilation::Succeeded);
            };
            project::ensure_tools_exist(plan, errors)?;
            return Ok(Compilation::Failed(CompileFailure {
                message: format!("{fault}\n{errors}").trim_end().into(),
                is_repeatable: true,
            }));
        }
        project::ensure_tools_exist(plan, errors)?;
        if let Some(shortage) = shortage(&outcome) {
            bail!("{shortage}. The compiler failed: {errors}");
        }
        describe_failure(&outcome, errors, language).map(Compilation::Failed)
    }

    /// Builds a plan that has added flags, only for what the compilers print. Also returns whether
    /// the build succeeded.
    pub fn log(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<(String, bool)> {
        if !plan.has_build_step() {
            return Ok((String::new(), true));
        }
        let mut outcome = self.run(plan, runner)?;
        if plan.project.is_some() && outcome.succeeded() {
            outcome
                .stderr
                .extend(project::log_of_wrappers(plan, runner.folder())?);
        }
        Ok((messages(plan, &outcome.stderr, runner), outcome.succeeded()))
    }

    fn run(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<RunOutcome> {
        if plan.project.is_none() {
            return self.run_compiler(plan, runner);
        }
        let cache = self.caches.get(&plan.toolchain, &self.sandbox, runner);
        runner.clean()?;
        if let Some(cache) = &cache {
            cache.link_into(runner)?;
        }
        let command = project::stage(plan, runner)?;
        let prepare = |job: &mut CompilerJob<'_>| {
            job.cache_folder = cache.as_ref().map(|cache| cache.folder.clone());
            job.kept_bytes = kept_bytes(plan);
            job.time_factor = plan.project.as_ref().map_or(1, |own| own.time_factor);
        };
        run_shell(&plan.toolchain, &command, prepare, &self.sandbox, runner)
    }

    /// Tries the precompiled header and the optional linker flags first. If one of them may have
    /// made the build fail, the plain command decides. The faster link may lack a library.
    fn run_compiler(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<RunOutcome> {
        let language = &plan.toolchain.language;
        let spec = &plan.spec;
        let command = with_edition(&language.compile, spec);
        let mut job = CompilerJob::new(
            &plan.toolchain,
            &command,
            &spec.entry_point,
            &spec.compile_units,
        );
        job.values.class = &spec.main_class;
        job.kept_bytes = kept_bytes(plan);
        let header = self.header.folder_for(plan, &self.sandbox, runner);
        let cache = self.caches.get(&plan.toolchain, &self.sandbox, runner);
        job.cache_folder = cache.as_ref().map(|cache| cache.folder.clone());
        let mut run_with = |flags: &[String], header: Option<PathBuf>| {
            job.include_folder = header;
            runner.clean()?;
            plan.write_files(|name| runner.stage_path(name))?;
            if let Some(cache) = &cache {
                cache.link_into(runner)?;
            }
            let mut warnings = Vec::new();
            if let Some(failure) = self.compile_libraries(plan, runner, &mut warnings)? {
                return Ok(failure);
            }
            let mut outcome = job.run(&[&spec.flags, flags].concat(), &self.sandbox, runner)?;
            if outcome.succeeded() {
                outcome.stderr.extend(warnings);
            }
            anyhow::Ok(outcome)
        };
        let mut linker_flags: Vec<String> = language.fast_link_flags.values().cloned().collect();
        if plan.runs >= MIN_RUNS_FOR_FAST_STARTUP {
            linker_flags.extend_from_slice(&language.fast_startup_flags);
        }
        let outcome = run_with(&linker_flags, header.clone())?;
        let is_rejected = matches!(outcome.exit_reason, ExitReason::Exited(1..));
        if (header.is_some() && is_rejected)
            || (!linker_flags.is_empty() && is_link_error(&outcome))
        {
            return run_with(&[], None);
        }
        Ok(outcome)
    }

    /// Returns the outcome of the first library that fails, if any does.
    fn compile_libraries(
        &self,
        plan: &BuildPlan,
        runner: &mut Runner,
        warnings: &mut Vec<u8>,
    ) -> Result<Option<RunOutcome>> {
        for (library, toolchain) in plan.spec.libraries.iter().zip(&plan.library_toolchains) {
            let command = with_edition(&toolchain.language.compile, &plan.spec);
            let command = with_output(&command, &library.output);
            let sources = std::slice::from_ref(&library.source);
            let job = CompilerJob::new(toolchain, &command, &library.source, sources);
            let outcome = job.run(&library.flags, &self.sandbox, runner)?;
            if !outcome.succeeded() {
                return Ok(Some(outcome));
            }
            warnings.extend(outcome.stderr);
        }
        Ok(None)
    }
}

fn kept_bytes(plan: &BuildPlan) -> u64 {
    plan.added_flags.as_ref().map_or(0, |_| KEPT_LOG_BYTES)
}

/// What a build printed, without the path of the folder in which it ran.
fn messages(plan: &BuildPlan, printed: &[u8], runner: &Runner) -> String {
    let mut folder = runner.folder().to_path_buf();
    folder.extend(plan.project.as_ref().map(|_| project::FOLDER));
    let folder = folder.display().to_string();
    let text = escape_invalid(printed).replace(&format!("{folder}/"), "");
    text.replace(&folder, ".").trim_end().into()
}

pub(super) fn with_edition(command: &[String], spec: &SourceSpec) -> Vec<String> {
    let edition = spec.edition.as_deref().unwrap_or(DEFAULT_EDITION);
    let fill = |word: &String| word.replace("{edition}", edition);
    command.iter().map(fill).collect()
}

/// Makes a compile command write `output` instead of the program.
fn with_output(command: &[String], output: &str) -> Vec<String> {
    let fill = |word: &String| word.replace("{executable}", output);
    let mut changed: Vec<String> = command.iter().map(fill).collect();
    if changed == command {
        changed.extend(["-o".into(), output.into()]);
    }
    changed
}

fn is_link_error(outcome: &RunOutcome) -> bool {
    let errors = escape_invalid(&outcome.stderr);
    matches!(outcome.exit_reason, ExitReason::Exited(1..))
        && (errors.contains("collect2") || errors.contains("linker"))
}

fn hints_at_shortage(outcome: &RunOutcome) -> bool {
    let errors = escape_invalid(&outcome.stderr);
    outcome.exit_reason == ExitReason::Signalled(libc::SIGKILL)
        || SHORTAGE_MESSAGES
            .iter()
            .any(|message| errors.contains(message))
}

/// Fails if the way in which the compiler ended says nothing about the source.
fn describe_failure(
    outcome: &RunOutcome,
    errors: &str,
    language: &Language,
) -> Result<CompileFailure> {
    let summary = match outcome.exit_reason {
        ExitReason::Exited(_) if !errors.is_empty() => String::new(),
        ExitReason::Exited(status) => format!("the compiler ended with status {status}"),
        ExitReason::Exceeded(limit) => format!("the compiler {}", describe_exceeded(limit)),
        ExitReason::Stopped => bail!("the compiler was stopped"),
        ExitReason::Signalled(signal) => format!("the compiler crashed with signal {signal}"),
        ExitReason::NotExecutable(errno) => {
            let cause = io::Error::from_raw_os_error(errno);
            bail!("cannot start {}: {cause}", language.compile[0])
        }
    };
    Ok(CompileFailure {
        message: format!("{summary}\n{errors}").trim_matches('\n').into(),
        is_repeatable: summary.is_empty() && !hints_at_shortage(outcome),
    })
}

/// Moves the regular files that the program needs from `folder` to `output`. Hidden folders are
/// the compiler's own caches, and are left behind.
fn collect_output(folder: &Path, language: &Language, output: &ProgramFolder) -> Result<()> {
    let is_needed = |entry: &DirEntry| {
        if language.run == ["{executable}"] {
            return entry.file_name() == Placeholders::EXECUTABLE;
        }
        !entry.file_type().is_dir() || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    // The listing is finished before anything in it is moved.
    let entries: Vec<_> = walk.filter_entry(is_needed).collect();
    let mut count = 0;
    for entry in entries {
        let path = entry?.into_path();
        if open_untrusted(&path)?.is_some() {
            fs::rename(&path, output.path_for(path.strip_prefix(folder)?)?)?;
            count += 1;
        }
    }
    let id = &language.id;
    ensure!(
        count > 0,
        "the compile command of {id} made no {{executable}}"
    );
    Ok(())
}
