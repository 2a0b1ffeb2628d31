//! The flags that spread `grader run` over several machines, and the messages of a run on Slurm.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::console;
use super::flags::JudgeFlags;
use super::process::Interrupt;
use super::progress::Bar;
use crate::class::Class;
use crate::cluster::shard_count;
use crate::cluster::slurm::{self, ArrayTask, SlurmEvent, SlurmOptions};
use crate::course::Course;
use crate::judge::Progress;
use crate::results::{Document, Shard};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Several machines")]
pub struct ClusterFlags {
    /// Grade only part I of N, such as 1/4; `grader report` merges the parts
    #[arg(long, value_name = "I/N", conflicts_with_all = ["feedback", "slurm"])]
    pub shard: Option<Shard>,
    /// Grade in N Slurm jobs, wait for them and merge their results
    #[arg(long, value_name = "N")]
    pub slurm: Option<NonZeroUsize>,
    /// Options for sbatch, such as "--partition=short --time=20"; may be repeated
    #[arg(long, value_name = "OPTIONS", requires = "slurm")]
    #[arg(allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// A folder that all nodes share, for the jobs' results [default: the workspace]
    #[arg(long, value_name = "DIR", requires = "slurm")]
    slurm_dir: Option<PathBuf>,
    // The job script adds these two flags to the command line that it repeats on each node.
    #[arg(long, hide = true, requires = "slurm_job_folder")]
    slurm_job_shard: Option<Shard>,
    #[arg(long, hide = true, requires = "slurm_job_shard")]
    slurm_job_folder: Option<PathBuf>,
}

impl ClusterFlags {
    /// What this process is to do, if it was started by the job that `--slurm` submitted.
    pub fn slurm_task(&self) -> Option<ArrayTask<'_>> {
        let shard = self.slurm_job_shard?;
        let folder = self.slurm_job_folder.as_ref()?;
        Some(ArrayTask { shard, folder })
    }

    /// Submits the run to Slurm, and waits for its merged results.
    pub fn grade_on_slurm(
        &self,
        course: &Course,
        class: &Class,
        judging: &JudgeFlags,
        interrupt: &Interrupt,
    ) -> Result<Document> {
        let mut sbatch_options = Vec::new();
        if let Some(jobs) = judging.jobs {
            sbatch_options.push(format!("--cpus-per-task={jobs}"));
        }
        for text in &self.sbatch {
            sbatch_options.extend(shlex::split(text).context("a quote in --sbatch is not closed")?);
        }
        let options = SlurmOptions {
            shards: shard_count(self.slurm.map_or(1, usize::from), class),
            arguments: std::env::args_os().skip(1).collect(),
            sbatch_options,
            shared_folder: self.slurm_dir.as_ref().unwrap_or(&course.workspace.root),
            interrupt,
        };
        let bar = Bar::new();
        bar.begin("shards on Slurm", options.shards);
        slurm::run(&options, &|event| {
            bar.suspend(|| print_event(&event));
            if matches!(event, SlurmEvent::Finished(_)) {
                bar.step();
            }
        })
    }
}

fn print_event(event: &SlurmEvent) {
    match event {
        SlurmEvent::Submitted { job, shards } => {
            let noun = if *shards == 1 { "shard" } else { "shards" };
            console::note(&format!("Submitted Slurm job {job} with {shards} {noun}."));
        }
        // On a terminal, the progress bar shows this.
        SlurmEvent::Finished(_) if io::stderr().is_terminal() => {}
        SlurmEvent::Finished(shard) => console::note(&format!("Shard {shard} is done.")),
        SlurmEvent::Lost { shard, reason } => {
            console::warn(&format!("shard {shard} was lost, and runs again: {reason}"));
        }
        SlurmEvent::Warning(message) => console::warn(message),
    }
}
