//! Reads a program's output and standard error.
//!
//! Waking a reader costs the writer CPU time, which is then held against it. So the pipes are not watched
//! while small writes keep coming: they are emptied once a millisecond.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{OFlags, fcntl_setfl};

use super::{Job, Output, linux};

/// How much of the start, and of the end, of standard error is kept.
const KEPT_ERRORS: usize = 8 << 10;
const FIRST_CAPACITY: usize = 64 << 10;

pub struct Pipes {
    pub output: Option<Pipe>,
    pub errors: Pipe,
    head: Vec<u8>,
    tail: Vec<u8>,
}

pub struct Pipe {
    reader: PipeReader,
    /// Kept open so that the program's exit wakes nobody here; the launcher reports it.
    writer: PipeWriter,
    capacity: usize,
    pub total: u64,
    since_wait: usize,
}

impl Pipes {
    pub fn new(job: &Job<'_>) -> io::Result<Self> {
        let output = matches!(job.output, Output::Stream)
            .then(Pipe::new)
            .transpose()?;
        Ok(Self {
            output,
            errors: Pipe::new()?,
            head: Vec::new(),
            tail: Vec::new(),
        })
    }

    /// The program's standard output and standard error.
    pub fn program_ends<'a>(&'a self, output: &Output<'a>) -> [BorrowedFd<'a>; 2] {
        let errors = self.errors.writer.as_fd();
        match output {
            Output::Descriptor(descriptor) => [*descriptor, errors],
            _ => [
                self.output
                    .as_ref()
                    .map_or(errors, |pipe| pipe.writer.as_fd()),
                errors,
            ],
        }
    }

    pub fn readers(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.output
            .iter()
            .chain([&self.errors])
            .map(|pipe| pipe.reader.as_fd())
    }

    /// Whether to leave the pipes unwatched for a moment: something came, but not enough to block the writer.
    pub fn are_trickling(&mut self) -> bool {
        let (mut some, mut much) = (false, false);
        for pipe in self.output.iter_mut().chain([&mut self.errors]) {
            let count = std::mem::take(&mut pipe.since_wait);
            some |= count > 0;
            if count >= pipe.capacity / 2 {
                much = true;
                if pipe.capacity == FIRST_CAPACITY {
                    pipe.capacity = linux::widen_pipe(&pipe.reader).unwrap_or(FIRST_CAPACITY + 1);
                }
            }
        }
        some && !much
    }

    /// Takes at most one pipeful, so that a flood cannot keep the caller from its other duties.
    pub fn drain_errors(&mut self) -> io::Result<()> {
        let mut chunk = [0; KEPT_ERRORS];
        for _ in 0..=self.errors.capacity / KEPT_ERRORS {
            let count = self.errors.read_ready(&mut chunk)?;
            let (first, rest) = chunk[..count].split_at(count.min(KEPT_ERRORS - self.head.len()));
            self.head.extend_from_slice(first);
            self.tail.extend_from_slice(rest);
            self.tail
                .drain(..self.tail.len().saturating_sub(KEPT_ERRORS));
            if count < chunk.len() {
                break;
            }
        }
        Ok(())
    }

    pub fn take_errors(&mut self) -> Vec<u8> {
        let mut kept = std::mem::take(&mut self.head);
        if self.errors.total > (kept.len() + self.tail.len()) as u64 {
            kept.extend_from_slice("\n…\n".as_bytes());
        }
        kept.append(&mut self.tail);
        kept
    }
}

impl Pipe {
    fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Self {
            reader,
            writer,
            capacity: FIRST_CAPACITY,
            total: 0,
            since_wait: 0,
        })
    }

    /// 0 if nothing is there now.
    pub fn read_ready(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            other => other?,
        };
        self.total += count as u64;
        self.since_wait += count;
        Ok(count)
    }
}
