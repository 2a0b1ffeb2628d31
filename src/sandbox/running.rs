//! One run, from its start to its outcome, as the grader sees it.
//!
//! No thread watches a run in the background. Whenever the caller reads the output or calls `step`
//! or `finish`, the run is sampled and its limits are enforced.

use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Resource;

use super::backend::{Backend, Monitor, UsageSample};
use super::job::{Demand, ExitReason, Job, Limit, MAX_PROCESSES, RunOutcome, SparedUsage};
use super::launcher_handle::LauncherHandle;
use super::pipes::Pipes;
use super::platform::{Native, NativeMonitor};
use super::protocol::{self, Report, Request, Usage};
use super::rlimit::hard_limit;
use super::scratch::free_space;
use super::wall_clock::WallClock;
use super::work_folder::WorkFolder;
use crate::model::{Limits, MIB};

/// The usual, the shortest and the longest time between two samples.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const MIN_SAMPLE_INTERVAL: Duration = Duration::from_millis(1);
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(30);
/// A sample that is later than this shows that the grader was suspended.
const MAX_SAMPLE_DELAY: Duration = Duration::from_millis(100);
/// How long the pipes go unwatched at the start. Most runs are over by then, and cost one wake-up.
const FIRST_READ_DELAY: Duration = Duration::from_millis(3);
/// How long the pipes go unwatched while small writes keep coming.
const READ_DELAY: Duration = Duration::from_millis(1);
/// By how many bytes the memory of a run with a quick start may differ from that of a plain one.
const MEMORY_ESTIMATE_ERROR: u64 = 8 * MIB;

pub struct Running<'a> {
    /// Setting this to `None` ends the launcher, and the run with it.
    launcher: &'a mut Option<LauncherHandle>,
    folder: &'a mut WorkFolder,
    interrupt: &'a AtomicBool,
    pipes: Pipes,
    monitor: NativeMonitor,
    limits: Limits,
    disk_limit: u64,
    is_build_tool: bool,
    wall_clock: WallClock,
    last_sample: UsageSample,
    next_sample_at: Instant,
    demand: Demand,
    pub(super) spared: Option<SparedUsage>,
    has_waited: bool,
    /// Why the grader asked the launcher to stop the run, if it did.
    stop_reason: Option<ExitReason>,
    /// The launcher's report, which arrives when the run is over.
    report: Option<Report>,
}

impl<'a> Running<'a> {
    pub(super) fn new(
        launcher: &'a mut Option<LauncherHandle>,
        folder: &'a mut WorkFolder,
        interrupt: &'a AtomicBool,
        job: &Job<'_>,
        pipes: Pipes,
        monitor: NativeMonitor,
    ) -> Self {
        Self {
            launcher,
            folder,
            interrupt,
            pipes,
            monitor,
            limits: job.limits,
            disk_limit: job.disk_limit(),
            is_build_tool: job.is_build_tool(),
            wall_clock: WallClock::start(job.wall_time),
            last_sample: UsageSample::default(),
            next_sample_at: Instant::now() + SAMPLE_INTERVAL,
            demand: Demand::default(),
            spared: None,
            has_waited: false,
            stop_reason: None,
            report: None,
        }
    }

    /// Watches the run for a few milliseconds at most, and returns whether it is over. Use it in
    /// place of reading when the program's output goes to a descriptor.
    pub fn step(&mut self) -> io::Result<bool> {
        if self.report.is_none() {
            self.wait()?;
        }
        Ok(self.report.is_some())
    }

    /// As [`Self::step`], for at most `time`. What the program has printed is added to `output`.
    pub fn step_and_read(&mut self, time: Duration, output: &mut Vec<u8>) -> io::Result<bool> {
        self.has_waited = true;
        if self.report.is_none() {
            self.poll_events(Some(time))?;
        }
        let mut chunk = [0; 16 << 10];
        // The output limit ends a flood, which would otherwise keep the run from being sampled.
        while !self.exceeds_output_limit()
            && let count @ 1.. = self.pipes.read_stdout(&mut chunk)?
        {
            output.extend(&chunk[..count]);
        }
        if self.exceeds_output_limit() {
            self.request_stop(ExitReason::Exceeded(Limit::Output));
        }
        Ok(self.report.is_some())
    }

    /// Whether none of its tasks is running at this moment.
    pub fn is_asleep(&mut self) -> bool {
        self.monitor.is_asleep()
    }

    /// Leaves out of its wall time some that it has spent waiting for the caller.
    pub fn exclude_wall_time(&mut self, time: Duration) {
        self.wall_clock.exclude(time);
    }

    /// Has the outcome hold at least this many bytes of standard error in full.
    pub fn keep_stderr(&mut self, bytes: u64) {
        let capacity = &mut self.pipes.stderr_head_capacity;
        *capacity = (bytes as usize).max(*capacity);
    }

    pub fn stop(&mut self) {
        self.request_stop(ExitReason::Stopped);
    }

    /// Whether all its tasks were asleep in several samples in a row, all taken after `moment`.
    pub fn is_idle_since(&self, moment: Instant) -> bool {
        self.last_sample.is_idle && self.next_sample_at > moment + SAMPLE_INTERVAL * 4
    }

    /// Waits for the run to end, and discards the output that was not read.
    pub fn finish(mut self) -> io::Result<RunOutcome> {
        // Usually nothing is left, so the large buffer is allocated only on demand.
        if self.read(&mut [0; 256])? > 0 {
            let mut discarded = vec![0; 1 << 16];
            while self.read(&mut discarded)? > 0 {}
        }
        self.pipes.drain_stderr()?;
        self.last_sample = self.monitor.finish();
        let folder_bytes = self.folder.disk_use_after_run();
        let disk_use = self.record_disk_use(folder_bytes);
        self.demand.tasks = self.last_sample.tasks_wanted;
        let mut needs_plain_start = false;
        let (exit_reason, usage) = match self.report {
            Some(Report::Ended(mut usage)) => {
                usage.cpu = usage.cpu.max(self.last_sample.cpu);
                usage.memory = usage.memory.max(self.last_sample.memory);
                if let Some(spared) = self.spared {
                    let (own_cpu, own_memory) = (usage.cpu, usage.memory);
                    usage.cpu += spared.cpu;
                    usage.wall += spared.cpu;
                    usage.memory = own_memory.saturating_add_signed(spared.memory);
                    needs_plain_start = (own_cpu..usage.cpu).contains(&self.limits.time)
                        || own_memory.max(usage.memory) + MEMORY_ESTIMATE_ERROR
                            > self.limits.memory;
                }
                (self.exit_reason(&usage, disk_use)?, usage)
            }
            Some(Report::Serving(_)) => (ExitReason::Exited(0), Usage::default()),
            Some(Report::NotExecutable(errno)) => {
                (ExitReason::NotExecutable(errno), Usage::default())
            }
            Some(Report::Failed(ref reason)) => return fail(reason),
            None => return fail("the launcher gave no report"),
        };
        Ok(RunOutcome {
            exit_reason,
            cpu: usage.cpu,
            wall: usage.wall,
            memory: usage.memory,
            stderr: self.pipes.take_stderr(),
            waited_for_cpu: self.wall_clock.waited_noticeably(),
            needs_plain_start,
            demand: self.demand,
        })
    }

    /// Returns the run's whole disk use. `folder_bytes` is `None` for an empty folder.
    fn record_disk_use(&mut self, folder_bytes: Option<u64>) -> u64 {
        let nameless_bytes = self.last_sample.unlinked_bytes;
        let bytes = folder_bytes.unwrap_or(0).saturating_add(nameless_bytes);
        if folder_bytes.is_some() || nameless_bytes > 0 || self.last_sample.has_removed_files {
            self.demand.disk = Some(self.disk_limit);
            let room = free_space(&self.folder.path).saturating_add(bytes);
            self.demand.saw_low_disk |= room < self.disk_limit;
        }
        bytes
    }

    /// Decides why the run ended. It is an error if the machine or the grader was the cause.
    fn exit_reason(&self, usage: &Usage, disk_use: u64) -> io::Result<ExitReason> {
        if let Some(reason) = self.stop_reason {
            if reason == ExitReason::Exceeded(Limit::Wall) && self.wall_clock.was_starved() {
                return fail("the machine is too busy: the program hardly got a core");
            }
            return Ok(reason);
        }
        if let Some(limit) = self.exceeded_limit(usage.memory, usage.cpu, disk_use) {
            return Ok(ExitReason::Exceeded(limit));
        }
        if usage.survivors >= MAX_PROCESSES + 8 {
            return Ok(ExitReason::Exceeded(Limit::Processes));
        }
        let max_file_size = hard_limit(Resource::Fsize);
        let status = ExitStatus::from_raw(usage.wait_status);
        match status.signal() {
            _ if usage.timed_out => fail("the grader was suspended for too long during the run"),
            Some(libc::SIGXFSZ) if max_file_size < self.disk_limit => {
                fail("the grader's own file size limit is too low; raise `ulimit -f`")
            }
            Some(libc::SIGXFSZ) => Ok(ExitReason::Exceeded(Limit::Disk(self.disk_limit))),
            Some(signal) => Ok(ExitReason::Signalled(signal)),
            None => Ok(ExitReason::Exited(status.code().unwrap_or(-1))),
        }
    }

    /// Checks the limits that apply both to a sample and to the final figures.
    fn exceeded_limit(&self, memory: u64, cpu: Duration, disk_use: u64) -> Option<Limit> {
        if memory > self.limits.memory {
            Some(Limit::Memory)
        } else if cpu > self.limits.time {
            Some(Limit::Cpu)
        } else if disk_use > self.disk_limit {
            Some(Limit::Disk(self.disk_limit))
        } else {
            self.exceeds_output_limit().then_some(Limit::Output)
        }
    }

    fn exceeds_output_limit(&self) -> bool {
        match &self.pipes.stdout {
            Some(stdout) => stdout.bytes_read > self.limits.output,
            None => self.is_build_tool && self.pipes.stderr.bytes_read > self.limits.output,
        }
    }

    /// Sleeps until something happens or the next sample is due, and handles it.
    fn wait(&mut self) -> io::Result<()> {
        if !self.has_waited {
            self.has_waited = true;
            return self.poll_events(Some(FIRST_READ_DELAY));
        }
        let read_delay = self.pipes.should_batch_reads().then_some(READ_DELAY);
        self.poll_events(read_delay)
    }

    /// With a `read_delay`, it sleeps for at most that long and does not wake up for output.
    fn poll_events(&mut self, read_delay: Option<Duration>) -> io::Result<()> {
        let Some(launcher) = self.launcher.as_mut() else {
            return fail("the launcher is gone");
        };
        let watch = |descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN);
        let mut watched = Vec::from_iter(launcher.descriptors().map(watch));
        if read_delay.is_none() {
            watched.extend(self.pipes.readers().map(watch));
        }
        let until_sample = self.next_sample_at.duration_since(Instant::now());
        let timeout = until_sample.min(read_delay.unwrap_or(MAX_SAMPLE_INTERVAL));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match poll(&mut watched, Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }

        let has_call = launcher.listener.is_some() && watched[1].revents().contains(PollFlags::IN);
        if !watched[0].revents().is_empty() {
            let report = launcher.receive_report();
            if matches!(report, Report::Failed(_)) {
                *self.launcher = None;
            }
            self.report = Some(report);
            return Ok(());
        }
        if let Some(listener) = &launcher.listener
            && has_call
        {
            self.monitor.answer(listener, &self.folder.path)?;
        }
        self.pipes.drain_stderr()?;
        if Instant::now() >= self.next_sample_at {
            self.sample()?;
        }
        Ok(())
    }

    /// Measures the run, stops it if it exceeds a limit, and schedules the next sample.
    fn sample(&mut self) -> io::Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            return fail("interrupted");
        }
        let now = Instant::now();
        let suspended = (now - self.next_sample_at).saturating_sub(MAX_SAMPLE_DELAY);
        self.wall_clock.exclude(suspended);

        let sample = self.monitor.sample();
        self.last_sample = sample;
        let folder_bytes = self.folder.disk_use();
        let disk_use = self.record_disk_use(folder_bytes);
        let kills = &mut self.demand.out_of_memory_kills;
        *kills = kills.or_else(Native::out_of_memory_kills);
        let time_waiting = || self.monitor.time_waiting_for_cpu();
        let has_expired = self.wall_clock.has_expired(now, time_waiting);
        if let Some(limit) = self.exceeded_limit(sample.memory, sample.cpu, disk_use) {
            self.request_stop(ExitReason::Exceeded(limit));
        } else if sample.exceeds_task_limit {
            self.request_stop(ExitReason::Exceeded(Limit::Processes));
        } else if has_expired {
            self.request_stop(ExitReason::Exceeded(Limit::Wall));
        }

        // A large tree is slow to sample, and its requests on the listener wait meanwhile.
        let cost = now.elapsed();
        if sample.has_forked {
            self.wall_clock.exclude(cost.min(MAX_SAMPLE_DELAY) / 2);
        }
        self.next_sample_at = now + cost + self.sample_interval(cost);
        Ok(())
    }

    /// Samples come sooner near the CPU limit, and later if the last one took long (`cost`).
    fn sample_interval(&self, cost: Duration) -> Duration {
        let usual = if self.is_build_tool {
            MAX_SAMPLE_INTERVAL
        } else if self.last_sample.has_unrecorded_children {
            MIN_SAMPLE_INTERVAL
        } else {
            SAMPLE_INTERVAL
        };
        let longest = usual.max(cost * 2).min(MAX_SAMPLE_INTERVAL);
        let cpu_left = self.limits.time.saturating_sub(self.last_sample.cpu);
        let until_limit = cpu_left / self.last_sample.tasks.max(1) as u32;
        until_limit.clamp(MIN_SAMPLE_INTERVAL, longest)
    }

    fn request_stop(&mut self, reason: ExitReason) {
        let is_running = self.stop_reason.is_none() && self.report.is_none();
        if is_running && let Some(launcher) = &self.launcher {
            self.stop_reason = Some(reason);
            // If this fails the launcher is gone, which the next poll finds out.
            let _ = protocol::send(&launcher.socket, &Request::Stop, &[]);
        }
    }
}

impl Read for Running<'_> {
    /// Reads the program's standard output, which ends when the run does.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.has_waited {
                self.wait()?;
            } else if self.report.is_none() && Instant::now() >= self.next_sample_at {
                self.poll_events(Some(Duration::ZERO))?;
            }
            let count = self.pipes.read_stdout(buffer)?;
            if self.exceeds_output_limit() {
                self.request_stop(ExitReason::Exceeded(Limit::Output));
            }
            if count > 0 || buffer.is_empty() || self.report.is_some() {
                return Ok(count);
            }
            self.wait()?;
        }
    }
}

impl Drop for Running<'_> {
    /// An abandoned run takes its launcher with it, which kills all of its processes.
    fn drop(&mut self) {
        if self.report.is_none() {
            *self.launcher = None;
        }
    }
}

/// An error for a run that failed through no fault of the program.
fn fail<T>(reason: &str) -> io::Result<T> {
    Err(io::Error::other(reason))
}
