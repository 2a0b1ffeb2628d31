//! Finds the numbers that may refer to the items of a dimension, and so must be renumbered when
//! items are deleted: the endpoints of edges, the indices in queries, and permutations.

use std::collections::BTreeSet;

use super::counts::{Count, MAX_DISTANCE, MAX_HEADER_WIDTH};
use crate::stress::shrink::dimension::{Dimension, Layout, Region, Structure};
use crate::stress::shrink::graph::Graph;
use crate::stress::shrink::input::{Input, Position};

/// Maximum number of vertices in a graph. Every candidate takes memory for each vertex.
const MAX_VERTICES: usize = 1 << 20;

/// Returns the dimensions of the graphs that have the rows of `table` as their edges, and one of
/// `counts` as their number of vertices.
pub fn graphs(input: &Input, table: &Dimension, counts: &[Count]) -> Vec<Dimension> {
    let (Some(row_count), [edges]) = (table.count, &table.regions[..]) else {
        return Vec::new();
    };
    // A tree has one count, `n`, for its `n - 1` edges. Any other graph has `n` shortly before `m`.
    let is_tree = edges.omitted == 1;
    let edge_count = (!is_tree).then_some(row_count);
    let may_count_vertices = |count: &&Count| match edge_count {
        None => count.position == row_count,
        Some(later) => count.position < later && count.position.line + MAX_DISTANCE > later.line,
    };
    let mut dimensions = Vec::new();
    for count in counts.iter().filter(may_count_vertices) {
        if edges.layout != Layout::Lines || count.value > MAX_VERTICES {
            continue;
        }
        let Some(graph) = Graph::recognise(input, edges.lines.clone(), edge_count, count.value)
        else {
            continue;
        };
        let mut lists = count.column_regions().into_iter();
        let weights = Vec::from_iter(lists.find(|list| list.omitted == 0 && !list.overlaps(edges)));
        let known = [&weights[..], &table.regions].concat();
        let references = find_references(input, &[count.position, row_count], &known, count.value);
        let vertices = Dimension::new(Some(count.position), count.value, weights);
        // The references may be something else, so the graph is tried without them first. If there
        // are none, the caller drops the duplicates.
        for references in [Vec::new(), references] {
            let mut graph = graph.clone();
            graph.references = references;
            dimensions.push(vertices.with_structure(Structure::Edges(graph.clone())));
            if !is_tree {
                dimensions.push(vertices.with_structure(Structure::Vertices(graph)));
            }
        }
    }
    dimensions
}

/// Returns the variants of `list` in which other numbers, or its own items, refer to its items.
/// `all` is every dimension that has a count.
pub fn referenced_lists(input: &Input, list: &Dimension, all: &[Dimension]) -> Vec<Dimension> {
    let (Some(count), Some(region)) = (list.count, list.regions.last()) else {
        return Vec::new();
    };
    if region.is_rows() {
        return Vec::new();
    }
    let mut header_counts: Vec<_> = all.iter().filter_map(|other| other.count).collect();
    header_counts.retain(|other| other.line == count.line);
    let references = find_references(input, &header_counts, &list.regions, list.length);
    let mut variants = Vec::new();
    if !references.is_empty() {
        variants.push(list.with_structure(Structure::Referenced(references)));
    }
    if let Some(structure) = self_references(input, region, list.length) {
        variants.push(list.with_structure(structure));
    }
    variants
}

/// Recognizes one or two lines in which every item could be an index into the list itself.
fn self_references(input: &Input, region: &Region, length: usize) -> Option<Structure> {
    let (&Layout::Words { skip, per_item: 1 }, 1..=2) = (&region.layout, region.lines.len()) else {
        return None;
    };
    let mut items: Vec<_> = input.positions(region.lines.clone()).collect();
    items.retain(|item| item.word >= skip);
    let mut values = BTreeSet::new();
    for &item in &items {
        values.insert(input.natural(item).filter(|&value| value <= length)?);
    }
    if values.len() == length {
        return values.pop_first().map(Structure::Permutation);
    }
    Some(Structure::Referenced(items))
}

/// Finds the numbers from 1 to `length` in the short lines outside `regions`, from the line of the
/// first of `counts` on. The counts themselves are left out.
fn find_references(
    input: &Input,
    counts: &[Position],
    regions: &[Region],
    length: usize,
) -> Vec<Position> {
    let total = input.lines.len();
    let mut references = Vec::new();
    for line in counts[0].line..total {
        let width = input.width(line);
        if width > MAX_HEADER_WIDTH || regions.iter().any(|region| region.lines.contains(&line)) {
            continue;
        }
        for position in input.positions_in_line(line) {
            let value = input.natural(position).unwrap_or(0);
            let counts_remaining_lines = width == 1 && line + 1 + value == total;
            let is_count = counts_remaining_lines || counts.contains(&position);
            if (1..=length).contains(&value) && !is_count {
                references.push(position);
            }
        }
    }
    references
}
