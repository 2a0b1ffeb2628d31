//! Starts and kills programs with POSIX calls alone, for `--no-sandbox`.

use std::ffi::OsStr;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Signal};

use crate::sandbox::backend::{LauncherState, Spawner};
use crate::sandbox::run_queue::Place;
use crate::sandbox::spawn::{SpawnRequest, Spawned, prepare_child};

pub struct Unconfined;

pub fn set_up() -> LauncherState<Unconfined> {
    LauncherState {
        spawner: Unconfined,
        spawner_pid: process::getpid().as_raw_pid(),
        listener: None,
    }
}

impl Spawner for Unconfined {
    fn spawn(
        &self,
        request: &SpawnRequest,
        descriptors: &[OwnedFd],
        place: Option<&Place>,
    ) -> Result<Spawned> {
        let words = request.command.iter();
        let mut words = words.map(|word| OsStr::from_bytes(word.as_bytes()));
        let mut command = Command::new(words.next().context("the command is empty")?);
        command.args(words).env_clear().process_group(0);
        let variables = request.environment.iter();
        command.envs(variables.filter_map(|entry| entry.to_str().ok()?.split_once('=')));

        let streams: Vec<_> = descriptors.iter().map(AsRawFd::as_raw_fd).collect();
        let stack = request.stack;
        let file_size = request.file_size;
        // SAFETY: the launcher has one thread, so the forked child may do anything.
        unsafe { command.pre_exec(move || prepare_child(&streams, stack, file_size)) };
        place.map_or(Ok(()), Place::wait_for_turn)?;
        let started = Instant::now();
        match command.spawn() {
            Ok(child) => Ok(Spawned::Running {
                pid: Pid::from_child(&child),
                setup_cpu: Duration::ZERO,
                started,
            }),
            Err(error) => Spawned::from_exec_error(error),
        }
    }

    fn kill_group(&self, leader: Pid) {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
}
