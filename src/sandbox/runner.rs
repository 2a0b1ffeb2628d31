//! A [`Runner`] owns a launcher and a working folder, and uses them for one run after another.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::job::Job;
use super::launcher_handle::LauncherHandle;
use super::protocol::Request;
use super::quick_start::ForkServers;
use super::running::Running;
use super::starter::{RunnerConfig, Starter};

pub struct Runner {
    /// This is `None` before the first run, and after a run that failed or was abandoned.
    launcher: Option<LauncherHandle>,
    servers: ForkServers,
    starter: Starter,
}

impl Runner {
    pub(super) fn new(config: RunnerConfig) -> Result<Self> {
        Ok(Self {
            launcher: None,
            servers: ForkServers::default(),
            starter: Starter::new(config)?,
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
        match self.servers.prepare(&job, &mut self.starter)? {
            Some(fork) => fork.start(job, &mut self.starter),
            None => self.starter.start(&mut self.launcher, job, Request::Spawn),
        }
    }

    /// Starts the launcher, unless it is running already.
    pub(super) fn start_launcher(&mut self) -> Result<()> {
        self.starter.fill(&mut self.launcher).map(drop)
    }
}
