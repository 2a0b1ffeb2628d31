//! Starts Python programs from fork servers: interpreters that wait, and fork for each run.
//!
//! A server has a launcher of its own. Its working folder holds at most the teacher's test file,
//! and it never learns which programs are run. Its child enters the same rules as a plainly started program, within the wider
//! ones of the server. A job gets a new interpreter wherever a server would change its behaviour.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::backend::{Isolation, ServerFiles};
use super::job::{Access, ExitReason, Input, Job, Output, Preparation, QuickStart, SparedUsage};
use super::launcher_handle::LauncherHandle;
use super::protocol::Request;
use super::running::Running;
use super::starter::Starter;
use crate::model::Limits;

/// How many servers one runner keeps.
pub const MAX_FORK_SERVERS: usize = 8;
/// The longest request that a server's child reads, in bytes.
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// The time within which a server must be ready.
const START_TIME: Duration = Duration::from_secs(20);
/// The exit status of the script with which a new server is tried.
const TRIAL_STATUS: i32 = 42;

/// The servers of one runner, with the most recently used one last.
#[derive(Default)]
pub struct ForkServers {
    ready: Vec<(Settings, Server)>,
    /// No further server is tried for these.
    failed: Vec<Settings>,
}

/// The parts of a job that affect how an interpreter starts. Jobs that agree in them share a server.
#[derive(PartialEq)]
struct Settings {
    quick_start: Arc<QuickStart>,
    interpreter: Vec<OsString>,
    environment: Vec<OsString>,
    /// What the job may read outside the scratch folder.
    readable: Vec<PathBuf>,
    /// The memory limit, which sets the size of the stack.
    memory: u64,
    disk_limit: u64,
}

struct Server {
    /// This is `None` after a run that failed or was abandoned.
    launcher: Option<LauncherHandle>,
    /// This is `None` while the server is being tried.
    spared: Option<SparedUsage>,
    /// The top-level names that its imports have looked for.
    imported: HashSet<String>,
}

/// A run that a server is about to start.
pub struct Fork<'a> {
    server: &'a mut Server,
    request: Vec<u8>,
}

impl ForkServers {
    /// Finds or starts the server for a job. Returns `None` if it must be started plainly.
    pub fn prepare(&mut self, job: &Job<'_>, starter: &mut Starter) -> Result<Option<Fork<'_>>> {
        let sources = starter
            .config
            .isolation
            .and_then(Isolation::fork_server_files);
        let (Some(sources), Some(settings)) = (sources, Settings::of(job, starter)) else {
            return Ok(None);
        };
        let arguments = &job.command[settings.quick_start.script_position..];
        let Some(script) = Script::find(arguments, &starter.folder.path, &settings) else {
            return Ok(None);
        };
        self.ready.retain(|(_, server)| server.launcher.is_some());
        let entry = match self.ready.iter().position(|(own, _)| *own == settings) {
            Some(index) => self.ready.remove(index),
            None if self.failed.contains(&settings) => return Ok(None),
            None => match Server::start_in_empty_folder(sources, &settings, job.limits, starter)? {
                Some(server) => (settings, server),
                None => {
                    self.failed.push(settings);
                    return Ok(None);
                }
            },
        };
        if self.ready.len() == MAX_FORK_SERVERS {
            self.ready.remove(0);
        }
        let (_, server) = self.ready.push_mut(entry);
        let is_shadowed = !script.neighbours.is_disjoint(&server.imported);
        let request = script.request;
        Ok((!is_shadowed).then_some(Fork { server, request }))
    }
}

impl<'a> Fork<'a> {
    pub fn start(self, job: Job<'_>, starter: &'a mut Starter) -> Result<Running<'a>> {
        let Self { server, request } = self;
        let mut running = starter.start(&mut server.launcher, job, |spawn| Request::Fork {
            request,
            timeout: spawn.timeout,
        })?;
        running.spared = server.spared;
        Ok(running)
    }
}

impl Settings {
    fn of(job: &Job<'_>, starter: &Starter) -> Option<Self> {
        let quick_start = Arc::clone(job.quick_start.as_ref()?);
        // An interpreter looks at its streams as it starts, and a server's are a file and pipes.
        let has_usual_streams = matches!(job.input, Input::Empty | Input::Bytes(_))
            && matches!(job.output, Output::Stream | Output::MergedIntoStderr);
        let interpreter = job.command.get(..quick_start.script_position)?.to_vec();
        // Through a program's own folder, its code could reach the server.
        let scratch = starter.config.scratch.path();
        let names_a_program = |word: &OsString| {
            let text = word.to_string_lossy();
            let text = text.replace(&*starter.folder.path.to_string_lossy(), "");
            text.contains(&*scratch.to_string_lossy())
        };
        let is_usable = has_usual_streams
            && !job.access.reads_processes
            && !interpreter
                .iter()
                .chain(&job.environment)
                .any(names_a_program);
        let readable = job.access.readable.iter();
        is_usable.then(|| Self {
            quick_start,
            interpreter,
            environment: job.environment.clone(),
            readable: readable
                .filter(|path| !path.starts_with(scratch))
                .cloned()
                .collect(),
            memory: job.limits.memory,
            disk_limit: job.disk_limit(),
        })
    }

    fn job<'a>(&self, arguments: &[OsString], access: &'a Arc<Access>, limits: Limits) -> Job<'a> {
        Job {
            command: [&self.interpreter, arguments].concat(),
            environment: self.environment.clone(),
            access,
            limits: Limits {
                time: START_TIME,
                ..limits
            },
            wall_time: START_TIME,
            input: Input::Empty,
            output: Output::Stream,
            quick_start: None,
        }
    }
}

/// The script of a job, or its `-c`.
struct Script {
    /// The folder for imports, the script's path and the arguments, with a NUL between each two.
    request: Vec<u8>,
    /// The names of the modules that may be in that folder.
    neighbours: HashSet<String>,
}

impl Script {
    fn find(arguments: &[OsString], working_folder: &Path, settings: &Settings) -> Option<Self> {
        let (path, folder) = match arguments.first()? {
            option if option == "-c" => (PathBuf::new(), PathBuf::new()),
            name => {
                let path = working_folder.join(name);
                let real = path.canonicalize().ok().filter(|own| own.is_file())?;
                (path, real.parent()?.into())
            }
        };
        let own_files = settings.quick_start.preparation.files();
        let mut neighbours = HashSet::new();
        for entry in fs::read_dir(working_folder.join(&folder)).ok()? {
            let name = entry.ok()?.file_name();
            let name = name.to_string_lossy();
            if !own_files.iter().any(|(own, _)| *own == name) {
                neighbours.insert(name.split('.').next()?.into());
            }
        }
        let words = [&[folder.into(), path.into()], arguments].concat();
        let request = words.join("\0".as_ref()).into_vec();
        (request.len() <= MAX_REQUEST_BYTES).then_some(Self {
            request,
            neighbours,
        })
    }
}

impl Server {
    /// Returns `None` if the interpreter cannot be a server. The files of the job are set aside
    /// meanwhile, so that the server can load none of them.
    fn start_in_empty_folder(
        sources: ServerFiles,
        settings: &Settings,
        limits: Limits,
        starter: &mut Starter,
    ) -> Result<Option<Self>> {
        let aside = starter.config.scratch.fresh_folder("aside")?;
        starter.folder.move_out(&aside)?;
        let server = Self::start(sources, settings, limits, starter);
        starter.folder.move_back(&aside)?;
        fs::remove_dir(aside)?;
        Ok(server.ok())
    }

    fn start(
        sources: ServerFiles,
        settings: &Settings,
        limits: Limits,
        starter: &mut Starter,
    ) -> Result<Self> {
        let folder = starter.config.scratch.fresh_folder("server")?;
        for (name, text) in sources {
            fs::write(folder.join(name), text)?;
        }
        let mut arguments = vec![folder.join(sources[0].0).into()];
        arguments.extend(stage(&settings.quick_start.preparation, &folder, starter)?);
        // A child's rules can only narrow these.
        let access = Arc::new(Access {
            readable: settings.readable.clone(),
            reads_processes: true,
            programs_folder: Some(starter.config.scratch.path().into()),
        });
        let job = settings.job(&arguments, &access, limits);
        let socket_position = settings.interpreter.len() + 1;
        let mut launcher = None;
        let mut running = starter.start(&mut launcher, job, |request| Request::Serve {
            request,
            socket_position,
        })?;
        let mut printed = String::new();
        running.read_to_string(&mut printed)?;
        // What a module prints as it is imported, every plain start would print too.
        ensure!(running.finish()?.stderr.is_empty());
        let mut words = printed
            .strip_prefix("ready ")
            .context("other output")?
            .split(' ');
        let mut number = || words.next()?.parse::<u64>().ok();
        let (nanoseconds, memory) = number().zip(number()).context("other output")?;
        let mut server = Self {
            launcher,
            spared: None,
            imported: words.map(Into::into).collect(),
        };
        let child_memory = server.try_out(&folder, settings, limits, starter)?;
        server.spared = Some(SparedUsage {
            cpu: Duration::from_nanos(nanoseconds),
            memory: memory as i64 - child_memory as i64,
        });
        Ok(server)
    }

    /// Runs a script that only checks that no frame of the server's is beneath the program, and
    /// returns its peak memory.
    fn try_out(
        &mut self,
        folder: &Path,
        settings: &Settings,
        limits: Limits,
        starter: &mut Starter,
    ) -> Result<u64> {
        let path = folder.join("trial.py");
        let source = format!(
            "import os, sys\n\
             frame = sys._getframe()\n\
             while frame.f_back: frame = frame.f_back\n\
             os._exit({TRIAL_STATUS} if frame.f_globals is vars(sys.modules['__main__']) else 1)"
        );
        fs::write(&path, source)?;
        let access = Arc::new(Access::to(
            [&settings.readable[..], &[folder.into()]].concat(),
        ));
        let arguments = [path.into()];
        let script = Script::find(&arguments, folder, settings).context("no script")?;
        let fork = Fork {
            server: self,
            request: script.request,
        };
        let job = settings.job(&arguments, &access, limits);
        let outcome = fork.start(job, starter)?.finish()?;
        ensure!(outcome.exit_reason == ExitReason::Exited(TRIAL_STATUS));
        Ok(outcome.memory)
    }
}

/// Writes the files of a preparation, and returns the server's arguments for it. `folder` is the
/// server's own.
fn stage(preparation: &Preparation, folder: &Path, starter: &mut Starter) -> Result<Vec<OsString>> {
    match preparation {
        Preparation::Imports(modules) => Ok(modules.iter().map(Into::into).collect()),
        Preparation::Script {
            arguments,
            files,
            working_files,
        } => {
            for (name, contents) in files {
                fs::write(folder.join(name), contents)?;
            }
            for (name, contents) in working_files {
                fs::write(starter.folder.stage_path(name)?, contents)?;
            }
            let (script, rest) = arguments.split_first().context("no script")?;
            let start = ["--".into(), folder.join(script).into()].into_iter();
            Ok(start.chain(rest.iter().map(Into::into)).collect())
        }
    }
}
