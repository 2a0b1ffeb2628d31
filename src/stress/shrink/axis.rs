//! A direction in which an input can be made shorter, and the cuts along it.

use std::ops::Range;

use super::graph::Graph;
use super::sheet::{Sheet, Spot, thin_out};

/// A guess that `length` items lie in each of `parts`, and that `count` says how many there are.
#[derive(Clone, PartialEq)]
pub struct Axis {
    pub count: Option<Spot>,
    pub length: usize,
    pub parts: Vec<Part>,
    pub meaning: Meaning,
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub lines: Range<usize>,
    pub items: Items,
    /// 1 where the first item is left out, as the root is from a list of parents.
    pub lacks: usize,
}

#[derive(Clone, PartialEq)]
pub enum Items {
    Lines,
    /// Test cases, by their first lines.
    Blocks(Vec<usize>),
    /// In every line, `each` words an item after the first `from`.
    Words {
        from: usize,
        each: usize,
    },
    /// In this word of every line.
    Letters(usize),
}

/// What stays the same of a part as it shrinks.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    is_rows: bool,
    pub is_string: bool,
    lacks: usize,
}

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Plain,
    /// These numbers are positions of items, as in queries or a list of parents.
    Mentioned(Vec<Spot>),
    /// With its least value.
    Permutation(usize),
    /// A cut takes vertices away with their edges.
    Vertices(Graph),
    /// A cut merges the ends of edges.
    Edges(Graph),
}

/// Takes away two stretches of items or, if `crosswise`, the first of the rows and the second of the columns.
#[derive(Clone)]
pub struct Cut {
    pub stretches: [Range<usize>; 2],
    pub crosswise: bool,
}

impl Cut {
    pub fn of(stretch: Range<usize>) -> Self {
        Self {
            stretches: [stretch, 0..0],
            crosswise: false,
        }
    }

    fn takes(&self, item: usize, is_row: bool) -> bool {
        let [first, second] = &self.stretches;
        match self.crosswise {
            true => (if is_row { first } else { second }).contains(&item),
            false => first.contains(&item) || second.contains(&item),
        }
    }
}

impl Part {
    pub fn new(lines: Range<usize>, items: Items) -> Self {
        Self {
            lines,
            items,
            lacks: 0,
        }
    }

    pub fn is_rows(&self) -> bool {
        matches!(self.items, Items::Lines | Items::Blocks(_))
    }

    pub fn shape(&self) -> Shape {
        Shape {
            is_rows: self.is_rows(),
            is_string: matches!(self.items, Items::Letters(_)),
            lacks: self.lacks,
        }
    }

    pub fn overlaps(&self, lines: &Range<usize>) -> bool {
        self.lines.start < lines.end && lines.start < self.lines.end
    }

    /// Whole lines are only marked in `dropped`, so that other parts still find theirs.
    pub fn remove(
        &self,
        sheet: &mut Sheet<'_>,
        dropped: &mut [bool],
        gone: impl Fn(usize) -> bool,
    ) {
        let gone = |item| gone(item + self.lacks);
        for at in self.lines.clone() {
            let words = &mut sheet.lines[at].words;
            match self.items {
                Items::Lines => dropped[at] |= gone(at - self.lines.start),
                Items::Blocks(ref starts) => {
                    dropped[at] |= gone(starts.partition_point(|&start| start <= at) - 1)
                }
                Items::Words { from, each } => thin_out(words, from, each, gone),
                Items::Letters(word) => {
                    let kept = words[word]
                        .chars()
                        .enumerate()
                        .filter(|(item, _)| !gone(*item));
                    words[word] = kept.map(|(_, letter)| letter).collect();
                }
            }
        }
    }
}

impl Axis {
    pub fn new(count: Option<Spot>, length: usize, parts: Vec<Part>) -> Self {
        Self {
            count,
            length,
            parts,
            meaning: Meaning::Plain,
        }
    }

    /// The items that a cut may take.
    pub fn span(&self) -> Range<usize> {
        match &self.meaning {
            Meaning::Edges(graph) => 0..graph.edges.len(),
            _ => self.parts.iter().map(|part| part.lacks).max().unwrap_or(0)..self.length,
        }
    }

    pub fn bytes(&self, sheet: &Sheet<'_>) -> usize {
        let of_part = |part: &Part| match part.items {
            Items::Letters(_) => part.lines.len() * self.length,
            _ => sheet.bytes(&part.lines),
        };
        match &self.meaning {
            Meaning::Vertices(graph) | Meaning::Edges(graph) => {
                sheet.bytes(&graph.edges).max(self.length)
            }
            _ => self.parts.iter().map(of_part).max().unwrap_or(0).max(1),
        }
    }

    /// Its count gives both the rows and the columns.
    pub fn is_square(&self) -> bool {
        matches!(&self.parts[..], [a, b] if a.lines == b.lines && a.is_rows() != b.is_rows())
    }

    pub fn apply(&self, sheet: &Sheet<'_>, cut: &Cut) -> String {
        let (mut sheet, mut dropped) = (sheet.clone(), vec![false; sheet.lines.len()]);
        let taken = |item| cut.takes(item, true);
        let gone: Vec<bool> = match &self.meaning {
            Meaning::Vertices(graph) => {
                graph.without_vertices(&mut sheet, &mut dropped, self.length, taken)
            }
            Meaning::Edges(graph) => {
                graph.with_edges_merged(&mut sheet, &mut dropped, self.length, taken)
            }
            _ => (0..self.length).map(taken).collect(),
        };
        if let Meaning::Mentioned(spots) = &self.meaning {
            sheet.renumber(spots.iter().copied(), 1, &new_positions(&gone));
        }
        if let Some(count) = self.count {
            sheet.set(count, gone.iter().filter(|gone| !**gone).count());
        }
        for part in &self.parts {
            part.remove(&mut sheet, &mut dropped, |item| match cut.crosswise {
                true => cut.takes(item, part.is_rows()),
                false => gone.get(item) == Some(&true),
            });
            if let (Meaning::Permutation(least), Items::Words { from, .. }) =
                (&self.meaning, &part.items)
            {
                part.lines
                    .clone()
                    .for_each(|line| close_gaps(&mut sheet, line, *from, *least));
            }
        }
        thin_out(&mut sheet.lines, 0, 1, |line| dropped[line]);
        sheet.text()
    }
}

/// From 1. An item that is gone gets the position of the one before it.
pub fn new_positions(gone: &[bool]) -> Vec<usize> {
    let mut kept = 0;
    gone.iter()
        .map(|&gone| {
            kept += usize::from(!gone);
            kept.max(1)
        })
        .collect()
}

/// Makes what is left of a permutation one again.
fn close_gaps(sheet: &mut Sheet<'_>, line: usize, from: usize, least: usize) {
    let spots = sheet.spots(line..line + 1).skip(from);
    let mut order: Vec<_> = spots
        .filter_map(|spot| Some((sheet.natural(spot)?, spot)))
        .collect();
    order.sort_by_key(|(value, _)| *value);
    order
        .into_iter()
        .zip(least..)
        .for_each(|((_, spot), rank)| sheet.set(spot, rank));
}
