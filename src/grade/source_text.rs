//! Stores a submission's source code in its result, to be shown in reports.

use crate::language::Languages;
use crate::model::Source;
use crate::results::{Review, ReviewReason, SourceText, SubmissionResult, Verdict};
use crate::submission::{has_legacy_encoding, without_notebooks};
use crate::text::{LegacyEncoding, decode_as};

/// The most bytes of source code that are stored for each submission.
const MAX_BYTES: usize = 48 << 10;

/// Also marks a failure for review if the source's encoding had to be guessed.
pub fn record_source(result: &mut SubmissionResult, source: &Source, languages: &Languages) {
    let program = without_notebooks(source, languages);
    result.sources = source_texts(program.as_ref().unwrap_or(source), languages.encoding());
    if result.verdict != Verdict::Ac
        && languages.encoding().is_none()
        && has_legacy_encoding(source, languages)
    {
        let message = format!(
            "{} is not Unicode, and was read as Windows-1252; to settle it, name the class's \
             encoding in [classroom], as in encoding = \"shift_jis\" or \"windows-1252\"",
            source.label
        );
        result
            .review
            .push(Review::new(ReviewReason::Encoding, message));
    }
}

/// Leaves out binary files, and cuts the last file that fits at the end of a line.
fn source_texts(source: &Source, encoding: Option<LegacyEncoding>) -> Vec<SourceText> {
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
            decode_as(&bytes[..end], encoding) + "\n…\n"
        } else {
            decode_as(&bytes, encoding)
        };
        if !text.contains('\0') {
            room = room.saturating_sub(bytes.len());
            let name = file.name.to_string_lossy().into();
            texts.push(SourceText { name, text });
        }
    }
    texts
}
