//! One run from its start to its outcome. Reading its output is what keeps watch over it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::meter::Meter;
use super::pipes::Pipes;
use super::wire::{self, Report, Request, Usage};
use super::{ExitReason, Job, Limit, MAX_TASKS, Outcome, Output, Runner, linux};
use crate::model::Limits;

/// Time spent waiting for a core is added to the wall limit, up to this many times the limit.
pub(super) const MAX_WALL_EXTENSION: u32 = 20;
const TICK: Duration = Duration::from_millis(10);
const SLOW_TICK: Duration = Duration::from_millis(30);
const FAST_TICK: Duration = Duration::from_millis(1);
/// Most runs are over by then, and so cost one wake-up.
const FIRST_NAP: Duration = Duration::from_millis(3);
const NAP: Duration = Duration::from_millis(1);

pub struct Running<'a> {
    runner: &'a mut Runner,
    pipes: Pipes,
    input: Option<File>,
    limits: Limits,
    wall_time: Duration,
    disk_limit: u64,
    /// A compiler or the like: its errors count as output, and its limits need no fine measure.
    is_tool: bool,
    meter: Meter,
    broker: linux::Broker,
    started: Instant,
    next_sample: Instant,
    nap: Option<Duration>,
    /// Time that passed through no fault of the program.
    waited: Duration,
    suspended: Duration,
    stopped: Option<ExitReason>,
    report: Option<Report>,
    is_finished: bool,
}

impl<'a> Running<'a> {
    pub(super) fn new(
        runner: &'a mut Runner,
        job: &Job<'_>,
        pipes: Pipes,
        input: Option<File>,
    ) -> Self {
        let (started, is_tool) = (Instant::now(), matches!(job.output, Output::WithErrors));
        let family = runner
            .launcher
            .as_ref()
            .map(|launcher| launcher.family)
            .unwrap_or_default();
        Self {
            runner,
            pipes,
            input,
            limits: job.limits,
            wall_time: job.wall_time,
            disk_limit: job.disk_limit(),
            is_tool,
            meter: Meter::new(family, job.limits.memory, is_tool),
            broker: linux::Broker::new(family),
            started,
            next_sample: started + TICK,
            nap: Some(FIRST_NAP),
            waited: Duration::ZERO,
            suspended: Duration::ZERO,
            stopped: None,
            report: None,
            is_finished: false,
        }
    }

    /// Keeps watch for a few milliseconds at most, and says whether the run is over.
    /// It is for a program whose output goes elsewhere.
    pub fn step(&mut self) -> io::Result<bool> {
        if self.report.is_none() {
            self.wait()?;
        }
        Ok(self.report.is_some())
    }

    pub fn stop(&mut self) {
        self.stop_as(ExitReason::Stopped);
    }

    /// Whether all its tasks have been asleep for several samples in a row, all taken after `moment`.
    pub fn is_idle_since(&self, moment: Instant) -> bool {
        self.meter.is_idle() && self.next_sample > moment + TICK * 4
    }

    /// Waits for the end, throwing away the output that was not read.
    pub fn finish(mut self) -> io::Result<Outcome> {
        if self.read(&mut [0; 256])? > 0 {
            let mut sink = vec![0; 1 << 16];
            while self.read(&mut sink)? > 0 {}
        }
        self.pipes.drain_errors()?;
        let disk_use = self.runner.disk_use();
        self.is_finished = true;
        let stderr = self.pipes.take_errors();
        let (exit_reason, usage) = match self.report.replace(Report::Failed(String::new())) {
            Some(Report::Ended(usage)) => (self.exit_reason(&usage, disk_use)?, usage),
            Some(Report::NotExecutable(errno)) => {
                (ExitReason::NotExecutable(errno), Usage::default())
            }
            Some(Report::Failed(reason)) => return Err(io::Error::other(reason)),
            None => return Err(io::Error::other("the launcher gave no report")),
        };
        Ok(Outcome {
            exit_reason,
            cpu: usage.cpu.max(self.meter.cpu),
            wall: usage.wall,
            memory: usage.memory.max(self.meter.memory),
            stderr,
            waited_for_cpu: self.waited > self.wall_time / 20,
        })
    }

    fn exit_reason(&self, usage: &Usage, disk_use: u64) -> io::Result<ExitReason> {
        let status = ExitStatus::from_raw(usage.wait_status);
        let exceeded = [
            (usage.memory > self.limits.memory, Limit::Memory),
            (usage.cpu > self.limits.time, Limit::Cpu),
            (disk_use > self.disk_limit, Limit::Disk(self.disk_limit)),
            (self.output_count() > self.limits.output, Limit::Output),
            (usage.survivors >= MAX_TASKS + 8, Limit::Tasks),
        ];
        let exceeded = exceeded
            .into_iter()
            .find_map(|(is_over, limit)| is_over.then_some(ExitReason::Exceeded(limit)));
        if self.stopped == Some(ExitReason::Exceeded(Limit::Wall))
            && self.waited > self.wall_time * (MAX_WALL_EXTENSION - 1)
        {
            return Err(io::Error::other(
                "the machine is too busy: the program hardly got a core",
            ));
        }
        if let Some(exit_reason) = self.stopped.or(exceeded) {
            return Ok(exit_reason);
        }
        let file_size = rustix::process::getrlimit(rustix::process::Resource::Fsize).maximum;
        match status.signal() {
            _ if usage.met_backstop => Err(io::Error::other(
                "the grader was suspended for too long during the run",
            )),
            Some(libc::SIGXFSZ) if file_size.is_some_and(|most| most < self.disk_limit) => Err(
                io::Error::other("the grader's own file size limit is too low; raise `ulimit -f`"),
            ),
            Some(libc::SIGXFSZ) => Ok(ExitReason::Exceeded(Limit::Disk(self.disk_limit))),
            Some(signal) => Ok(ExitReason::Signalled(signal)),
            None => Ok(ExitReason::Exited(status.code().unwrap_or(-1))),
        }
    }

    fn output_count(&self) -> u64 {
        match &self.pipes.output {
            Some(output) => output.total,
            None if self.is_tool => self.pipes.errors.total,
            None => 0,
        }
    }

    /// Sleeps until something happens or the next sample is due, and deals with it.
    fn wait(&mut self) -> io::Result<()> {
        let nap = self
            .nap
            .take()
            .or_else(|| self.pipes.are_trickling().then_some(NAP));
        let timeout = self
            .next_sample
            .saturating_duration_since(Instant::now())
            .min(nap.unwrap_or(SLOW_TICK));
        self.attend(timeout, nap.is_none())
    }

    fn attend(&mut self, timeout: Duration, watch_pipes: bool) -> io::Result<()> {
        let launcher = self
            .runner
            .launcher
            .as_ref()
            .ok_or_else(|| io::Error::other("the launcher is gone"))?;
        let sources = [launcher.socket.as_fd()]
            .into_iter()
            .chain(launcher.listener.iter().map(AsFd::as_fd));
        let sources = sources.chain(self.pipes.readers().filter(|_| watch_pipes));
        let mut watched: Vec<_> = sources
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN))
            .collect();
        match poll(
            &mut watched,
            Some(&Timespec::try_from(timeout).map_err(io::Error::other)?),
        ) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        if !watched[0].revents().is_empty() {
            return self.receive_report();
        }
        if let Some(listener) = &launcher.listener
            && watched[1].revents().contains(PollFlags::IN)
        {
            self.broker.answer(listener, &self.runner.folder)?;
        }
        self.pipes.drain_errors()?;
        if Instant::now() >= self.next_sample {
            self.sample()?;
        }
        Ok(())
    }

    fn receive_report(&mut self) -> io::Result<()> {
        let Some(launcher) = &self.runner.launcher else {
            return Ok(());
        };
        let report = wire::receive(&launcher.socket)
            .map(|(report, _)| report)
            .unwrap_or_else(|error| {
                launcher.family.kill_orphans();
                Report::Failed(format!("the launcher ended unexpectedly: {error}"))
            });
        if matches!(report, Report::Failed(_)) {
            self.runner.launcher = None;
        }
        self.report = Some(report);
        Ok(())
    }

    fn sample(&mut self) -> io::Result<()> {
        if self.runner.sandbox.interrupt.load(Ordering::Relaxed) {
            return Err(io::Error::other("interrupted"));
        }
        let now = Instant::now();
        self.suspended += (now - self.next_sample).saturating_sub(TICK * 10);
        let is_brokered = self
            .runner
            .launcher
            .as_ref()
            .is_some_and(|launcher| launcher.listener.is_some());
        self.meter
            .sample(!is_brokered || self.broker.has_forked, self.input.as_ref());
        let disk_use = self
            .runner
            .disk_use()
            .saturating_add(self.meter.unlinked_files);
        let exceeded = [
            (self.meter.memory > self.limits.memory, Limit::Memory),
            (self.meter.cpu > self.limits.time, Limit::Cpu),
            (disk_use > self.disk_limit, Limit::Disk(self.disk_limit)),
            (self.output_count() > self.limits.output, Limit::Output),
            (!is_brokered && self.meter.tasks > MAX_TASKS, Limit::Tasks),
            (self.is_past_wall_time(now - self.started), Limit::Wall),
        ];
        if let Some((_, limit)) = exceeded.into_iter().find(|(is_over, _)| *is_over) {
            self.stop_as(ExitReason::Exceeded(limit));
        }
        // Children that the kernel reaps by itself leave no record, so only samples see their time.
        let usual = if self.is_tool { SLOW_TICK } else { TICK };
        let tick = if self.broker.discards_children && !self.is_tool {
            FAST_TICK
        } else {
            usual
        };
        let cpu_left =
            self.limits.time.saturating_sub(self.meter.cpu) / self.meter.tasks.max(1) as u32;
        // A large tree is slow to sample, and its calls to the broker wait meanwhile.
        let (done, cost) = (Instant::now(), now.elapsed());
        self.suspended += if self.broker.has_forked {
            cost.min(TICK * 10) / 2
        } else {
            Duration::ZERO
        };
        self.next_sample = done + cpu_left.clamp(FAST_TICK, tick.max(cost * 2).min(SLOW_TICK));
        Ok(())
    }

    fn is_past_wall_time(&mut self, elapsed: Duration) -> bool {
        let elapsed = elapsed.saturating_sub(self.suspended);
        if elapsed > self.wall_time + self.waited {
            self.waited = self.waited.max(self.meter.time_waiting_for_a_core());
        }
        elapsed > (self.wall_time + self.waited).min(self.wall_time * MAX_WALL_EXTENSION)
    }

    fn stop_as(&mut self, exit_reason: ExitReason) {
        if let (None, None, Some(launcher)) = (&self.stopped, &self.report, &self.runner.launcher) {
            self.stopped = Some(exit_reason);
            // If this fails the launcher is gone, which the next wait finds out.
            let _ = wire::send(&launcher.socket, &Request::Stop, &[]);
        }
    }
}

impl Read for Running<'_> {
    /// The program's standard output. It ends when the run does.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.nap.is_some() {
                self.wait()?;
            } else if self.report.is_none() && Instant::now() >= self.next_sample {
                self.attend(Duration::ZERO, false)?;
            }
            let count = self
                .pipes
                .output
                .as_mut()
                .map_or(Ok(0), |pipe| pipe.read_ready(buffer))?;
            if self.output_count() > self.limits.output {
                self.stop_as(ExitReason::Exceeded(Limit::Output));
            }
            if count > 0 || buffer.is_empty() || self.report.is_some() {
                return Ok(count);
            }
            self.wait()?;
        }
    }
}

impl Drop for Running<'_> {
    /// A run that is given up takes its launcher with it, which ends the whole tree.
    fn drop(&mut self) {
        if self.report.is_none() {
            self.runner.launcher = None;
        }
        self.runner.note_run_ended(self.is_finished);
    }
}
