//! Streams test data without its byte order mark, with UTF-16 turned into UTF-8 and CRLF into LF.
//!
//! All other bytes pass unchanged, even if they are not valid UTF-8.

use std::collections::VecDeque;
use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};
use memchr::{memchr, memchr_iter};

use super::encoding::detect_encoding;

/// Size in bytes of the first chunk. It is enough to detect the encoding, and holds most tests.
const FIRST_CHUNK: usize = 1024;
/// Size in bytes of each later chunk.
const LATER_CHUNK: usize = 64 * 1024;

pub struct NormalizedReader<R> {
    source: R,
    /// Present only if the source is UTF-16.
    decoder: Option<Decoder>,
    started: bool,
    ended: bool,
    /// The last chunk ended in a `\r`, which is held back because it may be half of a CRLF.
    pending_cr: bool,
    add_final_newline: bool,
    last_byte: u8,
    /// Normalized bytes that the caller has not read yet.
    output: VecDeque<u8>,
}

/// Like [`NormalizedReader::new`], but also adds a final newline if the source lacks one.
pub fn normalized_input<R: Read>(source: R) -> NormalizedReader<R> {
    let mut reader = NormalizedReader::new(source);
    reader.add_final_newline = true;
    reader
}

impl<R: Read> NormalizedReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            decoder: None,
            started: false,
            ended: false,
            pending_cr: false,
            add_final_newline: false,
            last_byte: b'\n',
            output: VecDeque::new(),
        }
    }

    /// Reads the next `size` bytes of the source, decodes them, and queues the result.
    fn read_chunk(&mut self, size: usize) -> io::Result<()> {
        let mut chunk = Vec::with_capacity(size);
        let mut limited = self.source.by_ref().take(size as u64);
        self.ended = limited.read_to_end(&mut chunk)? < size;
        if !self.started
            && let Some((encoding, bom_length)) = detect_encoding(&chunk)
        {
            chunk.drain(..bom_length);
            self.decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        }
        self.started = true;
        if let Some(decoder) = &mut self.decoder {
            // This capacity holds the whole result, so the decoder consumes the whole chunk.
            let mut text = String::with_capacity(chunk.len() * 2 + 16);
            let _ = decoder.decode_to_string(&chunk, &mut text, self.ended);
            chunk = text.into_bytes();
        }
        self.queue(chunk);
        Ok(())
    }

    /// Normalizes the line endings of a decoded chunk and makes it the next output.
    fn queue(&mut self, mut chunk: Vec<u8>) {
        if self.pending_cr {
            chunk.insert(0, b'\r');
        }
        self.pending_cr = !self.ended && chunk.pop_if(|byte| *byte == b'\r').is_some();
        self.last_byte = chunk.last().copied().unwrap_or(self.last_byte);
        if self.ended && self.add_final_newline && self.last_byte != b'\n' {
            chunk.push(b'\n');
        }
        if memchr(b'\r', &chunk).is_some() {
            chunk = crlf_to_lf(&chunk);
        }
        self.output = chunk.into();
    }
}

impl<R: Read> Read for NormalizedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.is_empty() && !self.ended && !buffer.is_empty() {
            if !self.started {
                self.read_chunk(FIRST_CHUNK)?;
            } else if self.decoder.is_some() || self.pending_cr {
                self.read_chunk(LATER_CHUNK)?;
            } else {
                // Nearly all data needs no change, so it is read straight into the caller's buffer.
                let count = self.source.read(buffer)?;
                self.ended = count == 0;
                if !self.ended && memchr(b'\r', &buffer[..count]).is_none() {
                    self.last_byte = buffer[count - 1];
                    return Ok(count);
                }
                self.queue(buffer[..count].to_vec());
            }
        }
        self.output.read(buffer)
    }
}

fn crlf_to_lf(bytes: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len());
    let mut start = 0;
    for index in memchr_iter(b'\r', bytes) {
        if bytes.get(index + 1) == Some(&b'\n') {
            result.extend_from_slice(&bytes[start..index]);
            start = index + 1;
        }
    }
    result.extend_from_slice(&bytes[start..]);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(mut reader: impl Read, buffer_size: usize) -> Vec<u8> {
        let mut result = Vec::new();
        let mut buffer = vec![0; buffer_size];
        while let count @ 1.. = reader.read(&mut buffer).unwrap() {
            result.extend_from_slice(&buffer[..count]);
        }
        result
    }

    #[test]
    fn windows_files_read_as_clean_ones_with_any_buffer_size() {
        let text = "é 12\n3\n".repeat(12_000);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let clean = text.as_bytes();
        for size in [1, 7, 4096] {
            assert!(read_all(NormalizedReader::new(windows.as_bytes()), size) == clean);
            assert!(read_all(NormalizedReader::new(&utf16[..]), size) == clean);
            assert!(read_all(normalized_input(clean.trim_ascii_end()), size) == clean);
        }
    }

    #[test]
    fn other_bytes_and_empty_inputs_are_unchanged() {
        let binary = &b"\xfe\0a\rb"[..];
        assert_eq!(read_all(NormalizedReader::new(binary), 9), binary);
        assert_eq!(read_all(normalized_input(&b""[..]), 9), b"");
    }
}
