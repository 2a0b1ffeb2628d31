//! Records a dialogue for `grader show`, by standing between the two sides.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Scope};

use crate::text::escape_invalid;

const LONGEST: usize = 16 << 10;

#[derive(Default)]
pub struct Transcript {
    /// The text, and who spoke last.
    lines: Mutex<(Vec<u8>, &'static str)>,
}

impl Transcript {
    /// Returns the descriptor to write to in place of `onward`. The relay ends when either side is closed.
    pub fn listen_in<'a>(
        &'a self,
        scope: &'a Scope<'a, '_>,
        prefix: &'static str,
        onward: OwnedFd,
    ) -> io::Result<OwnedFd> {
        let ((mut reader, writer), mut onward) = (io::pipe()?, File::from(onward));
        thread::Builder::new().spawn_scoped(scope, move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                self.note(prefix, &chunk[..count]);
                if onward.write_all(&chunk[..count]).is_err() {
                    break;
                }
            }
        })?;
        Ok(writer.into())
    }

    fn note(&self, prefix: &'static str, bytes: &[u8]) {
        let (text, speaker) = &mut *self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if text.len() >= LONGEST {
                return;
            }
            if std::mem::replace(speaker, prefix) != prefix
                && text.last().is_some_and(|&last| last != b'\n')
            {
                text.push(b'\n');
            }
            if text.last().is_none_or(|&last| last == b'\n') {
                text.extend_from_slice(prefix.as_bytes());
            }
            text.extend_from_slice(line);
        }
    }

    pub fn into_text(self) -> Option<String> {
        let (text, _) = self
            .lines
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        (!text.is_empty())
            .then(|| escape_invalid(&text) + if text.len() >= LONGEST { "…\n" } else { "" })
    }
}
