//! A dimension of an input, such as the rows of a table, and the deletion of items along it.

use std::ops::Range;

use super::graph::Graph;
use super::input::{Input, Position, indices_after_deletion};

/// The hypothesis that each of `regions` holds the same `length` items, as a square grid does in
/// its rows and in its columns.
#[derive(Clone, PartialEq)]
pub struct Dimension {
    /// The number in the input that states `length`, if there is one.
    pub count: Option<Position>,
    pub length: usize,
    pub regions: Vec<Region>,
    pub structure: Structure,
}

/// The lines of an input that hold a dimension's items.
#[derive(Clone, PartialEq)]
pub struct Region {
    pub lines: Range<usize>,
    pub layout: Layout,
    /// 1 if the first item is not written, as the root is not in a list of parents. Otherwise 0.
    pub omitted: usize,
}

/// What one item of a region is.
#[derive(Clone, PartialEq)]
pub enum Layout {
    /// One line.
    Lines,
    /// One test case of several lines. These are the lines at which the cases start.
    Cases(Vec<usize>),
    /// `per_item` words in every line. The first `skip` words belong to no item.
    Words { skip: usize, per_item: usize },
    /// One character of the word with this index, in every line.
    Chars(usize),
}

/// The properties of a region that do not change as it shrinks.
#[derive(Clone, Copy, PartialEq)]
pub struct RegionShape {
    is_rows: bool,
    pub is_string: bool,
    omitted: usize,
}

/// What else must change when items are deleted.
#[derive(Clone, PartialEq)]
pub enum Structure {
    Plain,
    /// These numbers refer to items, counting from 1, as in queries or a list of parents.
    Referenced(Vec<Position>),
    /// The items are a permutation of the consecutive numbers that start at this one.
    Permutation(usize),
    /// A deletion removes vertices together with their edges.
    Vertices(Graph),
    /// A deletion contracts edges.
    Edges(Graph),
}

/// The items that one candidate deletes.
pub enum Deletion {
    Chunk(Range<usize>),
    Pair(usize, usize),
    /// Some rows of a square grid, and as many columns at other indices.
    RowsAndColumns(Range<usize>, Range<usize>),
}

impl Deletion {
    /// In a square grid, this answers for the rows.
    fn contains(&self, item: usize) -> bool {
        match self {
            Self::Chunk(items) | Self::RowsAndColumns(items, _) => items.contains(&item),
            Self::Pair(first, second) => item == *first || item == *second,
        }
    }
}

impl Layout {
    /// Every word of a line is one item.
    pub const LIST: Self = Self::Words {
        skip: 0,
        per_item: 1,
    };
}

impl Region {
    pub fn new(lines: Range<usize>, layout: Layout, omitted: usize) -> Self {
        Self {
            lines,
            layout,
            omitted,
        }
    }

    /// Whether the items are whole lines, rather than parts of lines.
    pub fn is_rows(&self) -> bool {
        matches!(self.layout, Layout::Lines | Layout::Cases(_))
    }

    pub fn shape(&self) -> RegionShape {
        RegionShape {
            is_rows: self.is_rows(),
            is_string: matches!(self.layout, Layout::Chars(_)),
            omitted: self.omitted,
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.lines.start < other.lines.end && other.lines.start < self.lines.end
    }

    fn delete_items(&self, input: &mut Input, is_deleted: impl Fn(usize) -> bool) {
        let is_deleted = |written_index| is_deleted(written_index + self.omitted);
        for index in self.lines.clone() {
            let line = &mut input.lines[index];
            // Counts the words or characters as `retain` visits them.
            let mut visited = 0;
            match self.layout {
                Layout::Lines => line.deleted |= is_deleted(index - self.lines.start),
                Layout::Cases(ref starts) => {
                    line.deleted |= is_deleted(starts.partition_point(|&start| start <= index) - 1);
                }
                Layout::Words { skip, per_item } => line.words.retain(|_| {
                    visited += 1;
                    visited <= skip || !is_deleted((visited - 1 - skip) / per_item)
                }),
                Layout::Chars(word) => line.words[word].to_mut().retain(|_| {
                    visited += 1;
                    !is_deleted(visited - 1)
                }),
            }
        }
    }

    /// Replaces the numbers in each line by their ranks from `first` on, so that what is left of a
    /// permutation is a permutation again.
    fn rerank(&self, input: &mut Input, first: usize) {
        let Layout::Words { skip, .. } = self.layout else {
            return;
        };
        for line in self.lines.clone() {
            let positions = input.positions_in_line(line).skip(skip);
            let with_value = |position| Some((input.natural(position)?, position));
            let mut values: Vec<_> = positions.filter_map(with_value).collect();
            values.sort_unstable();
            for (rank, (_, position)) in (first..).zip(values) {
                input.set(position, rank);
            }
        }
    }
}

impl Dimension {
    pub fn new(count: Option<Position>, length: usize, regions: Vec<Region>) -> Self {
        Self {
            count,
            length,
            regions,
            structure: Structure::Plain,
        }
    }

    pub fn with_structure(&self, structure: Structure) -> Self {
        let mut dimension = self.clone();
        dimension.structure = structure;
        dimension
    }

    /// Returns the indices of the items that can be deleted.
    pub fn deletable_items(&self) -> Range<usize> {
        if let Structure::Edges(graph) = &self.structure {
            return 0..graph.edge_lines.len();
        }
        let omitted = self.regions.iter().map(|region| region.omitted).max();
        omitted.unwrap_or(0)..self.length
    }

    /// Estimates how many bytes all the items take. The result is at least 1.
    pub fn size(&self, input: &Input) -> usize {
        if let Structure::Vertices(graph) | Structure::Edges(graph) = &self.structure {
            return input.size_of(&graph.edge_lines).max(self.length);
        }
        let sizes = self.regions.iter().map(|region| match region.layout {
            Layout::Chars(_) => region.lines.len() * self.length,
            _ => input.size_of(&region.lines),
        });
        sizes.fold(1, usize::max)
    }

    /// Whether the items are both the rows and the columns of one grid.
    pub fn is_square(&self) -> bool {
        matches!(&self.regions[..], [a, b] if a.lines == b.lines && a.is_rows() != b.is_rows())
    }

    /// Deletes items from `input`, and updates their count and the references to them.
    pub fn delete(&self, input: &mut Input, deletion: &Deletion) {
        let is_chosen = |item| deletion.contains(item);
        let deleted = match &self.structure {
            Structure::Vertices(graph) => graph.delete_vertices(input, is_chosen),
            Structure::Edges(graph) => graph.contract_edges(input, is_chosen),
            _ => (0..self.length).map(is_chosen).collect(),
        };
        if let Structure::Referenced(references) = &self.structure {
            let new_indices = indices_after_deletion(&deleted);
            for &reference in references {
                input.renumber(reference, 1, &new_indices);
            }
        }
        if let Some(count) = self.count {
            input.set(count, deleted.iter().filter(|&&deleted| !deleted).count());
        }
        for region in &self.regions {
            region.delete_items(input, |item| match deletion {
                Deletion::RowsAndColumns(_, columns) if !region.is_rows() => {
                    columns.contains(&item)
                }
                _ => deleted.get(item) == Some(&true),
            });
            if let Structure::Permutation(first) = self.structure {
                region.rerank(input, first);
            }
        }
    }
}
