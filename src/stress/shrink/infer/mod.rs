//! Infers the dimensions that an input may have, by matching its numbers with the lengths of its
//! lists, tables and strings. The result is a list of hypotheses, most of which are wrong.

mod cases;
mod counts;
mod references;

use std::ops::Range;

use super::dimension::{Dimension, Layout, Region};
use super::input::{Input, Position};
use counts::{Count, MAX_EXAMINED};

/// Returns the possible dimensions of `input`, the likelier first.
pub fn dimensions(input: &Input) -> Vec<Dimension> {
    let runs = input.runs();
    let mut all = cases::dimensions(input);
    let counts = counts::find(input, &runs, &all);
    let counted: Vec<_> = counts.iter().flat_map(Count::dimensions).collect();
    let mut structured = Vec::new();
    for table in &counted {
        structured.extend(references::graphs(input, table, &counts));
    }
    for list in counted.iter().filter(|list| list.length > 1) {
        structured.extend(references::referenced_lists(input, list, &counted));
    }
    for dimension in [counted, structured, uncounted(input, &runs)].concat() {
        if !all.contains(&dimension) {
            all.push(dimension);
        }
    }
    all.retain(|dimension| !dimension.deletable_items().is_empty());
    all
}

/// Returns the dimensions that need no count: all the lines, and the words and characters of each
/// table and each line.
fn uncounted(input: &Input, runs: &[Range<usize>]) -> Vec<Dimension> {
    let mut dimensions = Vec::new();
    let mut add = |length, lines: &Range<usize>, layout| {
        let region = Region::new(lines.clone(), layout, 0);
        dimensions.push(Dimension::new(None, length, vec![region]));
    };
    let all_lines = 0..input.lines.len();
    add(all_lines.len(), &all_lines, Layout::Lines);
    let tables = runs.iter().filter(|run| run.len() > 1).take(MAX_EXAMINED);
    let single_lines = all_lines.take(MAX_EXAMINED).map(|line| line..line + 1);
    for lines in tables.cloned().chain(single_lines) {
        let line = lines.start;
        let width = input.width(line);
        if width > 1 {
            add(width, &lines, Layout::LIST);
        }
        for word in 0..width.min(MAX_EXAMINED) {
            let length = input.char_count(line, word);
            // A long number alone on its line may be a string of digits.
            let is_integer = input.integer(Position { line, word }).is_some();
            let is_string = length > 1 && (!is_integer || (width == 1 && length > 2));
            let has_same_length = |other| input.char_count(other, word) == length;
            if is_string && lines.clone().all(has_same_length) {
                add(length, &lines, Layout::Chars(word));
            }
        }
    }
    dimensions
}
