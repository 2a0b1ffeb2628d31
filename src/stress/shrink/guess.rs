//! Guesses what an input's numbers count. A wrong guess costs only some runs of the validator.

use std::ops::Range;

use super::axis::{Axis, Items, Meaning, Part};
use super::cases;
use super::graph::Graph;
use super::sheet::{Sheet, Spot, integer};

/// Of counts, and of lines or words that are cut with no count. Later ones get their turn as earlier ones go.
const MOST: usize = 24;
const WIDEST_HEADER: usize = 5;
const MAX_VERTICES: usize = 1 << 20;
/// How far from its count a list may begin, tables aside.
const REACH: usize = 3;

struct Guesser<'s, 'a> {
    sheet: &'s Sheet<'a>,
    runs: Vec<Range<usize>>,
}

/// The likelier first.
pub fn axes(sheet: &Sheet<'_>) -> Vec<Axis> {
    let guesser = Guesser {
        sheet,
        runs: sheet.runs(),
    };
    let mut axes = cases::axes(sheet);
    let counts = guesser.counts(&axes);
    let counted: Vec<_> = counts
        .iter()
        .flat_map(|&(spot, length)| guesser.counted(spot, length))
        .collect();
    let graphs: Vec<_> = counted
        .iter()
        .flat_map(|edges| guesser.graphs(edges, &counts))
        .collect();
    let variants: Vec<_> = counted
        .iter()
        .filter(|axis| axis.length > 1)
        .flat_map(|axis| guesser.renumbering(axis, &counted))
        .collect();
    for axis in [counted, graphs, variants, guesser.uncounted()].concat() {
        if !axes.contains(&axis) {
            axes.push(axis);
        }
    }
    axes.retain(|axis| !axis.span().is_empty());
    axes
}

impl Guesser<'_, '_> {
    fn run_of(&self, line: usize) -> Range<usize> {
        self.runs
            .get(self.runs.partition_point(|run| run.end <= line))
            .cloned()
            .unwrap_or(0..0)
    }

    /// Numbers that stand where counts do: at the edges of runs and the starts of cases.
    fn counts(&self, cases: &[Axis]) -> Vec<(Spot, usize)> {
        let mut lines: Vec<_> = self
            .runs
            .iter()
            .take(MOST)
            .flat_map(|run| [run.start, run.end - 1])
            .collect();
        lines.push(1);
        for part in cases.iter().flat_map(|axis| &axis.parts) {
            if let Items::Blocks(starts) = &part.items {
                lines.extend(starts.iter().take(MOST));
            }
        }
        lines.sort_unstable();
        lines.dedup();
        let spots = lines
            .into_iter()
            .flat_map(|line| self.sheet.spots(line..line + 1).take(WIDEST_HEADER));
        let fits = |&(_, value): &(Spot, usize)| value > 0;
        spots
            .filter_map(|spot| Some((spot, self.sheet.natural(spot)?)))
            .filter(fits)
            .take(2 * MOST)
            .collect()
    }

    /// The numbers beside a count, or alone on the line before or after it.
    fn siblings(&self, count: Spot) -> Vec<usize> {
        let near = self
            .sheet
            .spots(count.line.saturating_sub(1)..count.line + 2);
        let is_sibling = |spot: &Spot| match spot.line == count.line {
            true => *spot != count && spot.word < WIDEST_HEADER,
            false => self.sheet.width(spot.line) == 1,
        };
        near.filter(is_sibling)
            .filter_map(|spot| self.sheet.natural(spot))
            .collect()
    }

    fn counted(&self, count: Spot, length: usize) -> Vec<Axis> {
        let axis = |parts| Axis::new(Some(count), length, parts);
        let mut axes: Vec<_> = self
            .on_its_line(count, length)
            .map(|part| axis(vec![part]))
            .collect();
        if self.sheet.width(count.line) > WIDEST_HEADER {
            return axes;
        }
        let (rows, columns) = (self.rows(count, length), self.columns(count, length));
        let mut together: Vec<Vec<Part>> = Vec::new();
        for across in &columns {
            let fits = |down: &&Part| down.lines == across.lines || !down.overlaps(&across.lines);
            let is_shorter_list =
                |next: &&Part| next.lacks > across.lacks && next.lines.start == across.lines.end;
            let partners = rows
                .iter()
                .filter(fits)
                .chain(columns.iter().filter(is_shorter_list));
            together.extend(
                partners
                    .take(2)
                    .map(|other| vec![other.clone(), across.clone()]),
            );
        }
        axes.extend(
            columns
                .into_iter()
                .chain(rows)
                .map(|part| vec![part])
                .chain(together)
                .map(axis),
        );
        axes
    }

    fn on_its_line(&self, count: Spot, length: usize) -> impl Iterator<Item = Part> {
        let (line, width) = (count.line, self.sheet.width(count.line));
        let after = move || (count.word + 1..width).take(REACH);
        let lists = after().flat_map(|from| (1..=REACH).map(move |each| (from, each)));
        let is_list = move |&(from, each): &(usize, usize)| {
            let is_followed = from == count.word + 1 && each == 1 && from + length + 1 == width;
            from + length * each == width || is_followed
        };
        let is_string = move |&word: &usize| {
            width <= WIDEST_HEADER && self.letters(Spot { line, word }) == length
        };
        let strings = after().filter(is_string).map(Items::Letters);
        let items = lists
            .filter(is_list)
            .map(|(from, each)| Items::Words { from, each })
            .chain(strings);
        items.map(move |items| Part::new(line..line + 1, items))
    }

    fn letters(&self, spot: Spot) -> usize {
        self.sheet.word(spot).chars().count()
    }

    /// Where what a count describes may begin: at once, after a few lines, or after another count's table.
    fn beginnings(&self, count: Spot) -> Vec<usize> {
        let after = count.line + 1;
        let tables = self
            .siblings(count)
            .into_iter()
            .flat_map(|other| [other.saturating_sub(1), other, other + 1]);
        let mut lines: Vec<_> = (0..REACH)
            .chain(tables)
            .map(|skipped| after + skipped)
            .collect();
        lines.retain(|&line| line < self.sheet.lines.len());
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn rows(&self, count: Spot, length: usize) -> Vec<Part> {
        let (total, siblings) = (self.sheet.lines.len(), self.siblings(count));
        let is_table = |part: &Part| {
            let (Range { start, end }, run) = (part.lines.clone(), self.run_of(part.lines.start));
            let is_next = start == count.line + 1;
            let ends_well = end == run.end || siblings.iter().any(|other| end + other == run.end);
            let opens_well =
                is_next || start == run.start || siblings.contains(&(start - count.line - 1));
            match end <= run.end {
                true => (ends_well && (opens_well || part.lacks == 0)) || is_next,
                false => part.lacks == 0 && (end == total || (is_next && end < total)),
            }
        };
        let beginnings = self.beginnings(count);
        let tables = |lacks| {
            beginnings.iter().map(move |&start| Part {
                lines: start..start + length - lacks,
                items: Items::Lines,
                lacks,
            })
        };
        let mut found: Vec<_> = tables(0)
            .chain(tables(1))
            .filter(|it| !it.lines.is_empty() && is_table(it))
            .collect();
        // Where all the rows are there, one fewer is no guess worth trying.
        let whole: Vec<_> = found
            .iter()
            .filter(|part| part.lacks == 0)
            .map(|part| part.lines.clone())
            .collect();
        found.retain(|part| {
            let is_exact = |lines: &Range<usize>| {
                lines.start == part.lines.start && lines.end == self.run_of(lines.start).end
            };
            part.lacks == 0 || !whole.iter().any(is_exact)
        });
        found
    }

    fn columns(&self, count: Spot, length: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        let list = Items::Words { from: 0, each: 1 };
        for (items, lacks) in [(list.clone(), 0), (Items::Letters(0), 0), (list, 1)] {
            let is_row = |&line: &usize| match items {
                Items::Letters(word) => {
                    self.sheet.width(line) == 1 && self.letters(Spot { line, word }) == length
                }
                _ => self.sheet.width(line) + lacks == length,
            };
            let Some(start) = self.beginnings(count).into_iter().find(is_row) else {
                continue;
            };
            let height = (start..self.sheet.lines.len()).take_while(is_row).count();
            let is_short = height <= REACH || length <= WIDEST_HEADER;
            let heights = self
                .siblings(count)
                .into_iter()
                .chain([length])
                .chain(is_short.then_some(1));
            let heights = heights.filter(|other| (1..height).contains(other));
            let mut stretches: Vec<_> = [height]
                .into_iter()
                .chain(heights)
                .map(|rows| start..start + rows)
                .collect();
            stretches.extend((height == 2).then_some(start + 1..start + 2));
            parts.extend(stretches.into_iter().map(|lines| Part {
                lines,
                items: items.clone(),
                lacks,
            }));
        }
        parts
    }

    /// The graphs that have the rows of `table` as their edges.
    fn graphs(&self, table: &Axis, counts: &[(Spot, usize)]) -> Vec<Axis> {
        let (
            Some(own),
            [
                edges @ Part {
                    items: Items::Lines,
                    ..
                },
            ],
        ) = (table.count, &table.parts[..])
        else {
            return Vec::new();
        };
        let is_tree = edges.lacks == 1;
        let is_near = |spot: &Spot| {
            (spot.line, spot.word) < (own.line, own.word) && spot.line + REACH > own.line
        };
        let mut axes = Vec::new();
        for &(count, length) in counts
            .iter()
            .filter(|(spot, _)| if is_tree { *spot == own } else { is_near(spot) })
        {
            let found = Graph::of(
                self.sheet,
                edges.lines.clone(),
                (!is_tree).then_some(own),
                length,
            );
            let Some(graph) = found.filter(|_| length <= MAX_VERTICES) else {
                continue;
            };
            let lists = self
                .columns(count, length)
                .into_iter()
                .filter(|list| !list.overlaps(&edges.lines));
            let weights: Vec<_> = lists.filter(|list| list.lacks == 0).take(1).collect();
            let mentions = self.mentions(
                &[count, own],
                &[&weights[..], &table.parts].concat(),
                length,
            );
            let mentioned = (!mentions.is_empty()).then(|| graph.clone().with_mentions(mentions));
            for graph in [graph].into_iter().chain(mentioned) {
                let meanings =
                    [Meaning::Edges(graph.clone()), Meaning::Vertices(graph)].into_iter();
                let axis = |meaning| Axis {
                    meaning,
                    ..Axis::new(Some(count), length, weights.clone())
                };
                axes.extend(meanings.take(if is_tree { 1 } else { 2 }).map(axis));
            }
        }
        axes
    }

    /// The numbers in short lines outside `parts` that could be positions up to `length`, other than counts.
    fn mentions(&self, counts: &[Spot], parts: &[Part], length: usize) -> Vec<Spot> {
        let total = self.sheet.lines.len();
        let is_outside = |line: &usize| {
            self.sheet.width(*line) <= WIDEST_HEADER
                && parts.iter().all(|part| !part.lines.contains(line))
        };
        let counts_the_rest =
            |spot: Spot, value| self.sheet.width(spot.line) == 1 && spot.line + 1 + value == total;
        let lines = (counts[0].line..total).filter(is_outside);
        let spots = lines
            .flat_map(|line| self.sheet.spots(line..line + 1))
            .filter(|spot| !counts.contains(spot));
        let is_position =
            |spot: Spot, value| (1..=length).contains(&value) && !counts_the_rest(spot, value);
        spots
            .filter(|&spot| {
                self.sheet
                    .natural(spot)
                    .is_some_and(|value| is_position(spot, value))
            })
            .collect()
    }

    /// The same list, with the numbers that name its items kept in step.
    fn renumbering(&self, axis: &Axis, all: &[Axis]) -> Vec<Axis> {
        let (Some(count), Some(list)) =
            (axis.count, axis.parts.last().filter(|part| !part.is_rows()))
        else {
            return Vec::new();
        };
        let is_beside = |spot: &Spot| spot.line == count.line;
        let counts: Vec<_> = [count]
            .into_iter()
            .chain(all.iter().filter_map(|it| it.count).filter(is_beside))
            .collect();
        let around = self.mentions(&counts, &axis.parts, axis.length);
        let mut meanings =
            Vec::from_iter((!around.is_empty()).then_some(Meaning::Mentioned(around)));
        if let (Items::Words { from, each: 1 }, 1..=2) = (&list.items, list.lines.len()) {
            let spots: Vec<_> = self
                .sheet
                .spots(list.lines.clone())
                .filter(|spot| spot.word >= *from)
                .collect();
            let values = spots.iter().map(|&spot| {
                self.sheet
                    .natural(spot)
                    .filter(|&value| value <= axis.length)
            });
            if let Some(mut values) = values.collect::<Option<Vec<_>>>() {
                values.sort_unstable();
                values.dedup();
                meanings.push(match values.len() == axis.length {
                    true => Meaning::Permutation(values[0]),
                    false => Meaning::Mentioned(spots),
                });
            }
        }
        meanings
            .into_iter()
            .map(|meaning| Axis {
                meaning,
                ..axis.clone()
            })
            .collect()
    }

    fn uncounted(&self) -> Vec<Axis> {
        let (sheet, all) = (self.sheet, 0..self.sheet.lines.len());
        let axis = |length, lines, items| Axis::new(None, length, vec![Part::new(lines, items)]);
        let mut axes = vec![axis(all.len(), all.clone(), Items::Lines)];
        let tables = self
            .runs
            .iter()
            .filter(|run| run.len() > 1)
            .take(MOST)
            .cloned();
        for lines in tables.chain(all.clone().take(MOST).map(|line| line..line + 1)) {
            let (first, width) = (lines.start, sheet.width(lines.start));
            axes.extend(
                (width > 1).then(|| axis(width, lines.clone(), Items::Words { from: 0, each: 1 })),
            );
            for word in 0..width.min(MOST) {
                let spot = Spot { line: first, word };
                let length = self.letters(spot);
                let is_string = integer(sheet.word(spot)).is_none() || (width == 1 && length > 2);
                if is_string
                    && length > 1
                    && lines
                        .clone()
                        .all(|line| self.letters(Spot { line, word }) == length)
                {
                    axes.push(axis(length, lines.clone(), Items::Letters(word)));
                }
            }
        }
        axes
    }
}
