//! Short excerpts that show why a test failed.

use std::io::{self, Read};

use super::compare::{Mismatch, Spot, count_lines, is_continuation, is_space, whole_letters};
use super::hint::{Reopen, hint};
use crate::model::Comparison;
use crate::results::{Evidence, Excerpt};
use crate::text::escape_invalid;

/// Of text, after bytes that are not UTF-8 have been escaped.
const MAX_BYTES: usize = 1024;
const LINES_BEFORE: usize = 2;
/// The line that differs is one of them.
const LINES_FROM: usize = 4;
const LINES_OF_INPUT: usize = 20;
/// Of a line that began long before the difference.
const LEAD_IN: usize = 40;

/// Fills in `expected`, `actual` and `hint`. `head` is the start of the output, and `whole` says that it is all of it.
pub fn evidence(
    rules: &Comparison,
    mismatch: &Mismatch,
    expected: Reopen,
    head: &[u8],
    whole: bool,
) -> io::Result<Evidence> {
    Ok(Evidence {
        expected: around(&mismatch.expected),
        actual: around(&mismatch.actual),
        hint: if whole {
            hint(rules, expected, head)?.map(Into::into)
        } else {
            None
        },
        ..Evidence::default()
    })
}

/// The start of an input or output.
pub fn excerpt(reader: impl Read) -> io::Result<Excerpt> {
    let mut bytes = Vec::with_capacity(MAX_BYTES + 1);
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (text, cut) = fit(first_lines(&bytes, LINES_OF_INPUT), bytes.len());
    Ok(Excerpt {
        text,
        lines_before: 0,
        cut,
    })
}

/// Equal for outputs that begin with the same tokens.
pub fn output_digest(head: &[u8]) -> Box<str> {
    // Well under the length of a head, so that heads cut at different tokens still agree.
    const DIGESTED: usize = 16 * 1024;
    let tokens = head
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty());
    let joined: Vec<u8> = tokens
        .flat_map(|token| token.iter().chain(b" "))
        .take(DIGESTED)
        .copied()
        .collect();
    blake3::hash(&joined).to_hex()[..12].into()
}

fn around(spot: &Spot) -> Excerpt {
    let breaks = memchr::memrchr_iter(b'\n', &spot.before).map(|at| at + 1);
    let line_starts = breaks
        .chain(spot.reaches_start.then_some(0))
        .take(LINES_BEFORE + 1);
    let leaves_room = |&start: &usize| escape_invalid(&spot.before[start..]).len() <= MAX_BYTES / 2;
    let mut bytes: Vec<u8> = match line_starts.filter(leaves_room).last() {
        Some(start) => spot.before[start..].into(),
        None => {
            let lead_in = &spot.before[spot.before.len().saturating_sub(LEAD_IN)..];
            "…"
                .bytes()
                .chain(
                    lead_in
                        .iter()
                        .copied()
                        .skip_while(|&byte| is_continuation(byte)),
                )
                .collect()
        }
    };
    let (lines_before, available) = (
        spot.line - 1 - count_lines(&bytes),
        bytes.len() + spot.after.len(),
    );
    bytes.extend(first_lines(&spot.after, LINES_FROM));
    let (text, cut) = fit(&bytes, available);
    Excerpt {
        text,
        lines_before,
        cut: cut || !spot.reaches_end,
    }
}

fn first_lines(bytes: &[u8], count: usize) -> &[u8] {
    memchr::memchr_iter(b'\n', bytes)
        .nth(count - 1)
        .map_or(bytes, |at| &bytes[..=at])
}

/// As much of `bytes` as an excerpt holds, and whether that is less than was `available`.
fn fit(mut bytes: &[u8], available: usize) -> (String, bool) {
    loop {
        let text = escape_invalid(bytes);
        if text.len() <= MAX_BYTES {
            return (text, bytes.len() < available);
        }
        // An escaped byte takes four.
        bytes = whole_letters(&bytes[..bytes.len() - (text.len() - MAX_BYTES).div_ceil(4)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::compare;

    fn excerpts(expected: &[u8], actual: &[u8]) -> (Excerpt, Excerpt) {
        let rules = Comparison::default();
        let mismatch = compare(&rules, expected, actual).unwrap().unwrap();
        let found = evidence(&rules, &mismatch, &|| Ok(Box::new(expected)), b"", false).unwrap();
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
    fn digests_see_tokens_and_not_white_space() {
        assert_eq!(output_digest(b"1 2\n"), output_digest(b"\n1\r\n2"));
        assert_ne!(output_digest(b"1 2\n"), output_digest(b"12\n"));
    }
}
