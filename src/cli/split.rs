//! `--shard` and `--slurm`: the side that submits jobs, and the side that runs on a node.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::JudgeFlags;
use super::progress::Bar;
use super::report::whole;
use super::{Interrupt, console};
use crate::class::Class;
use crate::cluster::slurm::{self, Event, Request};
use crate::course::Course;
use crate::files::write_atomically;
use crate::judge::Progress;
use crate::results::{Document, MAX_SHARDS, Shard};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Several machines")]
pub struct SplitFlags {
    /// Grade only part I of N, from 1; `grader report` merges the parts
    #[arg(long, value_name = "I/N", conflicts_with_all = ["feedback", "slurm"])]
    pub shard: Option<Shard>,
    /// Grade in N Slurm jobs, wait for them and merge their results
    #[arg(long, value_name = "N")]
    slurm: Option<NonZeroUsize>,
    /// Options for sbatch, such as "--partition=short --time=20"; may be repeated
    #[arg(
        long,
        value_name = "OPTIONS",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
    /// A folder that all nodes share, for the jobs' results [default: the workspace]
    #[arg(long, value_name = "DIR", requires = "slurm")]
    slurm_dir: Option<PathBuf>,
    #[arg(long, hide = true, requires = "slurm_job_folder")]
    slurm_job_shard: Option<Shard>,
    #[arg(long, hide = true, requires = "slurm_job_shard")]
    slurm_job_folder: Option<PathBuf>,
}

impl SplitFlags {
    /// Whether this process is one of the jobs that `--slurm` submitted.
    pub fn is_job(&self) -> bool {
        self.slurm_job_shard.is_some()
    }

    /// The part that this process is to grade, if not the whole.
    pub fn own_shard(&self) -> Option<Shard> {
        self.slurm_job_shard.or(self.shard)
    }

    /// Slurm does not always bind a job to the cores that it gave it.
    pub fn allotted_cores(&self) -> Option<usize> {
        std::env::var("SLURM_CPUS_ON_NODE")
            .ok()
            .filter(|_| self.is_job())?
            .parse()
            .ok()
    }

    /// Leaves a job's results for the process that submitted it.
    pub fn hand_back(&self, document: &Document) -> Result<()> {
        let (shard, folder) = self
            .slurm_job_shard
            .zip(self.slurm_job_folder.as_ref())
            .context("not a Slurm job")?;
        // A job that was cancelled must not make the folder again after it has been removed.
        ensure!(!document.incomplete, "interrupted");
        write_atomically(&folder.join(format!("{}.json", shard.index)), |out| {
            Ok(serde_json::to_writer(out, document)?)
        })
    }

    /// `None` if the grading is to be done here.
    pub fn grade_elsewhere(
        &self,
        course: &Course,
        class: &Class,
        judging: &JudgeFlags,
        interrupt: &Interrupt,
    ) -> Result<Option<Document>> {
        let Some(wanted) = self.slurm.filter(|_| !self.is_job()) else {
            return Ok(None);
        };
        let submissions: usize = class
            .students
            .values()
            .map(|student| student.submissions.len())
            .sum();
        let mut sbatch_options =
            Vec::from_iter(judging.jobs.map(|jobs| format!("--cpus-per-task={jobs}")));
        for options in &self.sbatch {
            sbatch_options
                .extend(shlex::split(options).context("a quote in --sbatch is not closed")?);
        }
        let request = Request {
            shards: wanted.get().min(submissions).clamp(1, MAX_SHARDS),
            words: std::env::args_os().skip(1).collect(),
            sbatch_options,
            shared: self.slurm_dir.as_ref().unwrap_or(&course.workspace.root),
            interrupt,
        };
        let bar = Bar::new();
        bar.begin("shards on Slurm", request.shards);
        whole(slurm::run(&request, &|event| show(event, &bar))?).map(Some)
    }
}

fn show(event: Event, bar: &Bar) {
    bar.aside(|| match &event {
        Event::Submitted { job, shards: 1 } => {
            console::note(&format!("Submitted Slurm job {job} with 1 shard."))
        }
        Event::Submitted { job, shards } => {
            console::note(&format!("Submitted Slurm job {job} with {shards} shards."))
        }
        Event::Finished(_) if console::is_watched() => {}
        Event::Finished(shard) => console::note(&format!("Shard {shard} is done.")),
        Event::Lost { shard, reason } => {
            console::warn(&format!("shard {shard} was lost, and runs again: {reason}"))
        }
        Event::Trouble(message) => console::warn(message),
    });
    if matches!(event, Event::Finished(_)) {
        bar.step();
    }
}
