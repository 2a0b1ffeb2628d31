//! Reads a program's standard output and standard error from pipes, without blocking.
//!
//! Waking a reader costs the writer CPU time, which counts against its limit. So while small writes
//! keep coming the pipes are not polled, but emptied once a millisecond.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{OFlags, fcntl_setfl};

use super::backend::Backend;
use super::job::Output;
use super::platform::Native;
use super::terminal::open_for_output;

/// Bytes that are kept of the start of standard error, and again of its end.
const KEPT_STDERR_BYTES: usize = 8 << 10;
/// Bytes that a new pipe holds.
const DEFAULT_CAPACITY: usize = 64 << 10;
const TERMINAL_CAPACITY: usize = 4 << 10;

pub struct Pipes {
    /// This is `None` unless the caller reads the output.
    pub stdout: Option<Pipe>,
    pub stderr: Pipe,
    /// Bytes that are kept of the start of standard error.
    pub stderr_head_capacity: usize,
    stderr_head: Vec<u8>,
    stderr_tail: Vec<u8>,
}

pub struct Pipe {
    reader: PipeReader,
    /// This end stays open so that the program's exit wakes nobody here. The launcher reports it.
    writer: PipeWriter,
    capacity: usize,
    may_enlarge: bool,
    pub bytes_read: u64,
    bytes_since_wait: usize,
}

impl Pipes {
    pub fn new(output: &Output<'_>) -> io::Result<Self> {
        let stdout = match output {
            Output::Stream => Some(Pipe::new()?),
            Output::Terminal => Some(Pipe::terminal()?),
            _ => None,
        };
        Ok(Self {
            stdout,
            stderr: Pipe::new()?,
            stderr_head_capacity: KEPT_STDERR_BYTES,
            stderr_head: Vec::new(),
            stderr_tail: Vec::new(),
        })
    }

    /// The descriptors that become the program's standard output and standard error.
    pub fn program_ends<'a>(&'a self, output: &Output<'a>) -> [BorrowedFd<'a>; 2] {
        let stdout = match output {
            Output::Descriptor(descriptor) => *descriptor,
            _ => self.stdout.as_ref().unwrap_or(&self.stderr).writer.as_fd(),
        };
        [stdout, self.stderr.writer.as_fd()]
    }

    pub fn readers(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let pipes = self.stdout.iter().chain([&self.stderr]);
        pipes.map(|pipe| pipe.reader.as_fd())
    }

    /// Whether to leave the pipes unwatched for a moment: something was written since the last
    /// call, but too little to block the writer. A pipe that got half full is enlarged.
    pub fn should_batch_reads(&mut self) -> bool {
        let mut was_written = false;
        let mut may_block = false;
        for pipe in self.stdout.iter_mut().chain([&mut self.stderr]) {
            let count = std::mem::take(&mut pipe.bytes_since_wait);
            was_written |= count > 0;
            if count >= pipe.capacity / 2 {
                may_block = true;
                pipe.enlarge_once();
            }
        }
        was_written && !may_block
    }

    /// Returns 0 if there is nothing to read now.
    pub fn read_stdout(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.stdout {
            Some(pipe) => pipe.read_available(buffer),
            None => Ok(0),
        }
    }

    /// Reads at most about one full pipe, so that a flood cannot keep the caller from sampling.
    pub fn drain_stderr(&mut self) -> io::Result<()> {
        let mut chunk = [0; KEPT_STDERR_BYTES];
        for _ in 0..=self.stderr.capacity / chunk.len() {
            let count = self.stderr.read_available(&mut chunk)?;
            let head_count = count.min(self.stderr_head_capacity - self.stderr_head.len());
            self.stderr_head.extend(&chunk[..head_count]);
            self.stderr_tail.extend(&chunk[head_count..count]);
            let excess = self.stderr_tail.len().saturating_sub(KEPT_STDERR_BYTES);
            self.stderr_tail.drain(..excess);
            if count < chunk.len() {
                break;
            }
        }
        Ok(())
    }

    /// The start and the end of standard error, with an ellipsis for what was dropped in between.
    pub fn take_stderr(&mut self) -> Vec<u8> {
        let mut kept = std::mem::take(&mut self.stderr_head);
        if self.stderr.bytes_read > (kept.len() + self.stderr_tail.len()) as u64 {
            kept.extend("\n…\n".as_bytes());
        }
        kept.append(&mut self.stderr_tail);
        kept
    }
}

impl Pipe {
    fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Self::with_ends(reader, writer)
    }

    fn terminal() -> io::Result<Self> {
        let (master, slave) = open_for_output()?;
        Ok(Self {
            capacity: TERMINAL_CAPACITY,
            may_enlarge: false,
            ..Self::with_ends(master.into(), slave.into())?
        })
    }

    fn with_ends(reader: PipeReader, writer: PipeWriter) -> io::Result<Self> {
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Self {
            reader,
            writer,
            capacity: DEFAULT_CAPACITY,
            may_enlarge: true,
            bytes_read: 0,
            bytes_since_wait: 0,
        })
    }

    fn enlarge_once(&mut self) {
        if std::mem::take(&mut self.may_enlarge) {
            self.capacity = Native::enlarge_pipe(&self.reader).unwrap_or(self.capacity);
        }
    }

    fn read_available(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            other => other?,
        };
        self.bytes_read += count as u64;
        self.bytes_since_wait += count;
        Ok(count)
    }
}
