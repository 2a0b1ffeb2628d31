//! Keeps Java and Kotlin compilers running, since nearly all of a small build is their start.
//!
//! A server is sandboxed like any compiler. It is given only sources, so it loads no code of a
//! student's, and its folder holds one build at a time. Only its successes count: whatever it
//! rejects, or is slow at, goes to a compiler of its own, which also writes the messages.

use std::collections::HashMap;
use std::fs;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::compiler_job::{CompilerJob, LIMITS};
use super::plan::BuildPlan;
use crate::cache::Key;
use crate::language::{Languages, QuickStartKind, Toolchain};
use crate::model::{Limits, Source};
use crate::sandbox::{Access, Input, Job, Output, Runner, Running, Sandbox, Scratch, clear_folder};

/// The most servers for one toolchain. Each takes hundreds of MiB.
const MAX_SERVERS: usize = 4;
/// With fewer programs than this, a server costs more than it saves.
const MIN_PROGRAMS: usize = 3;
/// Servers are given up for a toolchain once this many in a row have ended or been too slow.
const MAX_FAILURES: usize = 3;
const BUILD_TIME: Duration = Duration::from_secs(25);
/// A server ends after this long, and the next build starts another.
const LIFETIME: Duration = Duration::from_secs(3600);
/// The flags with which a compiler could load code or read further arguments.
const UNSUITABLE_FLAGS: &[&str] = &[
    "@",
    "-Xplugin",
    "-proc:only",
    "-proc:full",
    "-processor",
    "--processor",
    "-script",
    "-D",
];

pub struct CompileServers {
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    is_enabled: AtomicBool,
    /// One for each toolchain, by its fingerprint.
    pools: Mutex<HashMap<Key, Arc<Pool>>>,
}

#[derive(Default)]
struct Pool {
    slots: [Mutex<Option<Server>>; MAX_SERVERS],
    turn: AtomicUsize,
    failures: AtomicUsize,
}

/// A thread watches the process, because a run borrows its runner for as long as it lasts.
struct Server {
    folder: PathBuf,
    /// Dropping this ends the thread.
    requests: Option<mpsc::Sender<String>>,
    answers: mpsc::Receiver<bool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl CompileServers {
    pub fn new(sandbox: &Arc<Sandbox>, scratch: &Arc<Scratch>) -> Self {
        Self {
            sandbox: Arc::clone(sandbox),
            scratch: Arc::clone(scratch),
            is_enabled: AtomicBool::new(false),
            pools: Mutex::default(),
        }
    }

    pub fn enable(&self) {
        self.is_enabled.store(true, Ordering::Relaxed);
    }

    pub fn enable_for(&self, sources: &[&Source], languages: &Languages) {
        let has_server = |source: &&&Source| {
            let mut found = source
                .files
                .iter()
                .filter_map(|own| languages.of_file(&own.name));
            found.any(|own| own.quick_start == Some(QuickStartKind::CompileServer))
        };
        if sources
            .iter()
            .filter(has_server)
            .nth(MIN_PROGRAMS - 1)
            .is_some()
        {
            self.enable();
        }
    }

    /// Builds the plan, and calls `collect` with the folder that holds the result. Returns whether
    /// it did.
    pub fn compile(
        &self,
        plan: &BuildPlan,
        collect: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<bool> {
        let Some(request) = request_for(plan).filter(|_| self.is_enabled.load(Ordering::Relaxed))
        else {
            return Ok(false);
        };
        let pool = Arc::clone(
            self.pools
                .lock()
                .entry(plan.toolchain.fingerprint)
                .or_default(),
        );
        if pool.failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return Ok(false);
        }
        let wait = || pool.slots[pool.turn.fetch_add(1, Ordering::Relaxed) % MAX_SERVERS].lock();
        let mut slot = pool
            .slots
            .iter()
            .find_map(Mutex::try_lock)
            .unwrap_or_else(wait);
        let server = slot.take().map_or_else(|| self.start(&plan.toolchain), Ok);
        let built = server.and_then(|server| {
            let has_succeeded = self.sandbox.run_shared(|| server.compile(plan, request))?;
            Ok((server, has_succeeded))
        });
        let Ok((server, has_succeeded)) = built else {
            pool.failures.fetch_add(1, Ordering::Relaxed);
            return Ok(false);
        };
        pool.failures.store(0, Ordering::Relaxed);
        if has_succeeded {
            collect(&server.folder)?;
        }
        *slot = Some(server);
        Ok(has_succeeded)
    }

    fn start(&self, toolchain: &Arc<Toolchain>) -> Result<Server> {
        let source = self
            .scratch
            .fresh_folder("server")?
            .join("CompileServer.java");
        fs::write(&source, include_str!("CompileServer.java"))?;
        let mut runner = self.sandbox.new_runner()?;
        let folder = runner.folder().into();
        let (requests, received_requests) = mpsc::channel();
        let (sent_answers, answers) = mpsc::channel();
        let toolchain = Arc::clone(toolchain);
        let work = move || {
            serve(
                &mut runner,
                &toolchain,
                &source,
                &received_requests,
                &sent_answers,
            )
        };
        Ok(Server {
            folder,
            requests: Some(requests),
            answers,
            thread: Some(thread::Builder::new().spawn(work)?),
        })
    }
}

impl Server {
    /// Returns whether the compiler succeeded. An error means that the server is of no more use.
    fn compile(&self, plan: &BuildPlan, request: String) -> Result<bool> {
        clear_folder(&self.folder)?;
        plan.write_files(|name| {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map(|()| path)
        })?;
        self.requests
            .as_ref()
            .context("it has ended")?
            .send(request)?;
        Ok(self.answers.recv()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The line that has a server build the plan, unless it must have a compiler of its own.
fn request_for(plan: &BuildPlan) -> Option<String> {
    let (language, spec) = (&plan.toolchain.language, &plan.spec);
    let is_source = |name: &Path| {
        let extension = name.extension().and_then(|own| own.to_str());
        extension.is_some_and(|own| language.extensions.iter().any(|known| known == own))
    };
    let is_suitable = language.quick_start == Some(QuickStartKind::CompileServer)
        && plan.project.is_none()
        && plan.added_flags.is_none()
        && spec.libraries.is_empty()
        && spec.flags.is_empty()
        && spec.files.iter().all(|file| is_source(&file.name));
    let command = language.compile.get(1..).filter(|_| is_suitable)?;
    let job = CompilerJob::new(
        &plan.toolchain,
        command,
        &spec.entry_point,
        &spec.compile_units,
    );
    let words = job.values.fill(command);
    let words = words.iter().map(|word| word.to_str());
    let mut words = words.collect::<Option<Vec<_>>>()?;
    words.retain(|word| !word.starts_with("-J"));
    let is_unsuitable = |word: &&str| {
        word.contains(['\n', '\r']) || UNSUITABLE_FLAGS.iter().any(|flag| word.starts_with(flag))
    };
    let request = words.join("\0") + "\n";
    // Writing a longer one could block, and nothing would then watch the server.
    (request.len() <= libc::PIPE_BUF && !words.iter().any(is_unsuitable)).then_some(request)
}

/// Runs the server, and passes requests and answers on until either side ends.
fn serve(
    runner: &mut Runner,
    toolchain: &Toolchain,
    source: &Path,
    requests: &mpsc::Receiver<String>,
    answers: &mpsc::Sender<bool>,
) -> Result<()> {
    let (reader, mut writer) = io::pipe()?;
    let values = CompilerJob::new(toolchain, &[], source, &[]).values;
    let access = Access::to([&toolchain.readable[..], &[source.with_file_name("")]].concat());
    let job = Job {
        command: server_command(toolchain, source)?
            .into_iter()
            .map(Into::into)
            .collect(),
        environment: toolchain.environment(&values, runner.folder()),
        access: &Arc::new(access),
        limits: Limits {
            time: LIFETIME,
            ..LIMITS
        },
        wall_time: LIFETIME,
        input: Input::Descriptor(reader.as_fd()),
        output: Output::Stream,
        quick_start: None,
    };
    let mut running = runner.start(job)?;
    drop(reader);
    for request in requests {
        answers.send(ask(&mut running, &mut writer, &request)?)?;
    }
    Ok(())
}

fn ask(running: &mut Running<'_>, writer: &mut PipeWriter, request: &str) -> Result<bool> {
    writer.write_all(request.as_bytes())?;
    let (started, mut answer) = (Instant::now(), Vec::new());
    while answer.is_empty() {
        let has_ended = running.step_and_read(Duration::from_millis(2), &mut answer)?;
        ensure!(!has_ended && started.elapsed() < BUILD_TIME);
    }
    ensure!(answer == [0] || answer == [1]);
    Ok(answer == [0])
}

/// The virtual machine gets the options that the compile command passes with `-J`.
fn server_command(toolchain: &Toolchain, source: &Path) -> Result<Vec<String>> {
    let language = &toolchain.language;
    let compiler = Path::new(&language.compile[0]).canonicalize()?;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let name = text(compiler.file_name().unwrap_or_default().as_ref());
    let mut command = vec![text(&compiler.with_file_name("java"))];
    let mut class_path = PathBuf::from(source.parent().unwrap_or(source));
    if name != "javac" {
        let home = compiler.ancestors().nth(2).context("no installation")?;
        class_path = home.join("lib/kotlin-compiler.jar");
        command = vec![
            language.run[0].clone(),
            format!("-Dkotlin.home={}", text(home)),
        ];
    }
    let options = language
        .compile
        .iter()
        .filter_map(|word| word.strip_prefix("-J"));
    command.extend(options.map(Into::into));
    command.extend(["-cp".into(), text(&class_path), text(source), name]);
    Ok(command)
}
