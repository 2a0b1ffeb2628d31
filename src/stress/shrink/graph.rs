//! Edge lists: vertices go or merge, and the rest are numbered anew.

use std::collections::HashSet;
use std::ops::Range;

use super::axis::new_positions;
use super::sheet::{Sheet, Spot};

#[derive(Clone, PartialEq)]
pub struct Graph {
    /// Each begins with two vertices.
    pub edges: Range<usize>,
    /// Absent for a tree.
    edge_count: Option<Spot>,
    /// The number of the first vertex.
    base: usize,
    /// Other numbers that are taken for vertices, such as a start and a goal.
    mentions: Vec<Spot>,
}

impl Graph {
    /// `None` unless every line could be an edge among so many vertices.
    pub fn of(
        sheet: &Sheet<'_>,
        edges: Range<usize>,
        edge_count: Option<Spot>,
        vertices: usize,
    ) -> Option<Self> {
        let (mut least, mut most) = (1, 0);
        for spot in edges.clone().flat_map(ends) {
            let vertex = sheet.natural(spot).filter(|&vertex| vertex <= vertices)?;
            (least, most) = (least.min(vertex), most.max(vertex));
        }
        (most < vertices + least).then_some(Self {
            edges,
            edge_count,
            base: least,
            mentions: Vec::new(),
        })
    }

    pub fn with_mentions(self, mentions: Vec<Spot>) -> Self {
        Self { mentions, ..self }
    }

    /// Returns which vertices are gone.
    pub fn without_vertices(
        &self,
        sheet: &mut Sheet<'_>,
        dropped: &mut [bool],
        vertices: usize,
        taken: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        for line in self.edges.clone() {
            dropped[line] |= self.edge(sheet, line).into_iter().any(&taken);
        }
        let gone: Vec<_> = (0..vertices).map(taken).collect();
        self.renumber(sheet, dropped, &new_positions(&gone));
        gone
    }

    /// Keeps a connected graph connected, a tree a tree and a simple graph simple. Returns which vertices are gone.
    pub fn with_edges_merged(
        &self,
        sheet: &mut Sheet<'_>,
        dropped: &mut [bool],
        vertices: usize,
        taken: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut leaders: Vec<_> = (0..vertices).collect();
        for line in self
            .edges
            .clone()
            .filter(|line| taken(line - self.edges.start))
        {
            let [a, b] = self.edge(sheet, line).map(|end| leader(&mut leaders, end));
            leaders[a.max(b)] = a.min(b);
        }
        let (mut old, mut new) = (HashSet::new(), HashSet::new());
        for line in self.edges.clone() {
            let [a, b] = self.edge(sheet, line);
            let [c, d] = [a, b].map(|end| leader(&mut leaders, end));
            let (was_single, is_single) = (
                old.insert((a.min(b), a.max(b))),
                new.insert((c.min(d), c.max(d))),
            );
            dropped[line] |= (a != b && c == d) || (was_single && !is_single);
        }
        let gone: Vec<_> = (0..vertices)
            .map(|vertex| leaders[vertex] != vertex)
            .collect();
        let own = new_positions(&gone);
        let positions: Vec<_> = (0..vertices)
            .map(|vertex| own[leader(&mut leaders, vertex)])
            .collect();
        self.renumber(sheet, dropped, &positions);
        gone
    }

    /// From 0.
    fn edge(&self, sheet: &Sheet<'_>, line: usize) -> [usize; 2] {
        ends(line).map(|spot| sheet.natural(spot).unwrap_or(0).saturating_sub(self.base))
    }

    fn renumber(&self, sheet: &mut Sheet<'_>, dropped: &[bool], positions: &[usize]) {
        sheet.renumber(
            self.edges
                .clone()
                .flat_map(ends)
                .chain(self.mentions.iter().copied()),
            self.base,
            positions,
        );
        if let Some(count) = self.edge_count {
            sheet.set(
                count,
                self.edges.clone().filter(|&line| !dropped[line]).count(),
            );
        }
    }
}

fn ends(line: usize) -> [Spot; 2] {
    [0, 1].map(|word| Spot { line, word })
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}
