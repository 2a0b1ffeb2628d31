//! The launcher process, which stands between the grader and the programs. It spawns one program at
//! a time, waits for it, and leaves no process of it behind.
//!
//! It is a separate process for three reasons. A child's `ru_maxrss` starts at its parent's, so the
//! parent must be small. Confinement can be slow to set up, so that is done here once and
//! inherited. And when the grader is killed, the launcher sees its socket close and ends the run.

mod fork_server;
mod reap;
mod unconfined;

use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result};
use rustix::process::{self, Resource};

use super::backend::{Isolation, LauncherState, Spawner};
use super::job::MAX_OPEN_FILES;
use super::protocol::{self, LAUNCHER_NAME, Report, Request, Setup, SetupReply};
use super::run_queue::Place;
use super::spawn::{SpawnRequest, Spawned};
use super::{rlimit, signals};
use fork_server::ForkServer;

/// Maximum bytes in a core dump. Unlike 0, it also stops a dump that is piped to a handler.
const MAX_CORE_BYTES: u64 = 1;

/// If this process was started as a launcher, serves the grader until the grader is gone.
pub fn serve_if_launcher() -> Option<ExitCode> {
    if std::env::args_os().next()? != LAUNCHER_NAME {
        return None;
    }
    // SAFETY: the runner made its socket this process's standard input, which nothing else uses.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    Some(serve(&socket).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve(socket: &UnixStream) -> io::Result<()> {
    let (setup, _) = protocol::receive::<Setup>(socket)?;
    let folder = Path::new(&setup.folder);
    let reset = reset_process(folder);
    let Some(isolation) = setup.isolation else {
        return serve_runs(socket, reset.map(|()| unconfined::set_up()));
    };
    let state = reset.and_then(|()| isolation.set_up_launcher(folder));
    serve_runs(socket, state)
}

/// Tells the runner how the set-up went, and then runs one program for each request.
fn serve_runs(socket: &UnixStream, state: Result<LauncherState<impl Spawner>>) -> io::Result<()> {
    let state = match state {
        Ok(state) => state,
        Err(error) => return protocol::send(socket, &SetupReply::Err(format!("{error:#}")), &[]),
    };
    let listener = state.listener.as_ref().map(AsFd::as_fd);
    let reply = SetupReply::Ok(state.spawner_pid);
    protocol::send(socket, &reply, listener.as_slice())?;
    drop(state.listener);
    let (spawner, mut server) = (&state.spawner, None);
    loop {
        let (request, mut descriptors) = protocol::receive(socket)?;
        let report = match request {
            // It was meant for a run that has since ended.
            Request::Stop => continue,
            Request::Spawn(request) => run(spawner, &request, descriptors, None, socket),
            Request::Queue(request) => {
                let place = Place::take_from(&mut descriptors);
                run(spawner, &request, descriptors, place, socket)
            }
            Request::Serve {
                request,
                socket_position,
            } => ForkServer::start(spawner, request, socket_position, &descriptors, socket)
                .map(|started| Report::Serving(server.insert(started).pid.as_raw_pid())),
            Request::Fork { request, timeout } => (server.as_ref())
                .context("there is no fork server")
                .and_then(|server| server.run(&request, timeout, descriptors, socket))
                .map(Report::Ended),
        };
        let report = report.unwrap_or_else(|error| Report::Failed(format!("{error:#}")));
        protocol::send(socket, &report, &[])?;
    }
}

fn run(
    spawner: &impl Spawner,
    request: &SpawnRequest,
    descriptors: Vec<OwnedFd>,
    place: Option<Place>,
    socket: &UnixStream,
) -> Result<Report> {
    let spawned = spawner.spawn(request, &descriptors, place.as_ref())?;
    // The peer of an interactive program sees the end of its pipe only if no copy stays open here.
    drop(descriptors);
    let (leader, setup_cpu, started) = match spawned {
        Spawned::Running {
            pid,
            setup_cpu,
            started,
        } => (pid, setup_cpu, started),
        Spawned::NotExecutable(errno) => return Ok(Report::NotExecutable(errno)),
    };
    let mut usage = reap::wait_for_end(leader, started, request.timeout, socket, None);
    usage.wall = started.elapsed();
    spawner.kill_group(leader);
    drop(place);
    reap::reap_group(leader, &mut usage)?;
    usage.cpu = usage.cpu.saturating_sub(setup_cpu);
    Ok(Report::Ended(usage))
}

/// Resets all that programs would otherwise inherit from whoever started the grader.
fn reset_process(folder: &Path) -> Result<()> {
    process::setsid().context("setsid")?;
    close_inherited_descriptors();
    signals::reset_for_launcher();
    for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Nproc] {
        let _ = rlimit::set_soft_limit(resource, u64::MAX);
    }
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    for (resource, wanted) in [
        (Resource::Core, MAX_CORE_BYTES),
        (Resource::Nofile, MAX_OPEN_FILES),
    ] {
        let limit = wanted.min(rlimit::hard_limit(resource));
        rlimit::set_hard_limit(resource, limit).context("setrlimit")?;
    }
    std::env::set_current_dir(folder).context("entering the working folder")
}

/// Whoever started the grader may have left it descriptors that are not closed on `exec`.
fn close_inherited_descriptors() {
    let open: Vec<i32> = match fs::read_dir("/dev/fd") {
        Ok(entries) => entries
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .collect(),
        Err(_) => (3..1024).collect(),
    };
    for descriptor in open.into_iter().filter(|&number| number > 2) {
        // SAFETY: this process has one thread and owns nothing above 2 yet.
        unsafe { libc::close(descriptor) };
    }
}
