//! What a test expects of a run besides its output: an exit status, standard error and files.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::model::{Data, SourceFile, serialize_files};
use crate::text::decode;

/// No file that holds an exit status is larger.
const MAX_STATUS_BYTES: u64 = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Effects {
    /// The text of the exit status. It is parsed only when needed, so that `regen` can fill an
    /// empty file.
    pub status: Option<Data>,
    pub stderr: Option<Data>,
    /// The files that the run must leave in its working folder.
    #[serde(serialize_with = "serialize_files")]
    pub files: Vec<SourceFile>,
}

impl Effects {
    pub fn is_empty(&self) -> bool {
        self.contents().next().is_none()
    }

    /// The exit status that the test names, if it names one.
    pub fn exit_status(&self) -> Result<Option<u8>> {
        let Some(data) = &self.status else {
            return Ok(None);
        };
        let text = decode(&data.head(MAX_STATUS_BYTES)?);
        // A program that returns -1 exits with 255.
        let number = text.trim().parse::<i16>().ok();
        let status = number.filter(|number| (-128..=255).contains(number));
        status.map(|status| Some(status as u8)).with_context(|| {
            format!(
                "{} holds no exit status; write a number from 0 to 255, or run `grader regen`",
                data.path().unwrap_or("the .status file".as_ref()).display()
            )
        })
    }

    /// The status, standard error and each file, as far as they are expected.
    pub fn contents(&self) -> impl Iterator<Item = &Data> {
        let files = self.files.iter().map(|file| &file.data);
        self.status.iter().chain(&self.stderr).chain(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_read_as_editors_save_it() {
        let status = |text: &[u8]| {
            let status = Some(text.to_vec().into());
            let effects = Effects {
                status,
                ..Effects::default()
            };
            effects.exit_status().ok().flatten()
        };
        for text in [
            &b"2"[..],
            b" 2 \r\n\r\n",
            b"\xef\xbb\xbf2",
            b"\xff\xfe2\0\n\0",
        ] {
            assert_eq!(status(text), Some(2), "{text:?}");
        }
        assert_eq!(status(b"-1"), Some(255));
        for text in ["", "two", "256", "1 2"] {
            assert_eq!(status(text.as_bytes()), None, "{text}");
        }
    }
}
