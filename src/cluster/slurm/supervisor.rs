//! Submits the shards to Slurm, waits for them, submits again those that are lost, and merges their
//! results.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};

use super::client::{self, JobArray};
use super::task::{ArrayTask, job_script};
use crate::results::{Document, Shard};
use crate::saved::{self, SavedResults};

/// The maximum number of times that one shard is submitted.
const MAX_ATTEMPTS: u32 = 3;
/// How long Slurm's controller may fail to answer, as it does while it restarts.
const MAX_OUTAGE: Duration = Duration::from_secs(600);
/// The shortest time between two queries of the queue.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The longest time between two queries of the queue.
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(30);
/// How long to wait for cancelled jobs to leave the queue.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(5);
const SCRIPT_NAME: &str = "job.sh";

pub struct SlurmOptions<'a> {
    pub shards: usize,
    /// The command line of the whole run, without the program's name.
    pub arguments: Vec<OsString>,
    pub sbatch_options: Vec<String>,
    /// A folder that every node can write to.
    pub shared_folder: &'a Path,
    pub interrupt: &'a AtomicBool,
}

pub enum SlurmEvent {
    Submitted {
        job: u64,
        shards: usize,
    },
    Finished(Shard),
    /// The shard's task ended without results, and will be submitted again.
    Lost {
        shard: Shard,
        reason: String,
    },
    Warning(String),
}

/// Returns the merged results of all shards. However it ends, it leaves no job in the queue.
pub fn run(options: &SlurmOptions<'_>, on_event: &dyn Fn(SlurmEvent)) -> Result<Document> {
    client::check_options(&options.sbatch_options)?;
    let advice = || {
        let name = options.shared_folder.display();
        format!("cannot write to {name}; give --slurm-dir a folder that all nodes share")
    };
    let parent = std::path::absolute(options.shared_folder)?;
    let folder =
        tempfile::TempDir::with_prefix_in(".grader-slurm-", parent).with_context(advice)?;
    let script = job_script(&options.arguments, options.shards, folder.path())?;
    fs::write(folder.path().join(SCRIPT_NAME), script).with_context(advice)?;
    let mut supervisor = Supervisor {
        options,
        on_event,
        folder: folder.path(),
        jobs: Vec::new(),
        attempts: vec![0; options.shards + 1],
        results: Vec::new(),
    };
    let outcome = supervisor.run_all_shards();
    supervisor.cancel_jobs();
    outcome?;
    saved::merge(supervisor.results)
}

struct Supervisor<'a> {
    options: &'a SlurmOptions<'a>,
    on_event: &'a dyn Fn(SlurmEvent),
    /// The temporary folder that holds the script, and each task's results and log.
    folder: &'a Path,
    /// Each job array, with the indexes of its shards that have not ended yet.
    jobs: Vec<(JobArray, Vec<usize>)>,
    /// How often each shard was submitted, by its index. Indexes start at 1.
    attempts: Vec<u32>,
    results: Vec<SavedResults>,
}

impl Supervisor<'_> {
    fn run_all_shards(&mut self) -> Result<()> {
        self.submit((1..=self.options.shards).collect())?;
        let started = Instant::now();
        while !self.jobs.is_empty() {
            let ended = self.poll(started)?;
            let lost = self.collect_results(ended)?;
            if !lost.is_empty() {
                self.submit(lost)?;
            }
        }
        Ok(())
    }

    fn submit(&mut self, mut indexes: Vec<usize>) -> Result<()> {
        indexes.sort_unstable();
        let script = self.folder.join(SCRIPT_NAME);
        let job = JobArray::submit(&script, self.folder, &indexes, &self.options.sbatch_options)?;
        let shards = indexes.len();
        (self.on_event)(SlurmEvent::Submitted {
            job: job.id,
            shards,
        });
        for &index in &indexes {
            self.attempts[index] += 1;
        }
        self.jobs.push((job, indexes));
        Ok(())
    }

    /// Waits, and then asks which shards have ended. Repeats that until the controller answers.
    fn poll(&mut self, run_started: Instant) -> Result<Vec<usize>> {
        let last_answer = Instant::now();
        let mut has_warned = false;
        loop {
            // One controller serves the whole cluster, so a long run asks it less and less often.
            self.sleep((run_started.elapsed() / 10).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL))?;
            match self.take_ended_shards() {
                Ok(ended) => return Ok(ended),
                Err(error) if last_answer.elapsed() > MAX_OUTAGE => return Err(error),
                Err(_) if has_warned => {}
                Err(error) => self.warn(format!("{error:#}; still waiting")),
            }
            has_warned = true;
        }
    }

    /// Removes from `jobs` the shards that have left the queue, and returns their indexes.
    fn take_ended_shards(&mut self) -> Result<Vec<usize>> {
        // All queries come first, so that nothing is removed if one of them fails.
        let queues = self.jobs.iter().map(|(job, _)| job.queued_indexes());
        let queues: Vec<_> = queues.collect::<Result<_>>()?;
        let mut ended = Vec::new();
        for ((_, pending), queued) in self.jobs.iter_mut().zip(queues) {
            ended.extend(pending.extract_if(.., |index| !queued.contains(index)));
        }
        self.jobs.retain(|(_, pending)| !pending.is_empty());
        Ok(ended)
    }

    /// Reads the results of the `ended` shards, and returns the indexes of those that left none.
    fn collect_results(&mut self, ended: Vec<usize>) -> Result<Vec<usize>> {
        let folder = self.folder;
        let count = self.options.shards;
        // Opening the folder makes an NFS client ask the server what is in it now.
        let _ = fs::read_dir(folder);
        let mut lost = Vec::new();
        for index in ended {
            let shard = Shard { index, count };
            let task = ArrayTask { shard, folder };
            match task.read_results() {
                Ok(results) => {
                    self.results.push(results);
                    (self.on_event)(SlurmEvent::Finished(shard));
                }
                Err(reason) if self.attempts[index] < MAX_ATTEMPTS => {
                    lost.push(index);
                    (self.on_event)(SlurmEvent::Lost { shard, reason });
                }
                Err(reason) => bail!("shard {shard} failed {MAX_ATTEMPTS} times: {reason}"),
            }
        }
        Ok(lost)
    }

    /// Fails as soon as the run is interrupted.
    fn sleep(&self, duration: Duration) -> Result<()> {
        let end = Instant::now() + duration;
        let is_interrupted = || self.options.interrupt.load(Ordering::Relaxed);
        while !is_interrupted() && Instant::now() < end {
            thread::sleep(Duration::from_millis(50));
        }
        ensure!(!is_interrupted(), "interrupted");
        Ok(())
    }

    fn cancel_jobs(&self) {
        for (job, _) in &self.jobs {
            if let Err(error) = job.cancel() {
                self.warn(format!("{error:#}; run `scancel {}` yourself", job.id));
            }
        }
        // A job that is still ending could write into the folder while that is being removed.
        let deadline = Instant::now() + CANCEL_TIMEOUT;
        let is_queued = |job: &JobArray| job.queued_indexes().is_ok_and(|tasks| !tasks.is_empty());
        while self.jobs.iter().any(|(job, _)| is_queued(job)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(250));
        }
    }

    fn warn(&self, message: String) {
        (self.on_event)(SlurmEvent::Warning(message));
    }
}
