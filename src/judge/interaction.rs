//! Runs a program in dialogue with an interactor, with one verdict whichever of them happens to end first.
//!
//! We keep our own ends of both pipes, so neither side gets `SIGPIPE`, and the interactor sees the end of the
//! program's output only if the program ended well. If it did not, the interactor reads on until it either
//! rejects what the program had written, which then came first, or waits for more, and the failure decides.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{CWD, FileType, Mode, OFlags};

use super::Detail;
use super::attempt::{Attempt, Finding};
use super::jury::Juror;
use super::transcript::Transcript;
use crate::check::protocol::{CheckerResult, FROM_PROGRAM, INPUT, TO_PROGRAM};
use crate::problem::Protocol;
use crate::results::{Evidence, Verdict};
use crate::sandbox::{ExitReason, Input, Outcome, Output, Runner};

/// One direction of the dialogue.
struct Channel {
    reader: File,
    writer: Mutex<Option<OwnedFd>>,
}

struct Dialogue<'a> {
    attempt: Attempt<'a>,
    interactor: &'a Juror,
    from_program: Channel,
    to_program: Channel,
    /// When it ended, and whether well.
    program_ended: OnceLock<(Instant, bool)>,
    /// Whether the interactor, having ended, lets the program finish.
    interactor_ended: OnceLock<bool>,
}

pub(super) fn run(
    runner: &mut Runner,
    bench: &mut Runner,
    attempt: Attempt<'_>,
    interactor: &Juror,
) -> Result<(Outcome, Finding)> {
    attempt.furnish(runner)?;
    let channel = |name| {
        Channel::new(
            (interactor.protocol == Protocol::Cms)
                .then(|| bench.folder().join(name))
                .as_deref(),
        )
    };
    let (from_program, to_program) = (channel(FROM_PROGRAM)?, channel(TO_PROGRAM)?);
    let transcript = Transcript::default();
    let (mut outcome, ruling) = thread::scope(|scope| -> Result<_> {
        if attempt.detail == Detail::Full && interactor.protocol != Protocol::Cms {
            for (channel, prefix) in [(&from_program, "> "), (&to_program, "< ")] {
                let mut writer = channel
                    .writer
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                *writer = writer
                    .take()
                    .map(|onward| transcript.listen_in(scope, prefix, onward))
                    .transpose()?;
            }
        }
        let (program_ended, interactor_ended) = (OnceLock::new(), OnceLock::new());
        Dialogue {
            attempt,
            interactor,
            from_program,
            to_program,
            program_ended,
            interactor_ended,
        }
        .hold(runner, bench)
    })?;
    // The program sleeps while the interactor waits for a core, so its own figures do not show that wait.
    outcome.waited_for_cpu = true;
    let evidence = transcript.into_text().map(|text| Evidence {
        transcript: Some(text),
        ..Evidence::default()
    });
    let mut finding = Finding {
        evidence,
        ..Finding::rejected(Vec::new())
    };
    if let Some(ruling) = ruling {
        finding.is_final = ruling.verdict != Verdict::Ac;
        CheckerResult {
            verdict: finding.verdict,
            credit: finding.credit,
            message: finding.message,
        } = ruling;
    }
    Ok((outcome, finding))
}

impl Dialogue<'_> {
    fn hold(
        self,
        runner: &mut Runner,
        bench: &mut Runner,
    ) -> Result<(Outcome, Option<CheckerResult>)> {
        thread::scope(|scope| {
            let interactor = thread::Builder::new().spawn_scoped(scope, || {
                let ruling = self.run_interactor(bench);
                self.to_program.close();
                self.interactor_ended.get_or_init(|| {
                    matches!(
                        ruling,
                        Ok(Some(CheckerResult {
                            verdict: Verdict::Ac,
                            ..
                        }))
                    )
                });
                ruling
            })?;
            let outcome = self.run_program(runner);
            let ended_well = outcome.as_ref().is_ok_and(Outcome::succeeded);
            self.program_ended
                .get_or_init(|| (Instant::now(), ended_well));
            // A manager that has yet to open its FIFO would wait for a writer for ever.
            if ended_well && self.interactor.protocol != Protocol::Cms {
                self.from_program.close();
            }
            let ruling = interactor
                .join()
                .map_err(|_| anyhow!("the interactor's thread failed"))?;
            Ok((outcome?, ruling?))
        })
    }

    fn run_program(&self, runner: &mut Runner) -> Result<Outcome> {
        let Attempt {
            program,
            case,
            limits,
            ..
        } = self.attempt;
        let writer = self.from_program.writer()?;
        let (input, output) = (
            Input::Descriptor(self.to_program.reader.as_fd()),
            Output::Descriptor(writer.as_fd()),
        );
        let mut running =
            runner.start(program.job(runner.folder(), &case.test.args, limits, input, output))?;
        drop(writer);
        while !running.step()? {
            match self.interactor_ended.get() {
                Some(true) => self.from_program.discard()?,
                Some(false) => running.stop(),
                None => {}
            }
        }
        Ok(running.finish()?)
    }

    /// `None` if it was still waiting for a program that had failed.
    fn run_interactor(&self, bench: &mut Runner) -> Result<Option<CheckerResult>> {
        let (writer, mut input) = (
            self.to_program.writer()?,
            File::open(bench.folder().join(INPUT))?,
        );
        let is_manager = self.interactor.protocol == Protocol::Cms;
        let (input, output) = match is_manager {
            true => (Input::Bytes(&mut input), Output::Stream),
            false => (
                Input::Descriptor(self.from_program.reader.as_fd()),
                Output::Descriptor(writer.as_fd()),
            ),
        };
        let mut job = self
            .interactor
            .job(bench.folder(), self.attempt.case, input, output);
        // The program's own limit always comes first, however long a busy machine draws it out.
        let (own_time, started) = (job.wall_time, Instant::now());
        job.wall_time += self.attempt.limits.wall_time() * 20;
        let mut running = bench.start(job)?;
        drop(writer);
        if !is_manager {
            self.to_program.close();
        }
        while !running.step()? {
            let Some(&(ended, ended_well)) = self.program_ended.get() else {
                continue;
            };
            self.to_program.discard()?;
            match (running.is_idle_since(ended), ended_well) {
                (true, false) => running.stop(),
                (true, true) => self.from_program.close(),
                (false, _) => {}
            }
            anyhow::ensure!(
                ended.max(started).elapsed() < own_time,
                "the interactor did not end after the program had"
            );
        }
        let mut stdout = Vec::new();
        running.by_ref().take(4096).read_to_end(&mut stdout)?;
        let outcome = running.finish()?;
        // It may have ended by itself just as it was stopped; it was idle, so that was not for what it had read.
        (outcome.exit_reason != ExitReason::Stopped)
            .then(|| self.interactor.ruling(&outcome, &stdout, bench.folder()))
            .transpose()
    }
}

impl Channel {
    fn new(fifo: Option<&Path>) -> io::Result<Self> {
        let (reader, writer): (OwnedFd, OwnedFd) = match fifo {
            None => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
            Some(path) => {
                rustix::fs::mknodat(CWD, path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
                let reader = rustix::fs::open(
                    path,
                    OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
                    Mode::empty(),
                )?;
                rustix::fs::fcntl_setfl(&reader, OFlags::empty())?;
                (reader, File::options().write(true).open(path)?.into())
            }
        };
        Ok(Self {
            reader: reader.into(),
            writer: Mutex::new(Some(writer)),
        })
    }

    fn writer(&self) -> io::Result<OwnedFd> {
        let writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        writer
            .as_ref()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .try_clone()
    }

    fn close(&self) {
        self.writer
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    /// Lets a writer go on whose reader has ended.
    fn discard(&self) -> io::Result<()> {
        let mut watched = [PollFd::new(&self.reader, PollFlags::IN)];
        if poll(&mut watched, Some(&Timespec::default())) == Ok(1) {
            return (&self.reader).read(&mut vec![0; 1 << 16]).map(drop);
        }
        Ok(())
    }
}
