//! The isolation of a system that has none: a type without values.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use crate::sandbox::backend::{AccessRules, Isolation, LauncherState, ServerFiles, Spawner};
use crate::sandbox::job::Access;
use crate::sandbox::run_queue::Place;
use crate::sandbox::spawn::{SpawnRequest, Spawned};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum NoIsolation {}

impl Isolation for NoIsolation {
    type RuleCache = ();
    type Spawner = Self;

    fn select<T>(_: impl Fn(Self) -> Result<T>) -> Result<T> {
        bail!(
            "the sandbox needs Linux, so nothing was run; pass --no-sandbox to run code that you \
             trust, which can then read and change your files"
        )
    }

    fn name(self) -> &'static str {
        match self {}
    }

    fn protects_folder_mode(self) -> bool {
        match self {}
    }

    fn fork_server_files(self) -> Option<ServerFiles> {
        match self {}
    }

    fn read_only_copy(self, _: &mut dyn Read) -> io::Result<File> {
        match self {}
    }

    fn rules<'a>(
        self,
        (): &'a mut (),
        _: &Arc<Access>,
        _: &Path,
        _: &[PathBuf],
    ) -> Result<AccessRules<'a>> {
        match self {}
    }

    fn set_up_launcher(self, _: &Path) -> Result<LauncherState<Self>> {
        match self {}
    }
}

impl Spawner for NoIsolation {
    fn spawn(&self, _: &SpawnRequest, _: &[OwnedFd], _: Option<&Place>) -> Result<Spawned> {
        match *self {}
    }

    fn kill_group(&self, _: Pid) {
        match *self {}
    }
}
