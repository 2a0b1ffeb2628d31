//! Runs the shards of a batch as a Slurm job array. Slurm schedules; results come back through a shared folder.

mod client;

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::results::Shard;
use crate::saved::{self, Saved};
use crate::text::read_text;
use client::Job;

const MAX_ATTEMPTS: u32 = 3;
/// How long the controller may be silent, as it is while it restarts.
const MAX_SILENCE: Duration = Duration::from_secs(600);

pub struct Request<'a> {
    pub shards: usize,
    /// The command line of the whole run, without the program's name.
    pub words: Vec<OsString>,
    pub sbatch_options: Vec<String>,
    /// A folder that every node can write to.
    pub shared: &'a Path,
    pub interrupt: &'a AtomicBool,
}

pub enum Event {
    Submitted {
        job: u64,
        shards: usize,
    },
    Finished(Shard),
    /// It will be submitted again.
    Lost {
        shard: Shard,
        reason: String,
    },
    /// Something went wrong that does not end the run.
    Trouble(String),
}

/// The results of every shard. However it ends, it leaves no job behind.
pub fn run(request: &Request<'_>, tell: &dyn Fn(Event)) -> Result<Vec<Saved>> {
    client::check_options(&request.sbatch_options)?;
    let folder = tempfile::Builder::new()
        .prefix(".grader-slurm-")
        .tempdir_in(std::path::absolute(request.shared)?);
    let advice = || {
        format!(
            "cannot write to {}; give --slurm-dir a folder that all nodes share",
            request.shared.display()
        )
    };
    let folder = folder.with_context(advice)?;
    let mut array = Array {
        request,
        tell,
        folder: folder.path(),
        jobs: Vec::new(),
        finished: Vec::new(),
    };
    fs::write(array.script_path(), script(request, folder.path())?).with_context(advice)?;
    let outcome = array.see_through();
    array.cancel();
    outcome.map(|()| array.finished)
}

struct Array<'a> {
    request: &'a Request<'a>,
    tell: &'a dyn Fn(Event),
    folder: &'a Path,
    /// Each with the shards that it has yet to give.
    jobs: Vec<(Job, Vec<usize>)>,
    finished: Vec<Saved>,
}

impl Array<'_> {
    fn see_through(&mut self) -> Result<()> {
        let mut attempts = vec![1; self.request.shards + 1];
        self.submit((1..=self.request.shards).collect())?;
        let (started, mut answered, mut is_silent) = (Instant::now(), Instant::now(), false);
        while !self.jobs.is_empty() {
            // A controller serves a whole university, so it is asked less and less often.
            self.pause(
                (started.elapsed() / 10).clamp(Duration::from_millis(500), Duration::from_secs(30)),
            )?;
            let ended = match self.take_ended() {
                Ok(ended) => ended,
                Err(error) if answered.elapsed() > MAX_SILENCE => return Err(error),
                Err(error) => {
                    if !std::mem::replace(&mut is_silent, true) {
                        (self.tell)(Event::Trouble(format!("{error:#}; still waiting")));
                    }
                    continue;
                }
            };
            (answered, is_silent) = (Instant::now(), false);
            let mut lost = Vec::new();
            for index in ended {
                let shard = Shard {
                    index,
                    count: self.request.shards,
                };
                let Err(reason) = self.collect(shard) else {
                    continue;
                };
                ensure!(
                    attempts[index] < MAX_ATTEMPTS,
                    "shard {shard} failed {MAX_ATTEMPTS} times: {reason}"
                );
                attempts[index] += 1;
                (self.tell)(Event::Lost { shard, reason });
                lost.push(index);
            }
            lost.sort_unstable();
            self.submit(lost)?;
        }
        Ok(())
    }

    fn submit(&mut self, indexes: Vec<usize>) -> Result<()> {
        if !indexes.is_empty() {
            let job = client::submit(
                &self.script_path(),
                self.folder,
                &indexes,
                &self.request.sbatch_options,
            )?;
            (self.tell)(Event::Submitted {
                job: job.id,
                shards: indexes.len(),
            });
            self.jobs.push((job, indexes));
        }
        Ok(())
    }

    /// The shards that have left the queue.
    fn take_ended(&mut self) -> Result<Vec<usize>> {
        let queues = self
            .jobs
            .iter()
            .map(|(job, _)| client::queued(job))
            .collect::<Result<Vec<_>>>()?;
        let mut ended = Vec::new();
        for ((_, owed), queued) in self.jobs.iter_mut().zip(queues) {
            ended.extend(owed.extract_if(.., |index| !queued.contains(index)));
        }
        self.jobs.retain(|(_, owed)| !owed.is_empty());
        // Opening the folder makes an NFS client ask the server what is in it now.
        let _ = fs::read_dir(self.folder);
        Ok(ended)
    }

    /// The error is why the shard gave no results.
    fn collect(&mut self, shard: Shard) -> Result<(), String> {
        let file = |extension| self.folder.join(format!("{}.{extension}", shard.index));
        let Ok(saved) = saved::read(&file("json")) else {
            let log = read_text(&file("log")).unwrap_or_default();
            let last = log.lines().rfind(|line| !line.trim().is_empty());
            return Err(last
                .unwrap_or("it left no message; was it cancelled, or is the folder not shared?")
                .into());
        };
        self.finished.push(Saved {
            label: format!("shard {shard}"),
            ..saved
        });
        (self.tell)(Event::Finished(shard));
        Ok(())
    }

    fn pause(&self, length: Duration) -> Result<()> {
        let end = Instant::now() + length;
        while !self.request.interrupt.load(Ordering::Relaxed) {
            if Instant::now() >= end {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        bail!("interrupted")
    }

    fn cancel(&self) {
        for (job, _) in &self.jobs {
            if let Err(error) = client::cancel(job) {
                (self.tell)(Event::Trouble(format!(
                    "{error:#}; run `scancel {}` yourself",
                    job.id
                )));
            }
        }
        // A job that is still ending can write into the folder while it is being removed.
        let deadline = Instant::now() + Duration::from_secs(5);
        let is_queued =
            |(job, _): &(Job, _)| client::queued(job).is_ok_and(|indexes| !indexes.is_empty());
        while self.jobs.iter().any(is_queued) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    fn script_path(&self) -> PathBuf {
        self.folder.join("job.sh")
    }
}

/// Each job repeats the user's own command, so every flag means on a node what it means here.
fn script(request: &Request<'_>, folder: &Path) -> Result<Vec<u8>> {
    let quoted =
        |words: &[OsString]| shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()));
    let (here, grader) = (std::env::current_dir()?, std::env::current_exe()?);
    let parts = [
        b"#!/bin/sh\ncd ".into(),
        quoted(&[here.into()])?,
        b" && exec ".into(),
        quoted(&[grader.into(), "--slurm-job-folder".into(), folder.into()])?,
        format!(
            " --slurm-job-shard \"$SLURM_ARRAY_TASK_ID/{}\" ",
            request.shards
        )
        .into(),
        quoted(&request.words)?,
        b"\n".into(),
    ];
    Ok(parts.concat())
}
