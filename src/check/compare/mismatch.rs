//! A first difference, and the one line that describes it.

use super::bytes::{count_lines, is_continuation, is_space, span, token_length, whole_letters};
use super::stream::Spot;
use crate::model::CompareMode;
use crate::results::Difference;
use crate::text::{escape_invalid, one_line};

/// Bytes of a token or line that are shown on each side of the difference.
const SHOWN: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Short, printable and on one line.
    pub message: String,
    /// Absent where the order of the output does not matter, so that no one place is wrong.
    pub difference: Option<Difference>,
    pub(in crate::check) expected: Spot,
    pub(in crate::check) actual: Spot,
}

impl Mismatch {
    /// The spots are where two tokens part.
    pub(super) fn in_token(expected: Spot, actual: Spot) -> Self {
        let difference = Difference {
            line: actual.line,
            expected: token_at(&expected),
            actual: token_at(&actual),
        };
        Self::new(difference, expected, actual)
    }

    fn new(difference: Difference, expected: Spot, actual: Spot) -> Self {
        Self {
            message: difference.to_string(),
            difference: Some(difference),
            expected,
            actual,
        }
    }

    /// The spots are where white space differs, or where one side has ended.
    pub(super) fn in_gap(mode: CompareMode, expected: Spot, actual: Spot) -> Self {
        let at_break = |spot: &Spot| mode != CompareMode::Exact && spot.after.starts_with(b"\n");
        let (line, wanted, got) = match (next_token(&expected), next_token(&actual)) {
            (Some((line, token)), None) if actual.reaches_end => {
                let is_empty =
                    actual.reaches_start && actual.before.iter().all(|&byte| is_space(byte));
                (
                    line,
                    token,
                    if is_empty {
                        "no output"
                    } else {
                        "the end of the output"
                    }
                    .into(),
                )
            }
            (None, Some((line, token))) if expected.reaches_end => {
                (line, "the end of the output".into(), token)
            }
            (Some((_, token)), _) if at_break(&actual) => (actual.line, token, line_break(&actual)),
            (_, Some((_, token))) if at_break(&expected) => {
                (actual.line, line_break(&expected), token)
            }
            _ => (
                actual.line,
                line_at(&expected, mode),
                line_at(&actual, mode),
            ),
        };
        Self::new(
            Difference {
                line,
                expected: wanted,
                actual: got,
            },
            expected,
            actual,
        )
    }
}

fn token_at(spot: &Spot) -> String {
    let before = spot
        .before
        .rsplit(|&byte| is_space(byte))
        .next()
        .unwrap_or_default();
    around(before, &spot.after[..token_length(&spot.after)])
}

/// With its line.
fn next_token(spot: &Spot) -> Option<(u64, String)> {
    let (gap, rest) = spot.after.split_at(span(&spot.after, is_space));
    (!rest.is_empty()).then(|| {
        (
            spot.line + count_lines(gap),
            around(b"", &rest[..token_length(rest)]),
        )
    })
}

fn line_break(spot: &Spot) -> String {
    let is_empty = spot.line_so_far().iter().all(|&byte| is_space(byte));
    if is_empty {
        "an empty line"
    } else {
        "the end of the line"
    }
    .into()
}

fn line_at(spot: &Spot, mode: CompareMode) -> String {
    let rest = spot
        .after
        .split_inclusive(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    if mode != CompareMode::Exact {
        return format!("\"{}\"", around(spot.line_so_far(), rest.trim_ascii_end()));
    }
    match around(spot.line_so_far(), rest) {
        line if line.is_empty() => "the end of the output".into(),
        line => format!("\"{line}\""),
    }
}

/// The two parts joined, each cut short at its far end.
fn around(before: &[u8], after: &[u8]) -> String {
    let mut shown = Vec::new();
    if before.len() > SHOWN {
        shown.extend("…".bytes());
        shown.extend(
            before[before.len() - SHOWN..]
                .iter()
                .skip_while(|&&byte| is_continuation(byte)),
        );
    } else {
        shown.extend(before);
    }
    if after.len() > SHOWN {
        shown.extend(whole_letters(&after[..SHOWN]));
        shown.extend("…".bytes());
    } else {
        shown.extend(after);
    }
    visible(&shown)
}

/// Also escapes what prints as nothing or as a space, such as a BOM or a no-break space.
fn visible(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for letter in one_line(&escape_invalid(bytes)).chars() {
        if letter.is_ascii() {
            shown.push(letter)
        } else {
            shown.extend(letter.escape_debug())
        }
    }
    shown
}
