//! A launcher and a working folder, used for one run after another.

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rustix::fs::Dir;
use rustix::process::{Resource, getrlimit};

use super::pipes::Pipes;
use super::view::View;
use super::wire::{self, Ready, Request, Setup, Spawn};
use super::{Input, Job, Level, Running, Sandbox, folder, launcher, linux};
use crate::model::MIB;

/// The stack may grow this far past the memory limit, so that overflowing it shows as too much memory.
const STACK_HEADROOM: u64 = 32 * MIB;

pub struct Runner {
    pub(super) sandbox: Arc<Sandbox>,
    pub(super) folder: PathBuf,
    listing: Dir,
    /// The folder may have something in it.
    used: bool,
    pub(super) launcher: Option<Launcher>,
    system_view: Option<View>,
    rulesets: linux::Rulesets,
}

pub(super) struct Launcher {
    process: Child,
    pub socket: UnixStream,
    pub listener: Option<OwnedFd>,
    pub family: linux::Family,
}

impl Runner {
    /// The launcher starts with the first run.
    pub fn new(sandbox: &Arc<Sandbox>) -> Result<Self> {
        let folder = sandbox
            .scratch
            .fresh_folder("work")
            .context("cannot make a working folder")?;
        Ok(Self {
            sandbox: Arc::clone(sandbox),
            listing: Dir::new(File::open(&folder).context("cannot open a working folder")?)?,
            folder,
            used: false,
            launcher: None,
            system_view: None,
            rulesets: linux::Rulesets::default(),
        })
    }

    /// The working folder, with whatever the last run left.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Empties the working folder. Files put there afterwards are there for the next run.
    pub fn clean(&mut self) -> Result<()> {
        if self.used {
            folder::clear_folder(&self.folder).context("cannot empty the working folder")?;
            self.used = false;
        }
        Ok(())
    }

    /// Where to put a file for the next run. `name` is relative, and the folders above it are made.
    pub fn place(&mut self, name: &Path) -> io::Result<PathBuf> {
        self.used = true;
        let path = self.folder.join(name);
        if name.components().count() > 1 {
            std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        }
        Ok(path)
    }

    pub fn start(&mut self, mut job: Job<'_>) -> Result<Running<'_>> {
        let copy = match &mut job.input {
            Input::Empty => Some(File::open("/dev/null")),
            Input::Bytes(bytes) => Some(self.copy_input(bytes)),
            Input::Descriptor(_) => None,
        };
        let copy = copy.transpose().context("cannot prepare the input")?;
        let pipes = Pipes::new(&job).context("cannot make a pipe")?;
        self.launch()?;
        let (sandbox, system_view) = (&self.sandbox, &mut self.system_view);
        let mut view = || {
            let system = system_view.get_or_insert_with(|| View::of_system(&sandbox.hidden));
            system.with(&job.access.readable, &sandbox.hidden)
        };
        let (ruleset, view) = match sandbox.level {
            Level::Landlock { version } => (
                Some(self.rulesets.get(version, job.access, &self.folder, view)?),
                None,
            ),
            Level::Namespaces => (None, Some(view())),
            Level::None => (None, None),
        };
        let spawn = Spawn {
            command: c_strings(std::mem::take(&mut job.command))?,
            environment: c_strings(std::mem::take(&mut job.environment))?,
            stack: job.limits.memory + STACK_HEADROOM,
            file_size: (job.disk_limit() + MIB)
                .min(getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX)),
            backstop: job.wall_time * (2 * super::running::MAX_WALL_EXTENSION),
            view,
        };
        let input = match (&job.input, &copy) {
            (Input::Descriptor(input), _) => *input,
            (_, copy) => copy.as_ref().context("no input")?.as_fd(),
        };
        let descriptors: Vec<_> = [input]
            .into_iter()
            .chain(pipes.program_ends(&job.output))
            .chain(ruleset)
            .collect();
        let launcher = self.launcher.as_ref().context("no launcher")?;
        if let Err(error) = wire::send(&launcher.socket, &Request::Spawn(spawn), &descriptors) {
            self.launcher = None;
            return Err(error).context("cannot reach the launcher");
        }
        self.used = true;
        Ok(Running::new(self, &job, pipes, copy))
    }

    fn copy_input(&self, bytes: &mut dyn Read) -> io::Result<File> {
        if self.sandbox.level != Level::None {
            return linux::sealed_file(bytes);
        }
        let mut file = tempfile::tempfile_in(self.sandbox.scratch.path())?;
        io::copy(bytes, &mut file)?;
        file.rewind().map(|()| file)
    }

    /// The bytes in the working folder. It costs one look at an open directory when there are none.
    pub(super) fn disk_use(&mut self) -> u64 {
        self.listing.rewind();
        self.used = self.listing.by_ref().take(3).filter(Result::is_ok).count() != 2;
        if self.used {
            folder::disk_use(&self.folder)
        } else {
            0
        }
    }

    /// The folder is known to be as new only after a last look, and under Landlock, which guards its mode.
    pub(super) fn note_run_ended(&mut self, was_looked_into: bool) {
        self.used |= !was_looked_into || !matches!(self.sandbox.level, Level::Landlock { .. });
    }

    pub(super) fn launch(&mut self) -> Result<()> {
        if self.launcher.is_none() {
            self.launcher = Some(Launcher::start(self.sandbox.level, &self.folder)?);
        }
        Ok(())
    }
}

impl Launcher {
    fn start(level: Level, folder: &Path) -> Result<Self> {
        let (socket, far_end) = UnixStream::pair().context("cannot make a socket")?;
        let process = Command::new(linux::own_executable()?)
            .arg0(launcher::NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a launcher")?;
        let session = process.id() as i32;
        let mut launcher = Self {
            process,
            socket,
            listener: None,
            family: linux::Family {
                session,
                spawner: session,
            },
        };
        let (ready, mut descriptors) = wire::send(
            &launcher.socket,
            &Setup {
                level,
                folder: folder.into(),
            },
            &[],
        )
        .and_then(|()| wire::receive::<Result<Ready, String>>(&launcher.socket))
        .context("the launcher ended while setting up")?;
        launcher.family.spawner = ready.map_err(|reason| anyhow!(reason))?.spawner;
        launcher.listener = descriptors.pop();
        Ok(launcher)
    }
}

impl Drop for Launcher {
    /// A closed socket makes the launcher end its run and exit.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

fn c_strings(words: Vec<OsString>) -> Result<Vec<CString>> {
    words
        .into_iter()
        .map(|word| CString::new(word.into_vec()).context("a command holds a NUL byte"))
        .collect()
}
