//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// A job array.
pub struct Job {
    pub id: u64,
    /// Where `--clusters` sent it.
    cluster: Option<String>,
}

/// Refuses the options that would take the jobs out of our hands.
pub fn check_options(options: &[String]) -> Result<()> {
    for option in options {
        let name = option.split('=').next().unwrap_or(option);
        let is_ours = [
            "--array",
            "--wait",
            "--wrap",
            "--test-only",
            "--quiet",
            "-W",
            "-Q",
        ]
        .contains(&name);
        ensure!(
            !is_ours && !name.starts_with("-a"),
            "--sbatch cannot take {name}: the grader submits the job array and waits for it"
        );
    }
    Ok(())
}

/// Runs `script` once for each index, with its messages in `INDEX.log` in `folder`.
pub fn submit(script: &Path, folder: &Path, indexes: &[usize], options: &[String]) -> Result<Job> {
    let mut command = tool("sbatch");
    // Of two options the later holds, so the user's can change those before them and none after.
    command
        .args(["--job-name=grader", "--nodes=1", "--ntasks=1"])
        .args(options);
    // The name of the log is a pattern, in which `%%` stands for `%`.
    let log = folder
        .as_os_str()
        .as_bytes()
        .split(|&byte| byte == b'%')
        .collect::<Vec<_>>()
        .join(&b"%%"[..]);
    let log = Path::new(OsStr::from_bytes(&log)).join("%a.log");
    command
        .args(["--parsable", "--no-requeue", "--output"])
        .arg(&log)
        .arg("--error")
        .arg(&log);
    let reply = output(
        command
            .arg(format!("--array={}", ranges(indexes)))
            .arg(script),
    )?;
    let line = reply.lines().last().unwrap_or_default().trim();
    let (id, cluster) = line
        .split_once(';')
        .map_or((line, None), |(id, cluster)| (id, Some(cluster.into())));
    Ok(Job {
        id: id
            .parse()
            .with_context(|| format!("sbatch gave no job id, but {reply:?}"))?,
        cluster,
    })
}

/// The indexes that still wait or run.
pub fn queued(job: &Job) -> Result<HashSet<usize>> {
    let mut command = job.tool("squeue");
    match output(command.args([
        "--all",
        "--noheader",
        "--array",
        "--format=%K",
        &format!("--jobs={}", job.id),
    ])) {
        Ok(lines) => Ok(lines
            .lines()
            .filter_map(|line| line.trim().parse().ok())
            .collect()),
        // Slurm forgets a job some minutes after its end.
        Err(error) if error.to_string().contains("Invalid job id") => Ok(HashSet::new()),
        Err(error) => Err(error),
    }
}

pub fn cancel(job: &Job) -> Result<()> {
    output(job.tool("scancel").args(["--quiet", &job.id.to_string()])).map(drop)
}

impl Job {
    fn tool(&self, name: &str) -> Command {
        let mut command = tool(name);
        command.args(
            self.cluster
                .iter()
                .map(|cluster| format!("--clusters={cluster}")),
        );
        command
    }
}

fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    // Out of reach of Ctrl-C, which could otherwise leave a job submitted and its id untold.
    command.stdin(Stdio::null()).process_group(0);
    // These would hide our jobs from us, or make a command wait.
    for (variable, _) in std::env::vars_os() {
        let text = variable.to_string_lossy();
        if text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_") || text == "SBATCH_WAIT" {
            command.env_remove(&variable);
        }
    }
    command
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command
        .output()
        .with_context(|| format!("cannot start {name}; --slurm is for a cluster's login node"))?;
    if !output.status.success() {
        bail!(
            "{name} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Ascending numbers as `1-3,7-7`.
fn ranges(indexes: &[usize]) -> String {
    let runs = indexes
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| format!("{}-{}", run[0], run[run.len() - 1]));
    runs.collect::<Vec<_>>().join(",")
}
