//! Cuts the short excerpts of input and output that show why a test failed.

use std::io::{self, Read};

use super::compare::{
    Location, Mismatch, count_lines, is_space, trim_partial_char_end, trim_partial_char_start,
};
use super::hint::{OpenExpected, hint};
use crate::model::Comparison;
use crate::results::{Evidence, Excerpt};
use crate::text::escape_invalid;

/// Maximum bytes in an excerpt, counted after the bytes that are not UTF-8 have been escaped.
const MAX_BYTES: usize = 1024;
/// Maximum lines shown before the line that differs.
const LINES_BEFORE: usize = 2;
/// Maximum lines shown from the line that differs on, including that line.
const LINES_FROM_DIFFERENCE: usize = 4;
/// Maximum lines in an excerpt of the start of an input or output.
const LINES_FROM_START: usize = 20;
/// Bytes shown before a difference whose line is too long to show from its start.
const LONG_LINE_CONTEXT: usize = 40;
/// Maximum bytes of tokens that [`output_digest`] hashes. This is well under the length of the
/// output that is kept, so that two outputs which were cut at different tokens still agree.
const MAX_DIGESTED_BYTES: usize = 16 * 1024;

/// Collects the excerpts around `mismatch`. `output_head` is the start of the program's output. A
/// hint is added only if that is the whole output.
pub fn evidence(
    comparison: &Comparison,
    mismatch: &Mismatch,
    expected: OpenExpected,
    output_head: &[u8],
    is_whole_output: bool,
) -> io::Result<Evidence> {
    let mut evidence = Evidence {
        expected: excerpt_around(&mismatch.expected),
        actual: excerpt_around(&mismatch.actual),
        ..Evidence::default()
    };
    if is_whole_output {
        evidence.hint = hint(comparison, expected, output_head)?.map(Into::into);
    }
    Ok(evidence)
}

/// Returns an excerpt of the start of an input or output.
pub fn excerpt(reader: impl Read) -> io::Result<Excerpt> {
    let mut bytes = Vec::with_capacity(MAX_BYTES + 1);
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let shown = first_lines(&bytes, LINES_FROM_START);
    Ok(truncated_excerpt(shown, bytes.len()))
}

/// Returns a short hash that is equal for outputs that begin with the same tokens.
pub fn output_digest(output_head: &[u8]) -> Box<str> {
    let pieces = output_head.split(|&byte| is_space(byte));
    let tokens = pieces.filter(|piece| !piece.is_empty());
    let joined = tokens.flat_map(|token| token.iter().chain(b" ").copied());
    let digested: Vec<u8> = joined.take(MAX_DIGESTED_BYTES).collect();
    blake3::hash(&digested).to_hex()[..12].into()
}

fn excerpt_around(location: &Location) -> Excerpt {
    let before = context_before(location);
    let shown = [&before, first_lines(&location.after, LINES_FROM_DIFFERENCE)].concat();
    let mut excerpt = truncated_excerpt(&shown, before.len() + location.after.len());
    excerpt.lines_before = location.line - 1 - count_lines(&before);
    excerpt.cut |= !location.reaches_end;
    excerpt
}

/// Returns the text before `location`, from the earliest start of a line that leaves half of the
/// excerpt free. If there is none, returns the last few bytes after an ellipsis.
fn context_before(location: &Location) -> Vec<u8> {
    let before = &location.before;
    let line_starts = memchr::memrchr_iter(b'\n', before)
        .map(|newline| newline + 1)
        .chain(location.reaches_start.then_some(0))
        .take(LINES_BEFORE + 1);
    let leaves_room = |&start: &usize| escape_invalid(&before[start..]).len() <= MAX_BYTES / 2;
    if let Some(start) = line_starts.filter(leaves_room).last() {
        return before[start..].into();
    }
    let tail = &before[before.len().saturating_sub(LONG_LINE_CONTEXT)..];
    ["…".as_bytes(), trim_partial_char_start(tail)].concat()
}

fn first_lines(bytes: &[u8], count: usize) -> &[u8] {
    let last_newline = memchr::memchr_iter(b'\n', bytes).nth(count - 1);
    last_newline.map_or(bytes, |index| &bytes[..=index])
}

/// Makes an excerpt of as much of `bytes` as fits. It is marked as cut if that is less than the
/// number of bytes that were `available`.
fn truncated_excerpt(mut bytes: &[u8], available: usize) -> Excerpt {
    let mut text = escape_invalid(bytes);
    while text.len() > MAX_BYTES {
        // Dropping a byte shortens the text by at most four, the length of an escape.
        let excess = (text.len() - MAX_BYTES).div_ceil(4);
        bytes = trim_partial_char_end(&bytes[..bytes.len() - excess]);
        text = escape_invalid(bytes);
    }
    Excerpt {
        text,
        lines_before: 0,
        cut: bytes.len() < available,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::compare;

    fn excerpts(expected: &[u8], actual: &[u8]) -> (Excerpt, Excerpt) {
        let comparison = Comparison::default();
        let mismatch = compare(&comparison, expected, actual).unwrap().unwrap();
        let found = evidence(
            &comparison,
            &mismatch,
            &|| Ok(Box::new(expected)),
            b"",
            false,
        )
        .unwrap();
        (found.expected, found.actual)
    }

    #[test]
    fn a_late_difference_is_shown_with_the_lines_around_it() {
        let right: String = (1..=50_000).map(|line| format!("{line}\n")).collect();
        let (expected, actual) =
            excerpts(right.as_bytes(), right.replace("40000", "oops").as_bytes());
        let text = "39998\n39999\n40000\n40001\n40002\n40003\n";
        assert_eq!(
            expected,
            Excerpt {
                text: text.into(),
                lines_before: 39_997,
                cut: true
            }
        );
        assert_eq!(
            actual,
            Excerpt {
                text: text.replace("40000", "oops"),
                ..expected
            }
        );
    }

    #[test]
    fn short_outputs_are_shown_whole() {
        let whole = |text: &str| Excerpt {
            text: text.into(),
            lines_before: 0,
            cut: false,
        };
        assert_eq!(excerpts(b"1\n2\n", b"1\n"), (whole("1\n2\n"), whole("1\n")));
        assert_eq!(excerpt(&b"1 2\n"[..]).unwrap(), whole("1 2\n"));
    }

    #[test]
    fn one_huge_line_is_cut_on_both_sides_of_the_difference() {
        for filler in ["é".as_bytes(), b"\xff"] {
            let side = filler.repeat(100_000);
            let (_, actual) = excerpts(
                &[&side[..], b"A", &side].concat(),
                &[&side[..], b"B", &side].concat(),
            );
            assert!(actual.text.starts_with('…') && actual.text.contains('B') && actual.cut);
            let input = excerpt(&side[..]).unwrap();
            assert!(input.cut && input.text.len() <= MAX_BYTES && actual.text.len() <= MAX_BYTES);
            assert!(!input.text.contains(r"\xc3") && !actual.text.contains(r"\xc3"));
        }
    }

    #[test]
    fn digests_depend_on_tokens_and_not_on_white_space() {
        assert_eq!(output_digest(b"1 2\n"), output_digest(b"\n1\r\n2"));
        assert_ne!(output_digest(b"1 2\n"), output_digest(b"12\n"));
    }
}
