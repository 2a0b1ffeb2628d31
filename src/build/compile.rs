//! Runs a compiler in the sandbox and collects what it made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::program::Files;
use super::{BuildPlan, Builder};
use crate::language::{Placeholders, Toolchain};
use crate::model::{Limits, MIB};
use crate::sandbox::{
    Access, ExitReason, Input, Job, Limit, Outcome, Output, Runner, open_untrusted,
};
use crate::text::escape_invalid;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 16 * MIB,
};
const WALL_TIME: Duration = Duration::from_secs(45);
const RUNS_FOR_QUICK_START: usize = 60;
/// What a compiler says when the machine, not the source, has stopped it.
const SHORTAGES: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Too many open files",
    "Resource temporarily unavailable",
    "Killed signal terminated",
    "signal 9 [Killed]",
];

pub(super) struct Rejection {
    pub message: String,
    /// The compiler said so itself, and was not stopped at a limit that another try might stay within.
    pub is_repeatable: bool,
}

impl Builder {
    /// `None` if it compiled. An error is our own failure.
    pub(super) fn compile(
        &self,
        blueprint: &BuildPlan,
        runner: &mut Runner,
        into: &Files,
    ) -> Result<Option<Rejection>> {
        if blueprint.toolchain.language.compile.is_empty() {
            return Ok(blueprint
                .write_files(|name| into.place(name))
                .map(|()| None)?);
        }
        let header = self.header_for(blueprint, runner);
        let BuildPlan {
            toolchain,
            main,
            sources,
            class,
            ..
        } = blueprint;
        let mut compile_with = |flags: &[&String]| {
            runner.clean()?;
            blueprint.write_files(|name| runner.place(name))?;
            let values = Placeholders {
                folder: Path::new("."),
                main,
                sources,
                class,
                memory: LIMITS.memory,
            };
            let mut command = values.fill(&toolchain.language.compile);
            command.extend(
                header
                    .iter()
                    .flat_map(|folder| ["-I".into(), folder.into()]),
            );
            command.extend(flags.iter().map(Into::into));
            self.run_compiler(toolchain, &values, command, header.clone(), runner)
        };
        let quick_start = toolchain
            .language
            .quick_start
            .iter()
            .filter(|_| blueprint.runs >= RUNS_FOR_QUICK_START);
        let quick: Vec<_> = toolchain
            .language
            .quick_link
            .values()
            .chain(quick_start)
            .collect();
        let mut outcome = compile_with(&quick)?;
        // The plain link has the last word, since the quick one may lack a library.
        let blames_linker = || {
            ["collect2", "linker"]
                .iter()
                .any(|word| escape_invalid(&outcome.stderr).contains(word))
        };
        if !quick.is_empty()
            && matches!(outcome.exit_reason, ExitReason::Exited(1..))
            && blames_linker()
        {
            outcome = compile_with(&[])?;
        }
        if outcome.succeeded() {
            return collect(runner.folder(), toolchain, into).map(|()| None);
        }
        let said =
            escape_invalid(&outcome.stderr).replace(&format!("{}/", runner.folder().display()), "");
        let said = said.trim_end();
        // A source can make its compiler print anything, but then the words are in the source too.
        let is_quoted = |words: &str| {
            blueprint.files.iter().any(|file| {
                file.data
                    .head(MIB)
                    .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(words))
            })
        };
        if self.scratch.is_full()
            || SHORTAGES
                .iter()
                .any(|words| said.contains(words) && !is_quoted(words))
        {
            bail!("the machine ran short of disk, memory or descriptors while compiling: {said}");
        }
        let reason = match outcome.exit_reason {
            ExitReason::Exited(status) if said.is_empty() => {
                format!("the compiler ended with status {status}")
            }
            ExitReason::Exited(_) => String::new(),
            ExitReason::Exceeded(limit) => format!("the compiler {}", exceeded(limit)),
            ExitReason::Signalled(libc::SIGKILL) | ExitReason::Stopped => {
                bail!("the compiler was killed")
            }
            ExitReason::Signalled(signal) => format!("the compiler crashed with signal {signal}"),
            ExitReason::NotExecutable(errno) => {
                bail!(
                    "cannot start {}: {}",
                    toolchain.language.compile[0],
                    io::Error::from_raw_os_error(errno)
                )
            }
        };
        let is_repeatable = reason.is_empty()
            && !said.contains("out of memory")
            && !said.contains("memory exhausted");
        Ok(Some(Rejection {
            message: format!("{reason}\n{said}").trim_matches('\n').into(),
            is_repeatable,
        }))
    }

    pub(super) fn run_compiler(
        &self,
        toolchain: &Toolchain,
        values: &Placeholders<'_>,
        command: Vec<OsString>,
        also_readable: Option<PathBuf>,
        runner: &mut Runner,
    ) -> Result<Outcome> {
        let access = Arc::new(Access {
            readable: toolchain
                .readable
                .iter()
                .cloned()
                .chain(also_readable)
                .collect(),
        });
        let environment = toolchain.environment(values, runner.folder());
        let (input, output) = (Input::Empty, Output::WithErrors);
        let job = Job {
            command,
            environment,
            access: &access,
            limits: LIMITS,
            wall_time: WALL_TIME,
            input,
            output,
        };
        self.sandbox
            .take_turn(false, || Ok(runner.start(job)?.finish()?))
    }
}

fn exceeded(limit: Limit) -> String {
    match limit {
        Limit::Cpu => format!("ran past its time limit of {} s", LIMITS.time.as_secs()),
        Limit::Wall => format!(
            "ran past its time limit of {} s on the wall clock",
            WALL_TIME.as_secs()
        ),
        Limit::Memory => format!("went over its memory limit of {} MiB", LIMITS.memory / MIB),
        Limit::Output => format!("went over its output limit of {} MiB", LIMITS.output / MIB),
        Limit::Disk(cap) => format!("went over its limit of {} MiB of output files", cap / MIB),
        Limit::Tasks => "started too many processes".into(),
    }
}

/// Regular files only. Hidden folders are the compiler's own caches.
fn collect(folder: &Path, toolchain: &Toolchain, into: &Files) -> Result<()> {
    let only_executable = toolchain.language.run == ["{executable}"];
    let is_wanted = |entry: &walkdir::DirEntry| match only_executable {
        true => entry.file_name() == Placeholders::EXECUTABLE,
        false => {
            !entry.file_type().is_dir() || !entry.file_name().as_encoded_bytes().starts_with(b".")
        }
    };
    let mut count = 0;
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_wanted)
        .collect::<Vec<_>>()
    {
        let path = entry?.into_path();
        if open_untrusted(&path)?.is_some() {
            fs::rename(&path, into.place(path.strip_prefix(folder)?)?)?;
            count += 1;
        }
    }
    ensure!(
        count > 0,
        "the compile command of {} made no {{executable}}",
        toolchain.language.id
    );
    Ok(())
}
