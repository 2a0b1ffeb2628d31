//! The comparisons that search the output: for the expected lines, or for a regular expression.

use std::io;

use super::mismatch::Mismatch;
use super::number::NumberRule;
use super::stream::Location;
use super::token::fold;
use super::words::items;
use crate::model::Comparison;
use crate::text::{one_line, output_pattern, shorten};

/// No UTF-8 text has these bytes, which mark where a word or a number starts and ends.
const WORD_START: u8 = 0xfe;
const WORD_END: u8 = 0xff;
const MAX_QUOTED_CHARS: usize = 60;

pub fn find_lines(
    comparison: &Comparison,
    _: Option<NumberRule>,
    expected: &str,
    actual: &str,
) -> io::Result<Option<Mismatch>> {
    let output = with_marked_words(actual, comparison.ignore_case);
    let (mut position, mut offset, mut previous) = (0, 0, "");
    for line in expected.split_inclusive('\n') {
        let wanted = with_marked_words(line.trim(), comparison.ignore_case);
        if let Some(start) = memchr::memmem::find(&output[position..], &wanted) {
            (position, offset) = (position + start + wanted.len(), offset + line.len());
            previous = if wanted.is_empty() { previous } else { line };
            continue;
        }
        let mut message = format!("the output does not contain {}", quoted(line));
        if memchr::memmem::find(&output, &wanted).is_some() {
            message += &format!(" after {}", quoted(previous));
        }
        let lines_passed = memchr::memchr_iter(b'\n', &output[..position]).count();
        let passed = actual
            .split_inclusive('\n')
            .take(lines_passed)
            .map(str::len);
        let locations = [
            Location::within(expected, offset),
            Location::within(actual, passed.sum()),
        ];
        return Ok(Some(not_found(message, locations)));
    }
    Ok(None)
}

/// With the marks, one plain search finds a text only where it is no part of a longer word or number,
/// and so takes linear time. A run of spaces becomes one.
fn with_marked_words(text: &str, ignore_case: bool) -> Vec<u8> {
    let mut marked = Vec::with_capacity(text.len());
    let append = |marked: &mut Vec<u8>, part: &str| {
        for c in part.chars() {
            match c {
                ' ' | '\t' if marked.ends_with(b" ") => {}
                '\t' => marked.push(b' '),
                _ => {
                    let c = if ignore_case { fold(c) } else { c };
                    marked.extend(c.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
        }
    };
    let mut end = 0;
    for item in items(text).filter(|item| !item.is_ideograph()) {
        append(&mut marked, &text[end..item.start]);
        // A word and a number that touch, as in `x1`, are one.
        if marked.pop_if(|last| *last == WORD_END).is_none() {
            marked.push(WORD_START);
        }
        append(&mut marked, item.text);
        marked.push(WORD_END);
        end = item.end();
    }
    append(&mut marked, &text[end..]);
    marked
}

pub fn find_pattern(
    comparison: &Comparison,
    _: Option<NumberRule>,
    expected: &str,
    actual: &str,
) -> io::Result<Option<Mismatch>> {
    let pattern = output_pattern(expected, comparison.ignore_case)
        .map_err(|cause| io::Error::other(format!("the expected output is no pattern: {cause}")))?;
    // As in most tools, `$` also matches before the last line break.
    if pattern.is_match(actual) || pattern.is_match(actual.trim_end()) {
        return Ok(None);
    }
    let message = format!(
        "the output has no match for the pattern {}",
        quoted(expected)
    );
    let locations = [expected, actual].map(|text| Location::within(text, 0));
    Ok(Some(not_found(message, locations)))
}

fn not_found(message: String, [expected, actual]: [Location; 2]) -> Mismatch {
    Mismatch {
        message,
        difference: None,
        expected,
        actual,
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(&shorten(text.trim(), MAX_QUOTED_CHARS)))
}
