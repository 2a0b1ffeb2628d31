//! A window that slides over a reader, and knows its line and what came just before.

use std::io::{self, ErrorKind, Read};

use super::bytes::{count_lines, span, whole_letters};

/// Most outputs are tiny, so the buffer grows only when a read fills it.
const FIRST_SIZE: usize = 1024;
const MAX_SIZE: usize = 128 * 1024;
const KEPT_BEFORE: usize = 400;
const KEPT_AFTER: usize = 600;

pub struct Stream<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    ended: bool,
    dropped_bytes: u64,
    dropped_lines: u64,
}

/// A place in a stream, with the bytes around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// From 1.
    pub line: u64,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// `before` goes back to the start of the stream.
    pub reaches_start: bool,
    /// `after` goes on to its end.
    pub reaches_end: bool,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: vec![0; FIRST_SIZE],
            at: 0,
            end: 0,
            ended: false,
            dropped_bytes: 0,
            dropped_lines: 0,
        }
    }

    /// What has been read and not yet passed.
    #[inline]
    pub fn window(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    /// The window, which is shorter than `least` only at the end of the stream.
    #[inline]
    pub fn fill(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.end - self.at < least && !self.ended {
            self.read_more()?;
        }
        Ok(self.window())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.fill(1)?.first().copied())
    }

    /// Passes all bytes that are `wanted`, and says whether there were any.
    #[inline]
    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<bool> {
        let mut skipped = false;
        loop {
            let count = span(self.fill(1)?, &wanted);
            self.at += count;
            skipped |= count > 0;
            if self.at < self.end || self.ended {
                return Ok(skipped);
            }
        }
    }

    pub fn spot(&mut self) -> io::Result<Spot> {
        let window = self.fill(KEPT_AFTER + 1)?;
        let reaches_end = window.len() <= KEPT_AFTER;
        let after = if reaches_end {
            window
        } else {
            whole_letters(&window[..KEPT_AFTER])
        }
        .to_vec();
        Ok(Spot {
            line: 1 + self.dropped_lines + count_lines(&self.buffer[..self.at]),
            before: self.buffer[self.at.saturating_sub(KEPT_BEFORE)..self.at].to_vec(),
            after,
            reaches_start: self.dropped_bytes + self.at as u64 <= KEPT_BEFORE as u64,
            reaches_end,
        })
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() && self.end < MAX_SIZE {
            self.buffer.resize((self.end * 4).min(MAX_SIZE), 0);
        }
        if let dropped @ 1.. = self.at.saturating_sub(KEPT_BEFORE) {
            self.dropped_bytes += dropped as u64;
            self.dropped_lines += count_lines(&self.buffer[..dropped]);
            self.buffer.copy_within(dropped..self.end, 0);
            self.at -= dropped;
            self.end -= dropped;
        }
        match self.source.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl Spot {
    /// The part of `before` that is on the spot's own line.
    pub fn line_so_far(&self) -> &[u8] {
        self.before
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
    }
}
