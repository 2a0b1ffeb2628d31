//! Lets several runners prepare runs at the same time, while their programs run one after another.
//!
//! Each run has a pipe, whose writing end its launcher closes once the run is over.
//! The next run's process is already confined by then, and waits for that before `exec`. So no
//! step of the grader lies between two runs, and a launcher that dies holds nobody up.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{read, retry_on_intr};

/// How long a runner polls its own run's descriptors before it blocks on the previous run's pipe.
/// Blocking there would wake it together with its program, which would delay the program. The time
/// is enough for two short runs.
const POLL_TIMEOUT: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 10_000_000,
};

pub struct RunQueue {
    /// The pipe of the run that was queued last.
    last: Mutex<PipeReader>,
}

/// One run's place in a queue. The next run can start when every copy of it has been dropped.
pub struct Place {
    previous: PipeReader,
    own: PipeWriter,
}

impl RunQueue {
    pub fn new() -> io::Result<Self> {
        let last = Mutex::new(io::pipe()?.0);
        Ok(Self { last })
    }

    pub(super) fn join(&self) -> io::Result<Place> {
        let (reader, own) = io::pipe()?;
        let previous = std::mem::replace(&mut *self.last.lock(), reader);
        Ok(Place { previous, own })
    }
}

impl Place {
    /// What is sent to the launcher, after all other descriptors.
    pub fn descriptors(&self) -> [BorrowedFd<'_>; 2] {
        [self.previous.as_fd(), self.own.as_fd()]
    }

    /// Takes [`Self::descriptors`] off the end of those that the launcher has received.
    pub fn take_from(descriptors: &mut Vec<OwnedFd>) -> Option<Self> {
        let own = descriptors.pop()?.into();
        let previous = descriptors.pop()?.into();
        Some(Self { previous, own })
    }

    /// The program's wait for the end of the previous run. It neither allocates nor locks.
    pub fn wait_for_turn(&self) -> io::Result<()> {
        wait_for_end_of(&self.previous)
    }

    /// The runner's wait for the end of the previous run, once the launcher has its copy. It may
    /// last up to [`POLL_TIMEOUT`] longer, unless one of its run's `descriptors` becomes readable.
    pub fn wait_for_start<'a>(
        self,
        descriptors: impl Iterator<Item = BorrowedFd<'a>>,
    ) -> io::Result<()> {
        drop(self.own);
        let watch = |descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN);
        let mut watched = Vec::from_iter(descriptors.map(watch));
        retry_on_intr(|| poll(&mut watched, Some(&POLL_TIMEOUT)))?;
        wait_for_end_of(&self.previous)
    }
}

fn wait_for_end_of(pipe: &PipeReader) -> io::Result<()> {
    retry_on_intr(|| read(pipe, &mut [0]))?;
    Ok(())
}
