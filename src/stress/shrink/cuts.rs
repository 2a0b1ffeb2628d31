//! Takes things out of an input: large pieces first, along every axis in turn.

use std::ops::Range;
use std::sync::Arc;

use super::axis::{Axis, Cut, Part, Shape};
use super::sheet::{Sheet, Spot};
use super::{Shrinker, guess};

/// A number that matches a shorter list may do so by chance.
const CONVINCING_LENGTH: usize = 8;
/// Up to this length, every stretch and every pair of items is tried.
const SHORT: usize = 8;
/// Of a square's rows and columns, in every combination.
const MAX_STRIPS: usize = 16;

impl Shrinker<'_> {
    pub(super) fn cut(&mut self) {
        let mut bytes = self.text.len();
        while bytes > 0 && !self.probe.is_out_of_time() {
            self.sweep(|sheet, axis| pieces_of(bytes, sheet, axis));
            bytes = (bytes / 2).min(self.text.len());
        }
    }

    pub(super) fn cut_finely(&mut self) {
        self.sweep(|_, axis| odd_cuts(axis));
    }

    /// One pass over all axes. After a success it goes on from the same place, not from the start.
    fn sweep(&mut self, cuts_of: impl Fn(&Sheet<'_>, &Axis) -> Vec<Cut>) {
        let mut place = (0, 0);
        while !self.probe.is_out_of_time() {
            let text = Arc::clone(&self.text);
            let sheet = Sheet::read(&text);
            let axes = self.axes(&sheet);
            let all = axes.iter().enumerate().flat_map(|(index, axis)| {
                cuts_of(&sheet, axis)
                    .into_iter()
                    .enumerate()
                    .map(move |(at, cut)| ((index, at), axis, cut))
            });
            let cuts: Vec<_> = all.filter(|(here, ..)| *here >= place).collect();
            let Some(at) = self.adopt(&cuts, |(_, axis, cut)| axis.apply(&sheet, cut)) else {
                return;
            };
            let (here, axis, _) = &cuts[at];
            self.known_counts
                .extend(axis.count.zip(convincing_shape(&sheet, axis)));
            place = *here;
        }
    }

    /// Without the guesses that would leave a known count wrong.
    pub(super) fn axes(&self, sheet: &Sheet<'_>) -> Vec<Axis> {
        let mut axes = guess::axes(sheet);
        let known: Vec<_> = axes
            .iter()
            .filter_map(|axis| Some((self.known_count(axis)?, axis.clone())))
            .collect();
        axes.retain(|axis| {
            known
                .iter()
                .all(|(count, counted)| match (axis.count, &axis.parts[..]) {
                    (None, [cut]) => {
                        let takes_the_count =
                            !cut.shape().is_string && cut.lines.contains(&count.line);
                        let is_counted =
                            |part: &Part| part.shape() == cut.shape() && part.overlaps(&cut.lines);
                        !takes_the_count && !counted.parts.iter().any(is_counted)
                    }
                    // An item of a known list counts nothing.
                    (Some(own), _) if own != *count => {
                        let is_list = |part: &&Part| {
                            !part.is_rows() && part.shape() == self.known_counts[count]
                        };
                        own.line == count.line
                            || counted
                                .parts
                                .iter()
                                .filter(is_list)
                                .all(|it| !it.lines.contains(&own.line))
                    }
                    (own, parts) => {
                        own.is_none() || parts.is_empty() || self.known_count(axis).is_some()
                    }
                })
        });
        axes
    }

    pub(super) fn known_count(&self, axis: &Axis) -> Option<Spot> {
        let shape = self.known_counts.get(&axis.count?)?;
        axis.count
            .filter(|_| axis.parts.iter().any(|part| part.shape() == *shape))
    }
}

/// Any number is the length of some rows, so rows convince only if they end with the file.
fn convincing_shape(sheet: &Sheet<'_>, axis: &Axis) -> Option<Shape> {
    let exact = axis
        .parts
        .iter()
        .rfind(|part| !part.is_rows() || part.lines.end == sheet.lines.len());
    exact
        .filter(|_| axis.length >= CONVINCING_LENGTH)
        .map(Part::shape)
}

/// Cuts that each take about `bytes`. None if one item is larger, or the whole axis much smaller.
fn pieces_of(bytes: usize, sheet: &Sheet<'_>, axis: &Axis) -> Vec<Cut> {
    let (span, whole) = (axis.span(), axis.bytes(sheet));
    let size = span.len() * bytes / whole;
    let is_due = size > 0 || (bytes == 1 && span.len() <= whole && whole < 2 * span.len());
    if !is_due || bytes > 2 * whole {
        return Vec::new();
    }
    let strips = stretches(span, size.max(1));
    let crossing = (axis.is_square() && strips.len() <= 4).then(|| crosswise(&strips));
    strips
        .iter()
        .cloned()
        .map(Cut::of)
        .chain(crossing.into_iter().flatten())
        .collect()
}

fn stretches(span: Range<usize>, size: usize) -> Vec<Range<usize>> {
    let size = size.min(span.len());
    span.clone()
        .step_by(size)
        .map(|start| start.min(span.end - size))
        .map(|start| start..start + size)
        .collect()
}

fn crosswise(strips: &[Range<usize>]) -> Vec<Cut> {
    let with = |rows: &Range<usize>| {
        let others = strips.iter().filter(|columns| *columns != rows);
        others
            .map(|columns| Cut {
                stretches: [rows.clone(), columns.clone()],
                crosswise: true,
            })
            .collect::<Vec<_>>()
    };
    strips.iter().flat_map(with).collect()
}

/// For what goes only together: a row with another column, two brackets, two items that keep a parity.
fn odd_cuts(axis: &Axis) -> Vec<Cut> {
    let span = axis.span();
    let singles = stretches(span.clone(), 1);
    if axis.is_square() {
        let stride = singles.len().div_ceil(MAX_STRIPS);
        let spread: Vec<_> = singles.iter().step_by(stride).cloned().collect();
        let all = (stride > 1 && singles.len() <= 4 * MAX_STRIPS).then(|| crosswise(&singles));
        return crosswise(&spread)
            .into_iter()
            .chain(all.into_iter().flatten())
            .collect();
    }
    let mut cuts: Vec<_> = singles.iter().cloned().map(Cut::of).collect();
    for (at, first) in singles.iter().enumerate() {
        let partners = singles[at + 1..]
            .iter()
            .take(if span.len() <= SHORT { SHORT } else { 1 });
        cuts.extend(partners.map(|second| Cut {
            stretches: [first.clone(), second.clone()],
            crosswise: false,
        }));
        if span.len() <= SHORT {
            cuts.extend((first.start + 3..=span.end).map(|end| Cut::of(first.start..end)));
        }
    }
    cuts
}
