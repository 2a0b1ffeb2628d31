//! Connects one or more copies of a program to a CMS manager, through two named pipes each.
//!
//! The verdict follows the rule of `dialogue`: the manager sees the end of a copy's output only if
//! that copy succeeded. So the manager's own rejection or failure is never the result of a crash.
//!
//! Older tasks use the two pipes the other way round. So the grader holds both open, and lets go of
//! one when the manager closes it as its writer. Without inotify, the documented order is assumed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::close_watch::CloseWatch;
use super::dialogue::WALL_TIME_FACTOR;
use super::interface::Assessment;
use super::named_pipe::NamedPipe;
use crate::check::protocol::{CheckerResult, INPUT};
use crate::judge::attempt::Attempt;
use crate::judge::checker::Checker;
use crate::problem::Interactive;
use crate::results::Verdict;
use crate::sandbox::{ExitReason, Input, Limit, Output, RunOutcome, Runner};

/// The names of the pipes in a copy's folder.
const FROM_MANAGER: &str = "from-manager";
const TO_MANAGER: &str = "to-manager";
/// How long a copy runs between two looks at its pipes.
const STEP: Duration = Duration::from_millis(5);
/// The copy opens the pipes itself, since opening one waits for its other end.
const REDIRECT: [&str; 4] = [
    "/bin/sh",
    "-c",
    r#"exec "$@" >to-manager <from-manager"#,
    "sh",
];

struct Communication<'a> {
    task: &'a Interactive,
    manager: &'a Checker,
    copies: Vec<ProgramCopy<'a>>,
    managers_files: Option<CloseWatch>,
    /// Set when the manager ends: whether it accepted.
    manager_accepted: OnceLock<bool>,
}

struct ProgramCopy<'a> {
    attempt: Attempt<'a>,
    from_manager: NamedPipe,
    to_manager: NamedPipe,
    /// When it ended, and whether it succeeded.
    end: OnceLock<(Instant, bool)>,
}

/// Each of `copies` has a runner, whose folder must already hold its files, as the manager's must.
pub fn run(
    task: &Interactive,
    copies: Vec<(&mut Runner, Attempt<'_>)>,
    manager_runner: &mut Runner,
    manager: &Checker,
) -> Result<(RunOutcome, Assessment)> {
    let (runners, attempts): (Vec<_>, Vec<_>) = copies.into_iter().unzip();
    let mut communication = Communication {
        task,
        manager,
        copies: Vec::new(),
        managers_files: None,
        manager_accepted: OnceLock::new(),
    };
    let folder = manager_runner.folder();
    fs::hard_link(folder.join(INPUT), folder.join("input.txt"))?;
    let mut manager_args = Vec::new();
    for (index, (runner, attempt)) in runners.iter().zip(attempts).enumerate() {
        let mut pipe = |own_name: &str, direction: &str| {
            let theirs = folder.join(format!("{direction}-program-{index}"));
            let private = runner.folder().with_extension(own_name);
            manager_args.push(OsString::from(&theirs));
            NamedPipe::new(private, &runner.folder().join(own_name), theirs)
        };
        let (to_manager, from_manager) = (pipe(TO_MANAGER, "from")?, pipe(FROM_MANAGER, "to")?);
        to_manager.hold_open()?;
        if index == 0 {
            communication.managers_files = CloseWatch::beside(&to_manager.managers_path);
        }
        if communication.managers_files.is_some() {
            from_manager.hold_open()?;
        }
        communication.copies.push(ProgramCopy {
            attempt,
            from_manager,
            to_manager,
            end: OnceLock::new(),
        });
    }
    let (outcomes, result) = communication.run_all(runners, manager_runner, manager_args)?;
    let limit = communication.copies[0].attempt.limits.time;
    Ok((combined(outcomes, limit), Assessment::of_interactor(result)))
}

impl Communication<'_> {
    fn run_all(
        &self,
        runners: Vec<&mut Runner>,
        manager_runner: &mut Runner,
        manager_args: Vec<OsString>,
    ) -> Result<(Vec<RunOutcome>, Option<CheckerResult>)> {
        thread::scope(|scope| {
            let threads: Result<Vec<_>, _> = runners
                .into_iter()
                .enumerate()
                .map(|(index, runner)| {
                    thread::Builder::new().spawn_scoped(scope, move || {
                        let outcome = self.run_copy(index, runner);
                        let succeeded = outcome.as_ref().is_ok_and(RunOutcome::succeeded);
                        self.copies[index]
                            .end
                            .get_or_init(|| (Instant::now(), succeeded));
                        outcome
                    })
                })
                .collect();
            let result = match &threads {
                Ok(_) => self.run_manager(manager_runner, manager_args),
                Err(error) => Err(anyhow!("cannot start a thread: {error}")),
            };
            let accepted = matches!(&result, Ok(Some(result)) if result.verdict == Verdict::Ac);
            self.manager_accepted.get_or_init(|| accepted);
            let joined = threads?
                .into_iter()
                .map(|thread| thread.join().map_err(|_| anyhow!("a thread failed"))?);
            Ok((joined.collect::<Result<_>>()?, result?))
        })
    }

    fn run_copy(&self, index: usize, runner: &mut Runner) -> Result<RunOutcome> {
        let copy = &self.copies[index];
        let mut job = copy.attempt.job(runner, Input::Empty, Output::Stream);
        // The copies' times are added up, and estimates of their starts must not decide a verdict.
        job.quick_start = None;
        if self.task.names_pipes {
            let path_of = |name| runner.folder().join(name).into();
            job.command
                .extend([FROM_MANAGER, TO_MANAGER].map::<_, OsString>(path_of));
        } else {
            job.prefix_command(REDIRECT.map(Into::into));
        }
        if self.copies.len() > 1 {
            job.command.push(index.to_string().into());
        }
        // A copy sleeps while the others compute.
        job.wall_time *= self.copies.len() as u32;
        let mut running = runner.start(job)?;
        let mut printed = Vec::new();
        while !running.step_and_read(STEP, &mut printed)? {
            printed.clear();
            match self.manager_accepted.get() {
                Some(false) => running.stop(),
                Some(true) => {
                    copy.end_pipes()?;
                    unblock_writer([&copy.to_manager, &copy.from_manager])?;
                }
                None => {
                    let mut closed = copy.pipes().into_iter().filter(|own| own.was_closed());
                    closed.try_for_each(NamedPipe::end)?;
                }
            }
        }
        Ok(running.finish()?)
    }

    /// `None` if the manager was still waiting for a copy that had failed.
    fn run_manager(
        &self,
        runner: &mut Runner,
        args: Vec<OsString>,
    ) -> Result<Option<CheckerResult>> {
        let attempt = self.copies[0].attempt;
        let mut input = File::open(runner.folder().join(INPUT))?;
        let input = Input::Bytes(&mut input);
        let mut job = self
            .manager
            .job(runner.folder(), attempt.case, input, Output::Stream);
        job.command.extend(args);
        let own_wall_time = job.wall_time;
        job.wall_time += attempt.limits.wall_time() * WALL_TIME_FACTOR * self.copies.len() as u32;
        let started = Instant::now();
        let mut running = runner.start(job)?;
        while !running.step()? {
            self.end_pipes_closed_by_manager()?;
            let ends = Vec::from_iter(self.copies.iter().map(|copy| copy.end.get().copied()));
            for (copy, end) in self.copies.iter().zip(&ends) {
                let Some((time, succeeded)) = *end else {
                    continue;
                };
                if succeeded {
                    copy.end_pipes()?;
                } else if running.is_idle_since(time) {
                    running.stop();
                }
                unblock_writer([&copy.from_manager, &copy.to_manager])?;
            }
            if let Some(ends) = ends.into_iter().collect::<Option<Vec<_>>>() {
                let last = ends.iter().fold(started, |last, (time, _)| last.max(*time));
                ensure!(
                    last.elapsed() < own_wall_time,
                    "the manager did not end after the program had"
                );
            }
        }
        let (outcome, stdout) = Checker::wait(running)?;
        self.manager
            .result_unless_stopped(&outcome, &stdout, runner.folder())
    }

    fn end_pipes_closed_by_manager(&self) -> io::Result<()> {
        let closed = Vec::from_iter(self.managers_files.iter().flat_map(CloseWatch::take_closed));
        let pipes = self.copies.iter().flat_map(ProgramCopy::pipes);
        let mut pipes = pipes.filter(|pipe| closed.contains(&pipe.managers_path));
        pipes.try_for_each(NamedPipe::end)
    }
}

impl ProgramCopy<'_> {
    fn pipes(&self) -> [&NamedPipe; 2] {
        [&self.from_manager, &self.to_manager]
    }

    fn end_pipes(&self) -> io::Result<()> {
        self.pipes().into_iter().try_for_each(NamedPipe::end)
    }
}

/// Lets one side write on after the other has ended. Its pipe is the first that has a writer.
fn unblock_writer(pipes: [&NamedPipe; 2]) -> io::Result<()> {
    let written = pipes.into_iter().find(|pipe| !pipe.was_closed());
    written.map_or(Ok(()), NamedPipe::discard_if_full)
}

/// The outcome of the first copy that failed by itself, with the CPU time of all of them.
fn combined(mut outcomes: Vec<RunOutcome>, limit: Duration) -> RunOutcome {
    let cpu = outcomes.iter().map(|own| own.cpu).sum();
    let wall = outcomes
        .iter()
        .map(|own| own.wall)
        .max()
        .unwrap_or_default();
    let memory = outcomes
        .iter()
        .map(|own| own.memory)
        .max()
        .unwrap_or_default();
    outcomes.sort_by_key(|own| (own.succeeded(), own.exit_reason == ExitReason::Stopped));
    let mut outcome = RunOutcome {
        cpu,
        wall,
        memory,
        // A copy sleeps while the manager waits for a core, so its own times hide that wait.
        waited_for_cpu: true,
        ..outcomes.swap_remove(0)
    };
    if outcome.succeeded() && cpu > limit {
        outcome.exit_reason = ExitReason::Exceeded(Limit::Cpu);
    }
    outcome
}
