//! Connects a program to an interactor, with one verdict whichever of them happens to end first.
//!
//! The grader keeps its own ends of both pipes, so neither side gets `SIGPIPE`, and the interactor
//! sees the end of the program's output only if the program succeeded. If the program failed, the
//! interactor reads on. Either it rejects what the program had written, and that verdict came
//! first, or it waits for more, and the program's failure decides.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::OnceLock;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::interface::Assessment;
use super::transcript::Transcript;
use crate::check::protocol::CheckerResult;
use crate::judge::attempt::{Attempt, Detail};
use crate::judge::checker::Checker;
use crate::results::Verdict;
use crate::sandbox::{Input, Output, RunOutcome, Runner};

/// The interactor may wait for this many times the program's wall-clock limit, so that the
/// program's own limit always comes first, however far a busy machine extends it.
pub(super) const WALL_TIME_FACTOR: u32 = 20;

struct Dialogue<'a> {
    attempt: Attempt<'a>,
    interactor: &'a Checker,
    from_program: Channel,
    to_program: Channel,
    program_end: OnceLock<Instant>,
    /// Set when the interactor ends: whether it accepted.
    interactor_accepted: OnceLock<bool>,
}

/// One direction of the dialogue.
struct Channel {
    reader: File,
    writer: Mutex<Option<OwnedFd>>,
}

/// Both runners' folders must already hold their files.
pub fn run(
    runner: &mut Runner,
    interactor_runner: &mut Runner,
    attempt: Attempt<'_>,
    interactor: &Checker,
) -> Result<(RunOutcome, Assessment)> {
    let dialogue = Dialogue {
        attempt,
        interactor,
        from_program: Channel::pipe()?,
        to_program: Channel::pipe()?,
        program_end: OnceLock::new(),
        interactor_accepted: OnceLock::new(),
    };
    let transcript = Transcript::default();
    let (mut outcome, result) = thread::scope(|scope| {
        // Moved here so that an early return closes the pipes, which ends the relay threads.
        let dialogue = dialogue;
        if attempt.detail == Detail::Full {
            let channels = [(&dialogue.from_program, "> "), (&dialogue.to_program, "< ")];
            for (channel, prefix) in channels {
                let mut writer = channel.writer.lock();
                if let Some(destination) = writer.take() {
                    *writer = Some(transcript.relay(scope, prefix, destination)?);
                }
            }
        }
        dialogue.run_both(runner, interactor_runner)
    })?;
    // The program sleeps while the interactor waits for a core, so its own times hide that wait.
    outcome.waited_for_cpu = true;
    let mut assessment = Assessment::of_interactor(result);
    assessment.evidence.transcript = transcript.into_text();
    Ok((outcome, assessment))
}

impl Dialogue<'_> {
    fn run_both(
        &self,
        runner: &mut Runner,
        interactor_runner: &mut Runner,
    ) -> Result<(RunOutcome, Option<CheckerResult>)> {
        thread::scope(|scope| {
            let interactor = thread::Builder::new().spawn_scoped(scope, || {
                let result = self.run_interactor(interactor_runner);
                self.to_program.close();
                let accepted = matches!(&result, Ok(Some(result)) if result.verdict == Verdict::Ac);
                self.interactor_accepted.get_or_init(|| accepted);
                result
            })?;
            let outcome = self.run_program(runner);
            if outcome.as_ref().is_ok_and(RunOutcome::succeeded) {
                self.from_program.close();
            }
            self.program_end.get_or_init(Instant::now);
            let result = interactor
                .join()
                .map_err(|_| anyhow!("the interactor's thread failed"))?;
            Ok((outcome?, result?))
        })
    }

    fn run_program(&self, runner: &mut Runner) -> Result<RunOutcome> {
        let writer = self.from_program.writer()?;
        let input = Input::Descriptor(self.to_program.reader.as_fd());
        let job = self
            .attempt
            .job(runner, input, Output::Descriptor(writer.as_fd()));
        let mut running = runner.start(job)?;
        drop(writer);
        while !running.step()? {
            match self.interactor_accepted.get() {
                Some(true) => self.from_program.discard()?,
                Some(false) => running.stop(),
                None => {}
            }
        }
        Ok(running.finish()?)
    }

    /// `None` if the interactor was still waiting for a program that had failed.
    fn run_interactor(&self, runner: &mut Runner) -> Result<Option<CheckerResult>> {
        let writer = self.to_program.writer()?;
        let input = Input::Descriptor(self.from_program.reader.as_fd());
        let output = Output::Descriptor(writer.as_fd());
        let mut job = self
            .interactor
            .job(runner.folder(), self.attempt.case, input, output);
        let own_wall_time = job.wall_time;
        job.wall_time += self.attempt.limits.wall_time() * WALL_TIME_FACTOR;
        let started = Instant::now();
        let mut running = runner.start(job)?;
        drop(writer);
        self.to_program.close();
        while !running.step()? {
            let Some(&program_ended) = self.program_end.get() else {
                continue;
            };
            self.to_program.discard()?;
            if running.is_idle_since(program_ended) && !self.from_program.is_closed() {
                running.stop();
            }
            ensure!(
                program_ended.max(started).elapsed() < own_wall_time,
                "the interactor did not end after the program had"
            );
        }
        let (outcome, stdout) = Checker::wait(running)?;
        // It is stopped only when it is idle, and it then has nothing to reject.
        self.interactor
            .result_unless_stopped(&outcome, &stdout, runner.folder())
    }
}

impl Channel {
    fn pipe() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self {
            reader: OwnedFd::from(reader).into(),
            writer: Mutex::new(Some(writer.into())),
        })
    }

    /// A copy of the writing end, to give to a process.
    fn writer(&self) -> io::Result<OwnedFd> {
        let writer = self.writer.lock();
        writer
            .as_ref()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .try_clone()
    }

    /// Closes the grader's writing end, so that the reader can see the end of the stream.
    fn close(&self) {
        self.writer.lock().take();
    }

    fn is_closed(&self) -> bool {
        self.writer.lock().is_none()
    }

    /// Drops what is waiting to be read, so that a writer whose reader has ended does not block.
    fn discard(&self) -> io::Result<()> {
        let mut watched = [PollFd::new(&self.reader, PollFlags::IN)];
        if poll(&mut watched, Some(&Timespec::default())) == Ok(1) {
            return (&self.reader).read(&mut vec![0; 1 << 16]).map(drop);
        }
        Ok(())
    }
}
