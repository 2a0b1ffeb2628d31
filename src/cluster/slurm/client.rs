//! Calls Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The options of `sbatch` that would keep the grader from submitting and tracking the job array.
const RESERVED_OPTIONS: &str = "--array --wait --wrap --test-only --quiet -W -Q";

pub struct JobArray {
    pub id: u64,
    /// The cluster that `--clusters` sent the job to.
    cluster: Option<String>,
}

impl JobArray {
    /// Runs `script` once for each index, with its messages in `INDEX.log` in `folder`. The indexes
    /// must be sorted.
    pub fn submit(
        script: &Path,
        folder: &Path,
        indexes: &[usize],
        options: &[String],
    ) -> Result<Self> {
        let log = log_pattern(folder);
        let mut command = slurm_command("sbatch");
        // The later of two options wins, so the user's override only those that come before them.
        command.args(["--job-name=grader", "--nodes=1", "--ntasks=1"]);
        command.args(options);
        command.args(["--parsable", "--no-requeue"]);
        command.arg("--output").arg(&log).arg("--error").arg(&log);
        command.arg(format!("--array={}", format_ranges(indexes)));
        let reply = stdout_of(command.arg(script))?;
        // The last line is `ID` or `ID;CLUSTER`.
        let line = reply.lines().last().unwrap_or_default().trim();
        let (id, cluster) = match line.split_once(';') {
            Some((id, cluster)) => (id, Some(cluster.into())),
            None => (line, None),
        };
        let context = || format!("sbatch gave no job id, but {reply:?}");
        let id = id.parse().with_context(context)?;
        Ok(Self { id, cluster })
    }

    /// The indexes of the tasks that are still waiting or running.
    pub fn queued_indexes(&self) -> Result<HashSet<usize>> {
        let mut command = self.command("squeue");
        command.args(["--all", "--noheader", "--array", "--format=%K"]);
        let reply = match stdout_of(command.arg(format!("--jobs={}", self.id))) {
            // This is squeue's message for a job that ended some minutes ago.
            Err(error) if error.to_string().contains("Invalid job id") => String::new(),
            reply => reply?,
        };
        let indexes = reply.lines().filter_map(|line| line.trim().parse().ok());
        Ok(indexes.collect())
    }

    pub fn cancel(&self) -> Result<()> {
        let mut command = self.command("scancel");
        stdout_of(command.arg("--quiet").arg(self.id.to_string())).map(drop)
    }

    /// A command that is addressed to this job's cluster.
    fn command(&self, program: &str) -> Command {
        let mut command = slurm_command(program);
        if let Some(cluster) = &self.cluster {
            command.arg(format!("--clusters={cluster}"));
        }
        command
    }
}

/// Refuses the user's `sbatch` options if one of them is reserved. `-a` is short for `--array`.
pub fn check_options(options: &[String]) -> Result<()> {
    for option in options {
        let name = option.split('=').next().unwrap_or(option);
        let is_reserved = RESERVED_OPTIONS.split(' ').any(|reserved| reserved == name);
        ensure!(
            !is_reserved && !name.starts_with("-a"),
            "--sbatch cannot take {name}: the grader submits the job array and waits for it"
        );
    }
    Ok(())
}

fn slurm_command(program: &str) -> Command {
    let mut command = Command::new(program);
    // In its own process group the command does not get Ctrl-C, which could otherwise end sbatch
    // after it has submitted a job and before it has printed the id.
    command.stdin(Stdio::null()).process_group(0);
    // These variables could filter out the grader's jobs, or make a command wait.
    for (variable, _) in std::env::vars_os() {
        let name = variable.to_string_lossy();
        if name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT" {
            command.env_remove(&variable);
        }
    }
    command
}

/// Runs the command. If it fails, the error quotes its standard error.
fn stdout_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let context = || format!("cannot start {name}; --slurm is for a cluster's login node");
    let output = command.output().with_context(context)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed: {}", stderr.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The path of each task's log as an `sbatch` pattern, in which `%a` is the index and `%%` is `%`.
fn log_pattern(folder: &Path) -> PathBuf {
    let parts = folder.as_os_str().as_bytes().split(|&byte| byte == b'%');
    let escaped = Vec::from_iter(parts).join(b"%%".as_slice());
    PathBuf::from(OsString::from_vec(escaped)).join("%a.log")
}

/// Writes sorted numbers in the form `1-3,7-7`.
fn format_ranges(indexes: &[usize]) -> String {
    let runs = indexes.chunk_by(|a, b| a + 1 == *b);
    let ranges = runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1]));
    Vec::from_iter(ranges).join(",")
}
