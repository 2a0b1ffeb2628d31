//! A buffered reader that also knows its line number and the bytes just before its position, so
//! that a difference can be shown in context.

use std::io::{self, ErrorKind, Read};

use super::bytes::{count_lines, count_while, trim_partial_char_end};

/// Initial size of the buffer in bytes. Most outputs are tiny, so it grows only when it is filled.
const INITIAL_BUFFER: usize = 1024;
/// Maximum size of the buffer in bytes.
const MAX_BUFFER: usize = 128 * 1024;
/// Maximum bytes of context that a [`Location`] holds before its position.
const CONTEXT_BEFORE: usize = 400;
/// Maximum bytes of context that a [`Location`] holds from its position on.
const CONTEXT_AFTER: usize = 600;

pub struct Stream<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// `buffer[position..filled]` has been read from the source but not consumed yet.
    position: usize,
    filled: usize,
    ended: bool,
    /// The bytes and the newlines that have been dropped from the front of the buffer.
    dropped_bytes: u64,
    dropped_lines: u64,
}

/// A position in a stream, with the bytes around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line number, counted from 1.
    pub line: u64,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// Whether `before` goes back to the start of the stream.
    pub reaches_start: bool,
    /// Whether `after` goes on to the end of the stream.
    pub reaches_end: bool,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: vec![0; INITIAL_BUFFER],
            position: 0,
            filled: 0,
            ended: false,
            dropped_bytes: 0,
            dropped_lines: 0,
        }
    }

    /// Returns the bytes that have been read from the source but not consumed yet.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.position..self.filled]
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.position += count;
    }

    /// Reads until `min_bytes` are buffered or the source ends, and returns all that is buffered.
    #[inline]
    pub fn fill(&mut self, min_bytes: usize) -> io::Result<&[u8]> {
        while self.filled - self.position < min_bytes && !self.ended {
            self.read_more()?;
        }
        Ok(self.buffered())
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.fill(1)?.first().copied())
    }

    /// Consumes the leading bytes that satisfy `predicate`, and returns whether there were any.
    #[inline]
    pub fn skip_while(&mut self, predicate: impl Fn(u8) -> bool) -> io::Result<bool> {
        let mut skipped = false;
        loop {
            let count = count_while(self.fill(1)?, &predicate);
            self.position += count;
            skipped |= count > 0;
            if self.position < self.filled || self.ended {
                return Ok(skipped);
            }
        }
    }

    pub fn location(&mut self) -> io::Result<Location> {
        let reaches_end = self.fill(CONTEXT_AFTER + 1)?.len() <= CONTEXT_AFTER;
        let mut after = self.buffered();
        if !reaches_end {
            after = trim_partial_char_end(&after[..CONTEXT_AFTER]);
        }
        let consumed = &self.buffer[..self.position];
        Ok(Location {
            line: 1 + self.dropped_lines + count_lines(consumed),
            before: consumed[consumed.len().saturating_sub(CONTEXT_BEFORE)..].to_vec(),
            after: after.to_vec(),
            reaches_start: self.dropped_bytes + consumed.len() as u64 <= CONTEXT_BEFORE as u64,
            reaches_end,
        })
    }

    /// Drops the consumed bytes that are no longer needed as context, and reads once.
    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() && self.filled < MAX_BUFFER {
            self.buffer.resize((self.filled * 4).min(MAX_BUFFER), 0);
        }
        if self.position > CONTEXT_BEFORE {
            let dropped = self.position - CONTEXT_BEFORE;
            self.dropped_bytes += dropped as u64;
            self.dropped_lines += count_lines(&self.buffer[..dropped]);
            self.buffer.copy_within(dropped..self.filled, 0);
            self.position -= dropped;
            self.filled -= dropped;
        }
        match self.source.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl Location {
    /// The position `offset` in a text that is wholly in memory.
    pub fn within(text: &str, offset: usize) -> Self {
        let start = offset.saturating_sub(CONTEXT_BEFORE);
        let end = text.floor_char_boundary(offset + CONTEXT_AFTER);
        let bytes = text.as_bytes();
        Self {
            line: 1 + count_lines(&bytes[..offset]),
            before: bytes[start..offset].into(),
            after: bytes[offset..end].into(),
            reaches_start: start == 0,
            reaches_end: end == text.len(),
        }
    }

    /// Returns the part of `before` that is on the same line as the position.
    pub fn line_before(&self) -> &[u8] {
        let newline = memchr::memrchr(b'\n', &self.before);
        &self.before[newline.map_or(0, |index| index + 1)..]
    }
}
