//! Compares expected and actual output line by line, and makes invisible characters visible.

use std::ops::Range;

use serde::Serialize;
use unicode_width::UnicodeWidthChar;

use crate::results::Excerpt;
use crate::text::one_line;

/// The most lines of each side that are compared. This bounds the time that a diff takes.
const MAX_LINES: usize = 200;
/// How many characters of a long line are kept before its first difference.
const CONTEXT_CHARS: usize = 24;

/// Which output a line of a diff is in.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
}

pub struct DiffLine {
    pub side: Side,
    /// The line's number in its file, counted from 1.
    pub number: u64,
    /// The text before the part that differs, that part, and the text after it.
    pub parts: [String; 3],
}

/// The indexes of an expected line and of the actual line that is shown against it.
type LinePair = (Option<usize>, Option<usize>);

pub fn diff_lines(expected: &Excerpt, actual: &Excerpt) -> Vec<DiffLine> {
    let [expected_lines, actual_lines] = split_lines(&expected.text, &actual.text);
    let mut lines = Vec::new();
    let mut push = |side, excerpt: &Excerpt, index: usize, parts| {
        let number = excerpt.lines_before.saturating_add(index as u64 + 1);
        lines.push(DiffLine {
            side,
            number,
            parts,
        });
    };
    let mut pairs = pair_lines(&expected_lines, &actual_lines);
    // A line whose counterpart may lie past the end of the other excerpt is not known to differ.
    let is_past_end = |pair: &mut LinePair| {
        (pair.0.is_none() && expected.cut) || (pair.1.is_none() && actual.cut)
    };
    while pairs.pop_if(is_past_end).is_some() {}
    for (expected_index, actual_index) in pairs {
        let expected_line = expected_index.map(|index| expected_lines[index]);
        let actual_line = actual_index.map(|index| actual_lines[index]);
        let is_same = expected_line == actual_line;
        if let Some(index) = expected_index {
            let side = if is_same { Side::Both } else { Side::Expected };
            let parts = split_at_difference(expected_lines[index], actual_line);
            push(side, expected, index, parts);
        }
        if let Some(index) = actual_index
            && !is_same
        {
            let parts = split_at_difference(actual_lines[index], expected_line);
            push(Side::Actual, actual, index, parts);
        }
    }
    lines
}

/// Splits both texts into lines. The line breaks are kept, and so shown, only if a missing final
/// one is all that tells the texts apart.
fn split_lines<'a>(expected: &'a str, actual: &'a str) -> [Vec<&'a str>; 2] {
    let keeps_breaks = expected.trim_end_matches('\n') == actual.trim_end_matches('\n')
        && expected.ends_with('\n') != actual.ends_with('\n');
    [expected, actual].map(|text| {
        if keeps_breaks {
            text.split_inclusive('\n').take(MAX_LINES).collect()
        } else {
            text.split_terminator('\n').take(MAX_LINES).collect()
        }
    })
}

/// Pairs lines by position, unless a shortest diff gives fewer changed lines. Answers repeat (`YES`,
/// `0`), so a diff alone would find shifts that are not there.
fn pair_lines(expected: &[&str], actual: &[&str]) -> Vec<LinePair> {
    let by_position = pair_in_order(0..expected.len(), 0..actual.len());
    let differs = |&index: &usize| expected.get(index) != actual.get(index);
    let changed_by_position = (0..by_position.len()).filter(differs).count();

    let mut by_diff = Vec::new();
    let mut changed_by_diff = 0;
    let (mut left, mut right) = (0..0, 0..0);
    let is_equal = |step: &diff::Result<_>| matches!(step, diff::Result::Both(..));
    for steps in diff::slice(expected, actual).chunk_by(|a, b| is_equal(a) == is_equal(b)) {
        let removed = steps
            .iter()
            .filter(|step| !matches!(step, diff::Result::Right(_)));
        let added = steps
            .iter()
            .filter(|step| !matches!(step, diff::Result::Left(_)));
        left = left.end..left.end + removed.count();
        right = right.end..right.end + added.count();
        let pairs = pair_in_order(left.clone(), right.clone());
        if !is_equal(&steps[0]) {
            changed_by_diff += pairs.len();
        }
        by_diff.extend(pairs);
    }
    if changed_by_diff < changed_by_position {
        by_diff
    } else {
        by_position
    }
}

fn pair_in_order(mut expected: Range<usize>, mut actual: Range<usize>) -> Vec<LinePair> {
    let length = expected.len().max(actual.len());
    let pairs = (0..length).map(|_| (expected.next(), actual.next()));
    pairs.collect()
}

/// Splits `line` around what it does not share with `other`. If there is no other line, or an
/// equal one, all the text is in the first part.
fn split_at_difference(line: &str, other: Option<&str>) -> [String; 3] {
    let Some(other) = other.filter(|&other| other != line) else {
        return [visible(line), String::new(), String::new()];
    };
    let start = common_length(line.chars(), other.chars());
    let (before, rest) = line.split_at(start);
    let suffix_length = common_length(rest.chars().rev(), other[start..].chars().rev());
    let (differing, after) = rest.split_at(rest.len() - suffix_length);
    let before = match before.char_indices().nth_back(CONTEXT_CHARS) {
        Some((cut, _)) if cut > CONTEXT_CHARS => format!("…{}", escape_invisible(&before[cut..])),
        _ => escape_invisible(before),
    };
    [before, visible(differing), visible(after)]
}

/// The length in bytes of the characters with which both sequences begin.
pub fn common_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    let common = a.zip(b).take_while(|(a, b)| a == b);
    common.map(|(character, _)| character.len_utf8()).sum()
}

/// Shows trailing spaces as `·`, a tab as `→`, and a character that has no shape as its code.
pub fn visible(line: &str) -> String {
    let (text, trailing_space) = line.split_at(line.trim_end().len());
    escape_invisible(text) + &escape_invisible(trailing_space).replace(' ', "·")
}

fn escape_invisible(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(&text.replace('\t', "→")).chars() {
        if is_invisible(character) {
            escaped.extend(character.escape_unicode());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn is_invisible(character: char) -> bool {
    match character {
        ' ' => false,
        // These are the soft hyphen, the zero-width and direction marks, and the byte order mark.
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => true,
        _ => character.is_whitespace() || character.width().is_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(expected: &str, actual: &str) -> Vec<String> {
        let excerpt = |text| Excerpt {
            lines_before: 10,
            ..Excerpt::whole(text)
        };
        diff_lines(&excerpt(expected), &excerpt(actual))
            .iter()
            .map(|line| format!("{:?} {} {}", line.side, line.number, line.parts.join("|")))
            .collect()
    }

    #[test]
    fn invisible_differences_are_shown() {
        assert_eq!(diff("a b\n", "a  b\n")[1], "Actual 11 a |·|b");
        assert_eq!(
            diff("a\n", "\u{feff}a\u{a0}\t \r\n")[1],
            r"Actual 11 |\u{feff}a\u{a0}→·\r|"
        );
        assert_eq!(diff("a\n", "a"), [r"Expected 11 a|\n|", "Actual 11 a||"]);
    }

    #[test]
    fn a_wrong_answer_among_repeated_ones_stays_on_its_line() {
        assert_eq!(
            diff("0\n1\n1\n", "1\n1\n1\n")[..2],
            ["Expected 11 |0|", "Actual 11 |1|"]
        );
        assert_eq!(
            diff("1\n2\n3\n", "Enter:\n1\n2\n3\n")[..2],
            ["Actual 11 Enter:||", "Both 11 1||"]
        );
    }

    #[test]
    fn a_line_past_the_end_of_an_excerpt_is_not_missing() {
        let cut = |text| Excerpt {
            cut: true,
            ..Excerpt::whole(text)
        };
        let lines = diff_lines(&cut("1\n2\n3\n4\n"), &cut("x\n1\n2\n3\n"));
        let sides = Vec::from_iter(lines.iter().map(|line| format!("{:?}", line.side)));
        assert_eq!(sides, ["Actual", "Both", "Both", "Both"]);
    }

    #[test]
    fn a_long_line_starts_near_its_difference() {
        let same = "1 ".repeat(500);
        assert!(diff(&format!("{same}7"), &format!("{same}8"))[1].len() < 50);
    }
}
