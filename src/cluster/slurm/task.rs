//! One task of the job array: the script that starts it on a node, and the files in which it leaves
//! its results and messages.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::write_atomically;
use crate::results::{Document, Shard};
use crate::saved::{self, SavedResults};
use crate::text::read_text;

const NO_MESSAGE: &str = "it left no message; was it cancelled, or is the folder not shared?";

pub struct ArrayTask<'a> {
    pub shard: Shard,
    /// The run's temporary folder, which all nodes share.
    pub folder: &'a Path,
}

impl ArrayTask<'_> {
    /// Leaves the task's results for the process that submitted it.
    pub fn save_results(&self, document: &Document) -> Result<()> {
        // A task that was cancelled must not create the folder again after it has been removed.
        ensure!(!document.incomplete, "interrupted");
        write_atomically(&self.file("json"), |out| {
            Ok(serde_json::to_writer(out, document)?)
        })
    }

    /// The results of a task that has ended. If there are none, the error is its last message.
    pub(super) fn read_results(&self) -> Result<SavedResults, String> {
        let Ok(mut results) = saved::read(&self.file("json")) else {
            let log = read_text(&self.file("log")).unwrap_or_default();
            // Slurm says why it ended a task, and the task then only that it was interrupted.
            let from_slurm = log.lines().rfind(|line| line.contains("error: ***"));
            let last_line = log.lines().rfind(|line| !line.trim().is_empty());
            return Err(from_slurm.or(last_line).unwrap_or(NO_MESSAGE).into());
        };
        results.label = format!("shard {}", self.shard);
        Ok(results)
    }

    fn file(&self, extension: &str) -> PathBuf {
        let index = self.shard.index;
        self.folder.join(format!("{index}.{extension}"))
    }
}

/// The number of cores that Slurm gave this task. Slurm does not always bind a task to its cores,
/// so counting the usable ones could give too many.
pub fn allocated_cores() -> Option<usize> {
    env::var("SLURM_CPUS_ON_NODE").ok()?.parse().ok()
}

/// The shell script that each task runs. It repeats the user's own `arguments`, so that every flag
/// means the same on a compute node as on the login node.
pub fn job_script(arguments: &[OsString], shards: usize, folder: &Path) -> Result<Vec<u8>> {
    let quote =
        |words: &[OsString]| shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()));
    let grader = env::current_exe()?;
    let parts = [
        b"#!/bin/sh\ncd ".into(),
        quote(&[env::current_dir()?.into()])?,
        b" && exec ".into(),
        quote(&[grader.into(), "--slurm-job-folder".into(), folder.into()])?,
        format!(" --slurm-job-shard \"$SLURM_ARRAY_TASK_ID/{shards}\" ").into(),
        quote(arguments)?,
        b"\n".into(),
    ];
    Ok(parts.concat())
}
