//! Reduces an edge list by deleting vertices or contracting edges, and renumbers what remains.

use std::collections::HashSet;
use std::ops::Range;

use super::input::{Input, Position, indices_after_deletion};

#[derive(Clone, PartialEq)]
pub struct Graph {
    /// Each of these lines is an edge, and begins with its two endpoints.
    pub edge_lines: Range<usize>,
    /// The number that counts the edges. A tree has none.
    edge_count: Option<Position>,
    vertices: usize,
    /// The number of the first vertex: 0 or 1.
    base: usize,
    /// Other numbers that are taken to be vertices, such as a start and a goal.
    pub references: Vec<Position>,
}

impl Graph {
    /// Returns `None` unless every line could be an edge between two of so many `vertices`.
    pub fn recognise(
        input: &Input,
        edge_lines: Range<usize>,
        edge_count: Option<Position>,
        vertices: usize,
    ) -> Option<Self> {
        let (mut base, mut highest) = (1, 0);
        for position in edge_lines.clone().flat_map(endpoint_positions) {
            let vertex = input.natural(position)?;
            base = base.min(vertex);
            highest = highest.max(vertex);
        }
        (highest < vertices + base).then_some(Self {
            edge_lines,
            edge_count,
            vertices,
            base,
            references: Vec::new(),
        })
    }

    /// Deletes the chosen vertices and their edges. Returns for each vertex whether it is gone.
    pub fn delete_vertices(&self, input: &mut Input, chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        for line in self.edge_lines.clone() {
            input.lines[line].deleted |= self.endpoints(input, line).into_iter().any(&chosen);
        }
        let deleted: Vec<_> = (0..self.vertices).map(chosen).collect();
        self.renumber(input, &indices_after_deletion(&deleted));
        deleted
    }

    /// Merges the endpoints of each chosen edge. Returns for each vertex whether it is gone.
    ///
    /// This keeps a connected graph connected, a tree a tree, and a simple graph simple.
    pub fn contract_edges(&self, input: &mut Input, chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut parents: Vec<_> = (0..self.vertices).collect();
        for (edge, line) in self.edge_lines.clone().enumerate() {
            if chosen(edge) {
                let [a, b] = self.endpoints(input, line).map(|v| find(&mut parents, v));
                parents[a.max(b)] = a.min(b);
            }
        }
        let roots: Vec<_> = (0..self.vertices).map(|v| find(&mut parents, v)).collect();

        // Delete the loops and parallel edges that merging made, but not those that were there.
        let (mut old_edges, mut new_edges) = (HashSet::new(), HashSet::new());
        for line in self.edge_lines.clone() {
            let [a, b] = self.endpoints(input, line);
            let [c, d] = [roots[a], roots[b]];
            let was_unique = old_edges.insert((a.min(b), a.max(b)));
            let is_unique = new_edges.insert((c.min(d), c.max(d)));
            input.lines[line].deleted |= (a != b && c == d) || (was_unique && !is_unique);
        }

        let deleted: Vec<_> = (0..self.vertices).map(|v| roots[v] != v).collect();
        let root_indices = indices_after_deletion(&deleted);
        let new_indices: Vec<_> = roots.iter().map(|&root| root_indices[root]).collect();
        self.renumber(input, &new_indices);
        deleted
    }

    /// Returns the vertices of the edge in `line`, counted from 0.
    fn endpoints(&self, input: &Input, line: usize) -> [usize; 2] {
        let numbers = endpoint_positions(line).map(|position| input.natural(position));
        numbers.map(|number| number.unwrap_or(0).saturating_sub(self.base))
    }

    /// Gives the vertices their new numbers, and updates the count of edges.
    fn renumber(&self, input: &mut Input, new_indices: &[usize]) {
        let endpoints = self.edge_lines.clone().flat_map(endpoint_positions);
        for position in endpoints.chain(self.references.iter().copied()) {
            input.renumber(position, self.base, new_indices);
        }
        if let Some(count) = self.edge_count {
            let edges = &input.lines[self.edge_lines.clone()];
            input.set(count, edges.iter().filter(|line| !line.deleted).count());
        }
    }
}

fn endpoint_positions(line: usize) -> [Position; 2] {
    [0, 1].map(|word| Position { line, word })
}

/// Finds the root of `vertex` in a union-find forest, with path halving.
fn find(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
