//! Expected against actual output, line by line, with invisible characters made visible.

use std::fmt::Write;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthChar;

use crate::results::Excerpt;
use crate::text::one_line;

/// Of each side. It bounds the time that a diff takes.
pub const MAX_LINES: usize = 200;
/// Characters kept before the first difference in a long line.
const LEAD_IN: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Both,
    Expected,
    Actual,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    pub side: Side,
    pub number: u64,
    /// What comes before the part that differs, that part, and what comes after it.
    pub parts: [String; 3],
}

pub fn rows(expected: &Excerpt, actual: &Excerpt) -> Vec<Row> {
    // A last line without a line break is marked only if nothing else tells the two apart.
    let same_lines = expected.text.trim_end_matches('\n') == actual.text.trim_end_matches('\n');
    let marks_break = same_lines && expected.text.ends_with('\n') != actual.text.ends_with('\n');
    let (old, new) = (lines(expected, marks_break), lines(actual, marks_break));
    let row = |side, index: usize, parts| {
        let excerpt = if side == Side::Actual {
            actual
        } else {
            expected
        };
        Row {
            side,
            number: excerpt.lines_before.saturating_add(index as u64 + 1),
            parts,
        }
    };
    let whole = |line: &str| [visible(line), String::new(), String::new()];
    let mut rows = Vec::new();
    for pair in pairs(&old, &new) {
        match pair {
            (Some(i), Some(j)) if old[i] == new[j] => rows.push(row(Side::Both, i, whole(old[i]))),
            (Some(i), Some(j)) => {
                rows.push(row(Side::Expected, i, against(old[i], new[j])));
                rows.push(row(Side::Actual, j, against(new[j], old[i])));
            }
            (Some(i), None) => rows.push(row(Side::Expected, i, whole(old[i]))),
            (None, Some(j)) => rows.push(row(Side::Actual, j, whole(new[j]))),
            (None, None) => {}
        }
    }
    rows
}

fn lines(excerpt: &Excerpt, keep_breaks: bool) -> Vec<&str> {
    let lines = excerpt.text.split_inclusive('\n').take(MAX_LINES);
    lines
        .map(|line| {
            if keep_breaks {
                line
            } else {
                line.trim_end_matches('\n')
            }
        })
        .collect()
}

type Pair = (Option<usize>, Option<usize>);

/// Answers repeat (`YES`, `0`), so a diff finds shifts that are not there. It is used only where it is the shorter.
fn pairs(old: &[&str], new: &[&str]) -> Vec<Pair> {
    let zip = |old: std::ops::Range<usize>, new: std::ops::Range<usize>| {
        (0..old.len().max(new.len()))
            .map(move |step| (old.clone().nth(step), new.clone().nth(step)))
    };
    let by_position: Vec<Pair> = zip(0..old.len(), 0..new.len()).collect();
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let changed = operations
        .iter()
        .filter(|operation| operation.tag() != DiffTag::Equal);
    let by_diff = changed
        .map(|operation| operation.old_range().len().max(operation.new_range().len()))
        .sum();
    if by_position
        .iter()
        .filter(|(i, j)| i.map(|i| old[i]) != j.map(|j| new[j]))
        .count()
        <= by_diff
    {
        return by_position;
    }
    operations
        .iter()
        .flat_map(|operation| zip(operation.old_range(), operation.new_range()))
        .collect()
}

/// Splits `line` around what it does not share with `other`.
fn against(line: &str, other: &str) -> [String; 3] {
    fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b)
            .take_while(|(x, y)| x == y)
            .map(|(letter, _)| letter.len_utf8())
            .sum()
    }
    let start = shared(line.chars(), other.chars());
    let end = line.len() - shared(line[start..].chars().rev(), other[start..].chars().rev());
    let (before, differing, after) = (&line[..start], &line[start..end], &line[end..]);
    let before = match before.char_indices().nth_back(LEAD_IN) {
        Some((at, _)) if at > LEAD_IN => format!("…{}", escaped(&before[at..])),
        _ => escaped(before),
    };
    let is_spacing = differing.trim().is_empty();
    [
        before,
        if is_spacing {
            escaped(differing).replace(' ', "·")
        } else {
            visible(differing)
        },
        visible(after),
    ]
}

/// Trailing spaces become `·`, a tab `→`, and what has no shape its code.
pub fn visible(line: &str) -> String {
    let (text, spacing) = line.split_at(line.trim_end().len());
    escaped(text) + &escaped(spacing).replace(' ', "·")
}

fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for letter in one_line(&text.replace('\t', "→")).chars() {
        let is_format = matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}');
        if is_format || letter.width().is_none() || (letter.is_whitespace() && letter != ' ') {
            let _ = write!(shown, "{}", letter.escape_unicode());
        } else {
            shown.push(letter);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(expected: &str, actual: &str) -> Vec<String> {
        let excerpt = |text: &str| Excerpt {
            text: text.into(),
            lines_before: 10,
            cut: false,
        };
        let rows = rows(&excerpt(expected), &excerpt(actual));
        rows.iter()
            .map(|row| format!("{:?} {} {}", row.side, row.number, row.parts.join("|")))
            .collect()
    }

    #[test]
    fn invisible_differences_show() {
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
    fn a_long_line_starts_near_its_difference() {
        let same = "1 ".repeat(500);
        assert!(diff(&format!("{same}7"), &format!("{same}8"))[1].len() < 50);
    }
}
