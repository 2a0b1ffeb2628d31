//! Sends a job to a launcher, with its standard streams and its file access rules.

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use rustix::process::Resource;

use super::backend::{AccessRules, Isolation, Monitor};
use super::job::{Input, Job};
use super::launcher_handle::LauncherHandle;
use super::pipes::Pipes;
use super::platform::{NativeIsolation, NativeMonitor};
use super::protocol::{self, Request};
use super::rlimit::hard_limit;
use super::run_queue::{Place, RunQueue};
use super::running::Running;
use super::scratch::Scratch;
use super::spawn::SpawnRequest;
use super::view::View;
use super::wall_clock::MAX_WALL_FACTOR;
use super::work_folder::WorkFolder;
use crate::model::MIB;

/// Bytes by which the stack may exceed the memory limit, so that a stack overflow shows as too much
/// memory and not as a crash.
const STACK_HEADROOM: u64 = 32 * MIB;

/// What all the runners of one sandbox have in common.
#[derive(Clone)]
pub struct RunnerConfig {
    pub isolation: Option<NativeIsolation>,
    pub scratch: Arc<Scratch>,
    /// Programs can never read these paths, even inside a folder that they can read.
    pub hidden: Vec<PathBuf>,
    pub interrupt: Arc<AtomicBool>,
}

/// What all the launchers of one runner have in common.
pub struct Starter {
    pub folder: WorkFolder,
    pub config: RunnerConfig,
    rule_cache: <NativeIsolation as Isolation>::RuleCache,
}

impl Starter {
    pub fn new(config: RunnerConfig) -> Result<Self> {
        Ok(Self {
            folder: WorkFolder::new(&config.scratch, config.isolation)?,
            rule_cache: Default::default(),
            config,
        })
    }

    /// Starts a launcher, unless `slot` holds one already.
    pub fn fill<'a>(&self, slot: &'a mut Option<LauncherHandle>) -> Result<&'a LauncherHandle> {
        let launcher = match slot.take() {
            Some(launcher) => launcher,
            None => LauncherHandle::start(self.config.isolation, &self.folder.path)?,
        };
        Ok(slot.insert(launcher))
    }

    /// Starts the job with the launcher in `slot`. `wrap` says what that is asked to do.
    pub fn start<'a>(
        &'a mut self,
        slot: &'a mut Option<LauncherHandle>,
        job: Job<'_>,
        wrap: impl FnOnce(SpawnRequest) -> Request,
    ) -> Result<Running<'a>> {
        self.start_in(None, slot, job, wrap)
    }

    /// As [`Self::start`]. With a `queue`, it returns when the job's turn has come.
    pub fn start_in<'a>(
        &'a mut self,
        queue: Option<&RunQueue>,
        slot: &'a mut Option<LauncherHandle>,
        mut job: Job<'_>,
        wrap: impl FnOnce(SpawnRequest) -> Request,
    ) -> Result<Running<'a>> {
        let input_file = self.open_input(&mut job.input);
        let input_file = input_file.context("cannot prepare the input")?;
        let pipes = Pipes::new(&job.output).context("cannot make a pipe")?;
        let launcher = self.fill(slot)?;
        let cache = &mut self.rule_cache;
        let hidden = &self.config.hidden;
        let rules = match self.config.isolation {
            Some(isolation) => isolation.rules(cache, job.access, &self.folder.path, hidden)?,
            None => AccessRules::default(),
        };
        let request = wrap(spawn_request(&mut job, rules.view)?);
        let stdin = match job.input {
            Input::Descriptor(descriptor) => descriptor,
            _ => input_file.as_ref().context("no input")?.as_fd(),
        };
        let [stdout, stderr] = pipes.program_ends(&job.output);
        let mut descriptors = vec![stdin, stdout, stderr];
        descriptors.extend(rules.descriptor);
        let place = queue.map(RunQueue::join).transpose();
        let place = place.context("cannot make a pipe")?;
        descriptors.extend(place.iter().flat_map(Place::descriptors));
        self.folder.is_dirty = true;
        let sent = protocol::send(&launcher.socket, &request, &descriptors);
        let watched = launcher.descriptors().chain(pipes.readers());
        let wait = |()| place.map_or(Ok(()), |place| place.wait_for_start(watched));
        if let Err(error) = sent.and_then(wait) {
            *slot = None;
            return Err(error).context("cannot reach the launcher");
        }
        let monitor = NativeMonitor::new(launcher.session, &job, input_file);
        let (folder, interrupt) = (&mut self.folder, &self.config.interrupt);
        Ok(Running::new(slot, folder, interrupt, &job, pipes, monitor))
    }

    /// The file for the standard input, or `None` if the caller supplies a descriptor.
    fn open_input(&self, input: &mut Input<'_>) -> io::Result<Option<File>> {
        match input {
            Input::Empty => File::open("/dev/null").map(Some),
            Input::Bytes(bytes) => self.copy_input(bytes).map(Some),
            Input::Descriptor(_) => Ok(None),
        }
    }

    fn copy_input(&self, bytes: &mut dyn Read) -> io::Result<File> {
        if let Some(isolation) = self.config.isolation {
            return isolation.read_only_copy(bytes);
        }
        let mut file = tempfile::tempfile_in(self.config.scratch.path())?;
        io::copy(bytes, &mut file)?;
        file.rewind()?;
        Ok(file)
    }
}

/// Moves the job's command and environment into a request for the launcher.
fn spawn_request(job: &mut Job<'_>, view: Option<View>) -> Result<SpawnRequest> {
    Ok(SpawnRequest {
        command: take_c_strings(&mut job.command)?,
        environment: take_c_strings(&mut job.environment)?,
        stack: job.limits.memory + STACK_HEADROOM,
        file_size: (job.disk_limit() + MIB).min(hard_limit(Resource::Fsize)),
        timeout: job.wall_time * (2 * MAX_WALL_FACTOR),
        view,
    })
}

fn take_c_strings(words: &mut Vec<OsString>) -> Result<Vec<CString>> {
    let convert = |word: OsString| CString::new(word.into_vec());
    let strings: Result<_, _> = words.drain(..).map(convert).collect();
    strings.context("a command holds a NUL byte")
}
