//! Reads a submission's source code, to be stored in the results and shown in reports.

use crate::model::Source;
use crate::results::SourceText;
use crate::text::decode;

/// The most bytes of source code that are stored for each submission.
const MAX_BYTES: usize = 48 << 10;

/// Leaves out binary files, and cuts the last file that fits at the end of a line.
pub fn source_texts(source: &Source) -> Vec<SourceText> {
    let mut texts = Vec::new();
    let mut room = MAX_BYTES;
    for file in &source.files {
        if room == 0 {
            break;
        }
        let Ok(bytes) = file.data.head(room as u64 + 1) else {
            continue;
        };
        let text = if bytes.len() > room {
            let end = memchr::memrchr(b'\n', &bytes).unwrap_or(room);
            decode(&bytes[..end]) + "\n…\n"
        } else {
            decode(&bytes)
        };
        if !text.contains('\0') {
            room = room.saturating_sub(bytes.len());
            let name = file.name.to_string_lossy().into();
            texts.push(SourceText { name, text });
        }
    }
    texts
}
