//! Finds the numbers that may be counts, and the lists, tables and strings that each may count.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::stress::shrink::dimension::{Dimension, Layout, Region};
use crate::stress::shrink::input::{Input, Position};

/// Maximum number of runs, cases, lines or words that are examined at a time. Later ones get their
/// turn as earlier ones are deleted.
pub const MAX_EXAMINED: usize = 24;
/// Maximum number of words in a header: a line of counts and parameters, such as `n m k`.
pub const MAX_HEADER_WIDTH: usize = 5;
/// How many words or lines after its count a list may begin, unless a table lies between them.
pub const MAX_DISTANCE: usize = 3;
/// Maximum number of words in one item of a list on the same line as its count.
const MAX_ITEM_WIDTH: usize = 3;

/// A positive number in the input that may say how many items follow.
pub struct Count<'a> {
    input: &'a Input<'a>,
    /// The result of [`Input::runs`].
    runs: &'a [Range<usize>],
    pub position: Position,
    pub value: usize,
}

/// Finds the numbers that stand where counts do: near the start of the second line, of the first
/// or last line of a run, or of one of the `cases`.
pub fn find<'a>(input: &'a Input, runs: &'a [Range<usize>], cases: &[Dimension]) -> Vec<Count<'a>> {
    let mut lines = BTreeSet::from([1]);
    for run in runs.iter().take(MAX_EXAMINED) {
        lines.extend([run.start, run.end - 1]);
    }
    for region in cases.iter().flat_map(|dimension| &dimension.regions) {
        if let Layout::Cases(starts) = &region.layout {
            lines.extend(starts.iter().take(MAX_EXAMINED));
        }
    }
    let header = |line| input.positions_in_line(line).take(MAX_HEADER_WIDTH);
    let counts = lines.into_iter().flat_map(header).filter_map(|position| {
        Some(Count {
            input,
            runs,
            position,
            value: input.natural(position).filter(|&value| value > 0)?,
        })
    });
    counts.take(2 * MAX_EXAMINED).collect()
}

impl Count<'_> {
    /// Returns a dimension for each region that this may count, and for some pairs of regions.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let dimension = |regions| Dimension::new(Some(self.position), self.value, regions);
        let alone = |region: &Region| dimension(vec![region.clone()]);
        let mut dimensions: Vec<_> = self.same_line_regions().iter().map(alone).collect();
        if self.input.width(self.position.line) > MAX_HEADER_WIDTH {
            return dimensions;
        }
        let (rows, columns) = (self.row_regions(), self.column_regions());
        dimensions.extend(columns.iter().chain(&rows).map(alone));
        // One count may also serve a square grid, a list and a separate table, or a list and the
        // shorter list that follows it.
        for list in &columns {
            let is_same_or_apart =
                |rows: &&Region| rows.lines == list.lines || !rows.overlaps(list);
            let is_shorter_list =
                |next: &&Region| next.omitted > list.omitted && next.lines.start == list.lines.end;
            let tables = rows.iter().filter(is_same_or_apart);
            for partner in tables.chain(columns.iter().filter(is_shorter_list)).take(2) {
                dimensions.push(dimension(vec![partner.clone(), list.clone()]));
            }
        }
        dimensions
    }

    /// Returns the lists and strings of the right length that follow the count on its own line.
    fn same_line_regions(&self) -> Vec<Region> {
        let Position { line, word } = self.position;
        let width = self.input.width(line);
        let following = (word + 1..width).take(MAX_DISTANCE);
        let region = |layout| Region::new(line..line + 1, layout, 0);
        let mut regions = Vec::new();
        for skip in following.clone() {
            for per_item in 1..=MAX_ITEM_WIDTH {
                let end = skip + self.value * per_item;
                // A plain list directly after its count may be followed by one more word.
                let is_plain = skip == word + 1 && per_item == 1;
                if end == width || (is_plain && end + 1 == width) {
                    regions.push(region(Layout::Words { skip, per_item }));
                }
            }
        }
        for string in following {
            if width <= MAX_HEADER_WIDTH && self.input.char_count(line, string) == self.value {
                regions.push(region(Layout::Chars(string)));
            }
        }
        regions
    }

    /// Returns the other numbers of the header: those on the count's line, and any that is alone on
    /// the line before or after it.
    fn neighbours(&self) -> Vec<usize> {
        let line = self.position.line;
        let is_neighbour = |other: &Position| {
            if other.line != line {
                return self.input.width(other.line) == 1;
            }
            *other != self.position && other.word < MAX_HEADER_WIDTH
        };
        let nearby = self.input.positions(line.saturating_sub(1)..line + 2);
        let value = |position| self.input.natural(position);
        nearby.filter(is_neighbour).filter_map(value).collect()
    }

    /// Returns the lines at which the counted items may start: within a few lines of the count, or
    /// after the table that a neighbour counts.
    fn start_lines(&self) -> BTreeSet<usize> {
        let mut offsets = Vec::from_iter(0..MAX_DISTANCE);
        for rows in self.neighbours() {
            offsets.extend([rows.saturating_sub(1), rows, rows + 1]);
        }
        let lines = offsets.iter().map(|offset| self.position.line + 1 + offset);
        let exists = |line: &usize| *line < self.input.lines.len();
        lines.filter(exists).collect()
    }

    fn run_containing(&self, line: usize) -> Range<usize> {
        let index = self.runs.partition_point(|run| run.end <= line);
        self.runs.get(index).cloned().unwrap_or(0..0)
    }

    /// Returns the tables that have this many rows, or one fewer, as the edges of a tree do.
    fn row_regions(&self) -> Vec<Region> {
        let starts = self.start_lines();
        let mut tables = Vec::new();
        for omitted in [0, 1] {
            for &start in &starts {
                let table =
                    Region::new(start..start + self.value - omitted, Layout::Lines, omitted);
                // If all the rows are there and end their run, one fewer is not worth trying.
                let full_run = start..self.run_containing(start).end;
                let has_all_rows = tables
                    .iter()
                    .any(|other: &Region| other.omitted == 0 && other.lines == full_run);
                if !table.lines.is_empty() && !has_all_rows && self.is_plausible_table(&table) {
                    tables.push(table);
                }
            }
        }
        tables
    }

    /// Whether the table starts and ends where the header or a change of width suggests.
    fn is_plausible_table(&self, table: &Region) -> bool {
        let Range { start, end } = table.lines;
        let total = self.input.lines.len();
        let run = self.run_containing(start);
        let offset = start - self.position.line - 1;
        if end > run.end {
            // The rows differ in width.
            return table.omitted == 0 && (end == total || (offset == 0 && end < total));
        }
        let neighbours = self.neighbours();
        let starts_at_boundary = start == run.start || neighbours.contains(&offset);
        let ends_at_boundary = end == run.end || neighbours.contains(&(run.end - end));
        offset == 0 || (ends_at_boundary && (starts_at_boundary || table.omitted == 0))
    }

    /// Returns the ranges of lines in which each line has this many words or characters, or one
    /// word fewer, as a list of parents does.
    pub fn column_regions(&self) -> Vec<Region> {
        let input = self.input;
        let mut regions = Vec::new();
        for (layout, omitted) in [(Layout::LIST, 0), (Layout::Chars(0), 0), (Layout::LIST, 1)] {
            let fits = |&line: &usize| match layout {
                Layout::Chars(_) => {
                    input.width(line) == 1 && input.char_count(line, 0) == self.value
                }
                _ => input.width(line) + omitted == self.value,
            };
            if let Some(start) = self.start_lines().into_iter().find(fits) {
                let height = (start..input.lines.len()).take_while(fits).count();
                for lines in self.line_ranges(start, height) {
                    regions.push(Region::new(lines, layout.clone(), omitted));
                }
            }
        }
        regions
    }

    /// Some of the `height` lines from `start` may fit by chance. Returns the ranges worth trying:
    /// all of them, as many as a number in the header says, and a single line.
    fn line_ranges(&self, start: usize, height: usize) -> Vec<Range<usize>> {
        let mut heights = self.neighbours();
        heights.push(self.value);
        if height <= MAX_DISTANCE || self.value <= MAX_HEADER_WIDTH {
            heights.push(1);
        }
        heights.retain(|other| (1..height).contains(other));
        heights.insert(0, height);
        let mut ranges: Vec<_> = heights.iter().map(|rows| start..start + rows).collect();
        if height == 2 {
            ranges.push(start + 1..start + 2);
        }
        ranges
    }
}
