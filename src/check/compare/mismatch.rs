//! Describes the first difference between two outputs, as in "line 1: expected 7, got 8".

use super::bytes::{
    count_lines, count_while, is_space, token_length, trim_partial_char_end,
    trim_partial_char_start,
};
use super::stream::Location;
use crate::model::CompareMode;
use crate::results::Difference;
use crate::text::{escape_invalid, one_line};

/// Maximum bytes of a token or line that are shown on each side of the difference.
const MAX_SHOWN: usize = 24;
pub(super) const END_OF_OUTPUT: &str = "the end of the output";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// A short, printable description on one line.
    pub message: String,
    /// Absent if the order of the output does not matter, since then no single place is wrong.
    pub difference: Option<Difference>,
    pub(in crate::check) expected: Location,
    pub(in crate::check) actual: Location,
}

impl Mismatch {
    /// Describes two tokens that first differ at these locations.
    pub(super) fn in_token(expected: Location, actual: Location) -> Self {
        let difference = Difference {
            line: actual.line,
            expected: token_at(&expected),
            actual: token_at(&actual),
        };
        Self::new(difference, expected, actual)
    }

    /// Describes locations where the white space differs, or where one output has ended.
    pub(super) fn in_gap(mode: CompareMode, expected: Location, actual: Location) -> Self {
        Self::new(gap_difference(mode, &expected, &actual), expected, actual)
    }

    pub(super) fn new(difference: Difference, expected: Location, actual: Location) -> Self {
        Self {
            message: difference.to_string(),
            difference: Some(difference),
            expected,
            actual,
        }
    }
}

fn gap_difference(mode: CompareMode, expected: &Location, actual: &Location) -> Difference {
    let on_line = |line, expected: &str, actual: &str| Difference {
        line,
        expected: expected.into(),
        actual: actual.into(),
    };
    let is_at_newline =
        |side: &Location| mode != CompareMode::Exact && side.after.starts_with(b"\n");
    let printed_nothing = actual.reaches_start && is_all_space(&actual.before);
    match (next_token(expected), next_token(actual)) {
        (Some((line, token)), None) if actual.reaches_end && printed_nothing => {
            on_line(line, &token, "no output")
        }
        (Some((line, token)), None) if actual.reaches_end => on_line(line, &token, END_OF_OUTPUT),
        (None, Some((line, token))) if expected.reaches_end => on_line(line, END_OF_OUTPUT, &token),
        (Some((_, token)), _) if is_at_newline(actual) => {
            on_line(actual.line, &token, describe_newline(actual))
        }
        (_, Some((_, token))) if is_at_newline(expected) => {
            on_line(actual.line, describe_newline(expected), &token)
        }
        _ => on_line(
            actual.line,
            &quote_line(expected, mode),
            &quote_line(actual, mode),
        ),
    }
}

fn is_all_space(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| is_space(byte))
}

/// Shows the token that `location` lies in.
fn token_at(location: &Location) -> String {
    let before = location.before.rsplit(|&byte| is_space(byte)).next();
    let after = &location.after[..token_length(&location.after)];
    show(before.unwrap_or_default(), after)
}

/// Returns the line number and the text of the first token after `location`.
fn next_token(location: &Location) -> Option<(u64, String)> {
    let gap_length = count_while(&location.after, is_space);
    let (gap, rest) = location.after.split_at(gap_length);
    let token = &rest[..token_length(rest)];
    (!token.is_empty()).then(|| (location.line + count_lines(gap), show(b"", token)))
}

fn describe_newline(location: &Location) -> &'static str {
    if is_all_space(location.line_before()) {
        return "an empty line";
    }
    "the end of the line"
}

/// Shows the line that `location` lies in, with its trailing white space only if that matters.
fn quote_line(location: &Location, mode: CompareMode) -> String {
    let before = location.line_before();
    let mut lines = location.after.split_inclusive(|&byte| byte == b'\n');
    let mut after = lines.next().unwrap_or_default();
    if mode != CompareMode::Exact {
        after = after.trim_ascii_end();
    } else if before.is_empty() && after.is_empty() {
        return END_OF_OUTPUT.into();
    }
    format!("\"{}\"", show(before, after))
}

/// Joins the bytes on both sides of a difference, each truncated at its far end, and escapes them.
pub(super) fn show(before: &[u8], after: &[u8]) -> String {
    let mut bytes = before.to_vec();
    if before.len() > MAX_SHOWN {
        let tail = trim_partial_char_start(&before[before.len() - MAX_SHOWN..]);
        bytes = ["…".as_bytes(), tail].concat();
    }
    if after.len() > MAX_SHOWN {
        bytes.extend(trim_partial_char_end(&after[..MAX_SHOWN]));
        bytes.extend("…".bytes());
    } else {
        bytes.extend(after);
    }
    // `escape_debug` reveals what prints as nothing or as a space, such as a BOM or no-break space.
    let mut text = String::new();
    for c in one_line(&escape_invalid(&bytes)).chars() {
        match c {
            '\0'..='\x7f' => text.push(c),
            _ => text.extend(c.escape_debug()),
        }
    }
    text
}
