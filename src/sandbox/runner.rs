//! A [`Runner`] owns a launcher and a working folder, and uses them for one run after another.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::job::Job;
use super::launcher_handle::LauncherHandle;
use super::protocol::Request;
use super::quick_start::ForkServers;
use super::run_queue::RunQueue;
use super::running::Running;
use super::starter::{RunnerConfig, Starter};

pub struct Runner {
    /// This is `None` before the first run, and after a run that failed or was abandoned.
    launcher: Option<LauncherHandle>,
    servers: ForkServers,
    starter: Starter,
    /// With this, a program starts only when those that were queued before it are over. A program
    /// with a quick start is not queued.
    pub queue: Option<Arc<RunQueue>>,
}

impl Runner {
    pub(super) fn new(config: RunnerConfig) -> Result<Self> {
        Ok(Self {
            launcher: None,
            servers: ForkServers::default(),
            starter: Starter::new(config)?,
            queue: None,
        })
    }

    /// The working folder, with whatever the last run left in it.
    pub fn folder(&self) -> &Path {
        &self.starter.folder.path
    }

    /// Empties the working folder. Files that are put there afterwards stay for the next run.
    pub fn clean(&mut self) -> Result<()> {
        self.starter.folder.clean()
    }

    /// Returns the path at which to write a file for the next run. `name` is relative to the
    /// working folder, and the folders above it are created.
    pub fn stage_path(&mut self, name: &Path) -> io::Result<PathBuf> {
        self.starter.folder.stage_path(name)
    }

    pub fn start(&mut self, job: Job<'_>) -> Result<Running<'_>> {
        let (starter, slot) = (&mut self.starter, &mut self.launcher);
        match (self.servers.prepare(&job, starter)?, &self.queue) {
            (Some(fork), _) => fork.start(job, starter),
            (None, Some(queue)) => starter.start_in(Some(queue), slot, job, Request::Queue),
            (None, None) => starter.start(slot, job, Request::Spawn),
        }
    }

    /// Starts the launcher, unless it is running already.
    pub fn start_launcher(&mut self) -> Result<()> {
        self.starter.fill(&mut self.launcher).map(drop)
    }
}
