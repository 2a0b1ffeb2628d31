//! Streams test data with its BOM, UTF-16 and CRLF mended. Other bytes pass unchanged.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};
use memchr::{memchr, memchr_iter};

use super::decode::unmarked_utf16;

/// Enough to tell the encoding, and all of most tests.
const FIRST_READ: u64 = 1024;
const LATER_READS: u64 = 1 << 16;

pub struct NormalizedReader<R> {
    source: R,
    decoder: Option<Decoder>,
    started: bool,
    ended: bool,
    /// A `\r` at the end of a chunk, which may be half of a CRLF.
    held_return: bool,
    adds_last_newline: bool,
    last_byte: u8,
    ready: Vec<u8>,
    taken: usize,
}

/// As [`NormalizedReader::new`], and adds a missing last newline.
pub fn normalized_input<R: Read>(source: R) -> NormalizedReader<R> {
    NormalizedReader {
        adds_last_newline: true,
        ..NormalizedReader::new(source)
    }
}

impl<R: Read> NormalizedReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            decoder: None,
            started: false,
            ended: false,
            held_return: false,
            adds_last_newline: false,
            last_byte: b'\n',
            ready: Vec::new(),
            taken: 0,
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let wanted = if self.started {
            LATER_READS
        } else {
            FIRST_READ
        };
        self.taken = 0;
        self.ready.clear();
        self.ready.reserve(wanted as usize);
        self.ended = (self
            .source
            .by_ref()
            .take(wanted)
            .read_to_end(&mut self.ready)? as u64)
            < wanted;
        if !std::mem::replace(&mut self.started, true) {
            self.choose_encoding();
        }
        if let Some(decoder) = &mut self.decoder {
            let mut text = String::with_capacity(self.ready.len() * 2 + 16);
            let _ = decoder.decode_to_string(&self.ready, &mut text, self.ended);
            self.ready = text.into_bytes();
        }
        self.finish_chunk();
        Ok(())
    }

    fn choose_encoding(&mut self) {
        match Encoding::for_bom(&self.ready) {
            Some((encoding, length)) if encoding == UTF_8 => drop(self.ready.drain(..length)),
            Some((encoding, _)) => self.decoder = Some(encoding.new_decoder_with_bom_removal()),
            None => {
                self.decoder =
                    unmarked_utf16(&self.ready).map(Encoding::new_decoder_without_bom_handling)
            }
        }
    }

    fn finish_chunk(&mut self) {
        if std::mem::take(&mut self.held_return) {
            self.ready.insert(0, b'\r');
        }
        if !self.ended && self.ready.last() == Some(&b'\r') {
            self.held_return = self.ready.pop().is_some();
        }
        self.last_byte = self.ready.last().copied().unwrap_or(self.last_byte);
        if self.ended && self.adds_last_newline && self.last_byte != b'\n' {
            self.ready.push(b'\n');
        }
        if memchr(b'\r', &self.ready).is_some() {
            self.ready = without_crlf(&self.ready);
        }
    }

    /// Plain data, nearly all there is, goes straight into the caller's buffer.
    fn read_through(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.ended = count == 0;
        if !self.ended && memchr(b'\r', &buffer[..count]).is_none() {
            self.last_byte = buffer[count - 1];
            return Ok(count);
        }
        self.taken = 0;
        self.ready.clear();
        self.ready.extend_from_slice(&buffer[..count]);
        self.finish_chunk();
        Ok(0)
    }
}

impl<R: Read> Read for NormalizedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.ready.len() && !self.ended && !buffer.is_empty() {
            if !self.started || self.decoder.is_some() || self.held_return {
                self.refill()?;
            } else if let count @ 1.. = self.read_through(buffer)? {
                return Ok(count);
            }
        }
        let count = (&self.ready[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

fn without_crlf(bytes: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(bytes.len());
    let mut start = 0;
    for at in memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) == Some(&b'\n')) {
        kept.extend_from_slice(&bytes[start..at]);
        start = at + 1;
    }
    kept.extend_from_slice(&bytes[start..]);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_steps(mut reader: impl Read, step: usize) -> Vec<u8> {
        let (mut all, mut buffer) = (Vec::new(), vec![0; step]);
        while let count @ 1.. = reader.read(&mut buffer).unwrap() {
            all.extend_from_slice(&buffer[..count]);
        }
        all
    }

    #[test]
    fn windows_files_read_as_clean_ones_across_every_buffer_edge() {
        let clean = "é 12\n3\n".repeat(12_000);
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for step in [1, 7, 4096] {
            assert!(in_steps(NormalizedReader::new(windows.as_bytes()), step) == clean.as_bytes());
            assert!(in_steps(NormalizedReader::new(&wide[..]), step) == clean.as_bytes());
            assert!(
                in_steps(normalized_input(clean.trim_end().as_bytes()), step) == clean.as_bytes()
            );
        }
    }

    #[test]
    fn other_bytes_and_empty_inputs_are_left_alone() {
        assert_eq!(
            in_steps(NormalizedReader::new(&b"\xfe\0a\rb"[..]), 9),
            b"\xfe\0a\rb"
        );
        assert_eq!(in_steps(normalized_input(&b""[..]), 9), b"");
    }
}
