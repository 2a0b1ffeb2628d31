//! Records what a program and an interactor say to each other, by relaying both streams.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::thread::{self, Scope};

use parking_lot::Mutex;

use crate::text::escape_invalid;

/// Recording stops after this many bytes.
const MAX_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Transcript {
    /// The text so far, and the prefix of the side that wrote last.
    state: Mutex<(Vec<u8>, &'static str)>,
}

impl Transcript {
    /// Returns a descriptor to write to in place of `destination`. Each line that passes is
    /// recorded after `prefix`. The relay ends when either end is closed.
    pub fn relay<'a>(
        &'a self,
        scope: &'a Scope<'a, '_>,
        prefix: &'static str,
        destination: OwnedFd,
    ) -> io::Result<OwnedFd> {
        let (mut reader, writer) = io::pipe()?;
        let mut destination = File::from(destination);
        thread::Builder::new().spawn_scoped(scope, move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                self.record(prefix, &chunk[..count]);
                if destination.write_all(&chunk[..count]).is_err() {
                    break;
                }
            }
        })?;
        Ok(writer.into())
    }

    fn record(&self, prefix: &'static str, bytes: &[u8]) {
        let (text, last_prefix) = &mut *self.state.lock();
        let at_line_start = |text: &[u8]| text.last().is_none_or(|&last| last == b'\n');
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if text.len() >= MAX_BYTES {
                return;
            }
            if *last_prefix != prefix && !at_line_start(text) {
                text.push(b'\n');
            }
            if at_line_start(text) {
                text.extend_from_slice(prefix.as_bytes());
            }
            text.extend_from_slice(line);
            *last_prefix = prefix;
        }
    }

    /// `None` if nothing was recorded.
    pub fn into_text(self) -> Option<String> {
        let (text, _) = self.state.into_inner();
        let ellipsis = if text.len() >= MAX_BYTES { "…\n" } else { "" };
        (!text.is_empty()).then(|| escape_invalid(&text) + ellipsis)
    }
}
