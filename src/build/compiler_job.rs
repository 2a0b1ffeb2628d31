//! Runs one compiler command in the sandbox, under the limits that all compilers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::quick_start::quick_start_of;
use crate::language::{Placeholders, Toolchain};
use crate::model::{Limits, MIB};
use crate::sandbox::{Access, Input, Job, Limit, Output, RunOutcome, Runner, Sandbox};

pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 16 * MIB,
};
const WALL_TIME: Duration = Duration::from_secs(45);

pub struct CompilerJob<'a> {
    pub toolchain: &'a Toolchain,
    /// The command, with its placeholders still to be filled from `values`.
    pub command: &'a [String],
    pub values: Placeholders<'a>,
    /// A folder that is added to the include path and made readable.
    pub include_folder: Option<PathBuf>,
    /// Another folder that is made readable.
    pub cache_folder: Option<PathBuf>,
    /// Multiplies the time limits.
    pub time_factor: u32,
    /// Bytes at the start of its messages that are kept in full, if that is more than usual.
    pub kept_bytes: u64,
}

impl<'a> CompilerJob<'a> {
    /// A job for `sources` in the runner's folder, of which `main` is the entry point.
    pub fn new(
        toolchain: &'a Toolchain,
        command: &'a [String],
        main: &'a Path,
        sources: &'a [PathBuf],
    ) -> Self {
        let values = Placeholders {
            folder: Path::new("."),
            main,
            sources,
            class: "",
            memory: LIMITS.memory,
        };
        Self {
            toolchain,
            command,
            values,
            include_folder: None,
            cache_folder: None,
            time_factor: 1,
            kept_bytes: 0,
        }
    }

    /// Runs the command, followed by `flags`, on the files in the runner's folder.
    pub fn run(
        &self,
        flags: &[String],
        sandbox: &Sandbox,
        runner: &mut Runner,
    ) -> Result<RunOutcome> {
        let mut command = self.values.fill(self.command);
        let mut readable = self.toolchain.readable.clone();
        if let Some(folder) = &self.include_folder {
            command.extend(["-I".into(), folder.into()]);
            readable.push(folder.clone());
        }
        readable.extend(self.cache_folder.clone());
        command.extend(flags.iter().map(Into::into));
        let job = Job {
            command,
            environment: self.toolchain.environment(&self.values, runner.folder()),
            access: &Arc::new(Access::to(readable)),
            limits: Limits {
                time: LIMITS.time * self.time_factor,
                ..LIMITS
            },
            wall_time: WALL_TIME * self.time_factor,
            input: Input::Empty,
            output: Output::MergedIntoStderr,
            quick_start: quick_start_of(&self.toolchain.language, self.command, None),
        };
        sandbox.run_shared(|| {
            let mut running = runner.start(job)?;
            running.keep_stderr(self.kept_bytes);
            Ok(running.finish()?)
        })
    }
}

/// Runs a `sh` command on the files in the runner's folder, as if it were a compiler.
pub fn run_shell(
    toolchain: &Toolchain,
    command: &str,
    prepare: impl FnOnce(&mut CompilerJob<'_>),
    sandbox: &Sandbox,
    runner: &mut Runner,
) -> Result<RunOutcome> {
    let shell = ["/bin/sh".into(), "-c".into()];
    let mut job = CompilerJob::new(toolchain, &shell, Path::new(""), &[]);
    prepare(&mut job);
    // As a flag, the command is not searched for placeholders.
    job.run(&[command.into()], sandbox, runner)
}

/// Completes the sentence "the compiler ..." for a limit that it exceeded.
pub fn describe_exceeded(limit: Limit) -> String {
    let wall_seconds = WALL_TIME.as_secs();
    match limit {
        Limit::Cpu => format!("ran past its time limit of {} s", LIMITS.time.as_secs()),
        Limit::Wall => format!("ran past its time limit of {wall_seconds} s on the wall clock"),
        Limit::Memory => format!("went over its memory limit of {} MiB", LIMITS.memory / MIB),
        Limit::Output => format!("went over its output limit of {} MiB", LIMITS.output / MIB),
        Limit::Disk(cap) => format!("went over its limit of {} MiB of output files", cap / MIB),
        Limit::Processes => "started too many processes".into(),
    }
}
