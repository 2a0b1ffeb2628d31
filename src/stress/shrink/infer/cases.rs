//! Finds the test cases in an input that holds several. It tries many rules for the number of
//! lines in a case, and keeps those that divide the file exactly.

use std::ops::Range;

use crate::stress::shrink::dimension::{Dimension, Layout, Region};
use crate::stress::shrink::input::{Input, Position};

/// Maximum number of different divisions into cases that are returned.
const MAX_DIVISIONS: usize = 3;
/// Maximum number of lines in a section, apart from the counted ones.
const MAX_FIXED_LINES: usize = 5;

/// A part of a case. It has `fixed_lines` lines, and as many more as the sum of the words at the
/// indices `counts` in its first line.
#[derive(Clone, Copy)]
struct Section {
    fixed_lines: usize,
    counts: &'static [usize],
}

/// Finds cases that follow their count, and cases that run to the end of the file or to a last line
/// such as `0 0`.
pub fn dimensions(input: &Input) -> Vec<Dimension> {
    let mut dimensions = Vec::new();
    let mut search = |count: Option<Position>, lines: Range<usize>| {
        for starts in rules().filter_map(|rule| case_starts(input, &rule, &lines)) {
            let cases = starts.len();
            let is_plausible = count.map_or(cases > 1, |count| input.natural(count) == Some(cases));
            // Cases of one line each are found as the rows of a table.
            if is_plausible && cases < lines.len() {
                let region = Region::new(lines.clone(), Layout::Cases(starts), 0);
                let dimension = Dimension::new(count, cases, vec![region]);
                if dimensions.len() < MAX_DIVISIONS && !dimensions.contains(&dimension) {
                    dimensions.push(dimension);
                }
            }
        }
    };
    let first_word = Position { line: 0, word: 0 };
    let total = input.lines.len();
    if input.width(0) == 1 && input.natural(first_word).is_some() {
        search(Some(first_word), 1..total);
    }
    search(None, 0..total);
    search(None, 0..total.saturating_sub(1));
    dimensions
}

/// Lists the rules for a case's length: one section, or two, such as data and then queries.
fn rules() -> impl Iterator<Item = Vec<Section>> {
    const COUNTS: [&[usize]; 6] = [&[0], &[1], &[], &[2], &[0, 1], &[1, 2]];
    let firsts = || COUNTS.into_iter().flat_map(sections);
    let pairs = firsts().flat_map(|first| sections(&[0]).map(move |second| vec![first, second]));
    firsts().map(|only| vec![only]).chain(pairs)
}

fn sections(counts: &'static [usize]) -> impl Iterator<Item = Section> {
    (0..=MAX_FIXED_LINES).map(move |fixed_lines| Section {
        fixed_lines,
        counts,
    })
}

/// Returns the first line of each case, if `rule` divides `lines` exactly into cases whose first
/// lines all have the same width.
fn case_starts(input: &Input, rule: &[Section], lines: &Range<usize>) -> Option<Vec<usize>> {
    let mut starts = Vec::new();
    let mut line = lines.start;
    while line < lines.end && input.width(line) == input.width(lines.start) {
        starts.push(line);
        for section in rule {
            let mut length = section.fixed_lines;
            for &word in section.counts {
                length += input.natural(Position { line, word })?;
            }
            if length == 0 {
                return None;
            }
            line += length;
        }
    }
    (line == lines.end).then_some(starts)
}
