//! Makes a failing input smaller, knowing nothing of its format: it guesses, and a [`Probe`] says what holds.
//!
//! Every step takes the first candidate of a list that still fails, so the result does not depend on how many
//! are tried at once.

mod axis;
mod cases;
mod cuts;
mod graph;
mod guess;
mod sheet;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use axis::Shape;
use sheet::{Spot, has_odd_number};

/// Makes the candidate with an index, unless it is not worth a run.
pub type Candidates<'a> = dyn Fn(usize) -> Option<String> + Sync + 'a;

pub trait Probe {
    /// The first of `count` candidates that is valid and fails in the same way.
    fn first(&mut self, count: usize, candidates: &Candidates<'_>) -> Option<(usize, String)>;
    fn is_out_of_time(&self) -> bool;
}

struct Shrinker<'a> {
    probe: &'a mut dyn Probe,
    text: Arc<str>,
    refused: HashSet<blake3::Hash>,
    /// Seen to count a long part of this shape. They change only with it, however little the validator checks.
    known_counts: HashMap<Spot, Shape>,
}

/// The probe's last find is the result.
pub fn shrink(text: &str, probe: &mut dyn Probe) {
    let mut shrinker = Shrinker {
        probe,
        text: text.into(),
        refused: HashSet::new(),
        known_counts: HashMap::new(),
    };
    while !shrinker.probe.is_out_of_time() {
        let steps = [
            Shrinker::cut,
            Shrinker::simplify,
            Shrinker::cut_finely,
            Shrinker::lower_finely,
        ];
        if !steps.into_iter().any(|step| shrinker.gains(step)) {
            break;
        }
    }
}

impl Shrinker<'_> {
    fn gains(&mut self, step: impl FnOnce(&mut Self)) -> bool {
        let before = Arc::clone(&self.text);
        if !self.probe.is_out_of_time() {
            step(self);
        }
        !Arc::ptr_eq(&before, &self.text)
    }

    /// Goes on from the first candidate that is simpler and still fails, and returns its index.
    fn adopt<T: Sync>(
        &mut self,
        edits: &[T],
        apply: impl Fn(&T) -> String + Sync,
    ) -> Option<usize> {
        let (text, refused, tried) = (&self.text, &self.refused, Mutex::new(Vec::new()));
        let allows_odd =
            self.known_counts.values().any(|shape| shape.is_string) || has_odd_number(text);
        let found = self.probe.first(edits.len(), &|at| {
            let candidate =
                Some(apply(&edits[at])).filter(|candidate| is_simpler(candidate, text))?;
            (allows_odd || !has_odd_number(&candidate)).then_some(())?;
            let digest = Some(blake3::hash(candidate.as_bytes()))
                .filter(|digest| !refused.contains(digest))?;
            let mut tried = tried.lock().unwrap_or_else(PoisonError::into_inner);
            let is_repeat = tried
                .iter()
                .rev()
                .take(256)
                .any(|&(earlier, other)| earlier < at && other == digest);
            tried.push((at, digest));
            (!is_repeat).then_some(candidate)
        });
        let before = found.as_ref().map_or(edits.len(), |(at, _)| *at);
        let tried = tried.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.refused.extend(
            tried
                .into_iter()
                .filter(|(at, _)| *at < before)
                .map(|(_, digest)| digest),
        );
        found.map(|(at, text)| {
            self.text = text.into();
            at
        })
    }
}

/// A well-founded order, so that shrinking ends: shorter, or else earlier in the alphabet.
fn is_simpler(a: &str, b: &str) -> bool {
    a.len()
        .cmp(&b.len())
        .then_with(|| a.chars().map(rank).cmp(b.chars().map(rank)))
        .is_lt()
}

/// In a grid, `.` is the empty cell.
fn rank(letter: char) -> u32 {
    if letter == '.' { 0 } else { letter.into() }
}
