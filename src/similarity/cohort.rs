//! Scores the submissions to one problem in one language against each other.

use std::collections::{HashMap, HashSet};

use super::Listed;
use super::entry::Entry;
use super::fingerprint::GRAM;
use super::tiling::{Tile, tiles};
use crate::results::{Pair, Span};

/// Code is common if those who have it outnumber the rest of the class by this many. A bare majority
/// would hide two copiers in a class of three.
const LEAD: usize = 4;
/// Or if most users of its language have it, and they are at least this many.
const CROWD: usize = 10;
/// Two people easily write a few tokens alike, so less code than this beside the starter's cannot score in full.
const FEWEST_OWN_TOKENS: usize = 24;
/// Counting shared grams is quick but rough, so many more pairs are scored in full than will be listed.
const CANDIDATES_PER_PLACE: usize = 10;
const FEWEST_CANDIDATES: usize = 1000;
/// Below this, a pair has only stock phrases in common.
const MIN_SIMILARITY: f64 = 0.2;
/// Tiles this near in both programs are shown as one region.
const NEAR_LINES: usize = 2;

pub struct Cohort<'a> {
    entries: &'a [Entry<'a>],
    /// For each gram that counts, the entries that have it.
    holders: HashMap<u64, Vec<usize>>,
    /// For each token of each entry, whether it counts.
    own: Vec<Vec<bool>>,
}

impl<'a> Cohort<'a> {
    /// `class_size` counts the submissions to the problem in all languages.
    pub fn new(entries: &'a [Entry<'a>], starter: &HashSet<u64>, class_size: usize) -> Self {
        let mut holders = HashMap::<u64, Vec<usize>>::new();
        for (at, entry) in entries.iter().enumerate() {
            entry
                .print
                .distinct()
                .for_each(|gram| holders.entry(gram).or_default().push(at));
        }
        let is_common = |count: usize| {
            2 * count >= class_size + LEAD || count >= CROWD && 2 * count > entries.len()
        };
        holders.retain(|gram, holders| !starter.contains(gram) && !is_common(holders.len()));
        let own_tokens = |entry: &Entry| {
            let mut own = vec![true; entry.print.grams.len()];
            for &(_, at) in entry
                .print
                .index
                .iter()
                .filter(|(gram, _)| !holders.contains_key(gram))
            {
                own[at..at + GRAM].fill(false);
            }
            own
        };
        Self {
            own: entries.iter().map(own_tokens).collect(),
            entries,
            holders,
        }
    }

    /// The students of whose code nothing counts.
    pub fn without_own_code(&self) -> impl Iterator<Item = &'a str> {
        let all = self.entries.iter().zip(&self.own);
        all.filter(|(_, own)| !own.is_empty() && !own.contains(&true))
            .map(|(entry, _)| entry.student)
    }

    pub fn pairs(&self, problem: &str, listed: &Listed) -> Vec<Pair> {
        let size = |own: &Vec<bool>| count(own).max(FEWEST_OWN_TOKENS.min(own.len())).max(1) as f64;
        let sizes: Vec<f64> = self.own.iter().map(size).collect();
        let pair = |(a, b): (usize, usize)| {
            let both = [&self.entries[a], &self.entries[b]];
            let counted = |tile: &Tile| {
                let [left, right] = [(a, 0), (b, 1)]
                    .map(|(at, side)| &self.own[at][tile.starts[side]..][..tile.length]);
                count(left).min(count(right))
            };
            let mut tiles = tiles(&both[0].print, &both[1].print);
            tiles.retain(|tile| counted(tile) >= GRAM / 2);
            let shared_tokens = tiles.iter().map(counted).sum();
            let similarity =
                (shared_tokens as f64 / (sizes[a] * sizes[b]).sqrt() * 1000.0).round() / 1000.0;
            (similarity >= MIN_SIMILARITY).then(|| Pair {
                problem: problem.into(),
                students: both.map(|entry| entry.student.into()),
                similarity,
                shared_tokens,
                regions: regions(both, &tiles),
                sources: both.map(|entry| entry.sources.clone()),
            })
        };
        self.candidates(&sizes, listed)
            .into_iter()
            .filter_map(pair)
            .collect()
    }

    /// The pairs that share most grams for their size.
    fn candidates(&self, sizes: &[f64], listed: &Listed) -> Vec<(usize, usize)> {
        let most = listed
            .top
            .saturating_mul(CANDIDATES_PER_PLACE)
            .max(FEWEST_CANDIDATES);
        let mut pairs = Vec::new();
        for (at, entry) in self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| listed.wants(entry.student))
        {
            let mut shared = vec![0_u32; self.entries.len()];
            for holders in entry
                .print
                .distinct()
                .filter_map(|gram| self.holders.get(&gram))
            {
                for &other in holders {
                    shared[other] += 1;
                }
            }
            let promise = |(other, grams): (usize, u32)| {
                (
                    f64::from(grams) / (sizes[at] * sizes[other]).sqrt(),
                    (at.min(other), at.max(other)),
                )
            };
            let is_new = |other: usize| other > at || !listed.wants(self.entries[other].student);
            pairs.extend(
                shared
                    .into_iter()
                    .enumerate()
                    .filter(|&(other, grams)| grams > 0 && is_new(other))
                    .map(promise),
            );
            if pairs.len() / 4 > most {
                keep_best(&mut pairs, most);
            }
        }
        keep_best(&mut pairs, most);
        pairs.into_iter().map(|(_, pair)| pair).collect()
    }
}

fn keep_best<T: Ord>(scored: &mut Vec<(f64, T)>, most: usize) {
    if scored.len() > most {
        scored.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        scored.truncate(most);
    }
}

fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

fn regions(entries: [&Entry; 2], tiles: &[Tile]) -> Vec<[Span; 2]> {
    let span = |tile: &Tile, side: usize| {
        let places = &entries[side].print.places[tile.starts[side]..][..tile.length];
        let (first, last) = (places[0], places[tile.length - 1]);
        let file = entries[side].sources[first.file as usize].name.clone();
        Span {
            file,
            first_line: first.line as usize,
            last_line: last.line as usize,
        }
    };
    let mut regions: Vec<_> = tiles
        .iter()
        .map(|tile| [span(tile, 0), span(tile, 1)])
        .collect();
    regions.dedup_by(|next, kept| {
        let adjoins = |(next, kept): (&Span, &Span)| {
            next.file == kept.file
                && (kept.first_line..=kept.last_line + NEAR_LINES).contains(&next.first_line)
        };
        let merges = next.iter().zip(&*kept).all(adjoins);
        if merges {
            kept.iter_mut()
                .zip(next)
                .for_each(|(kept, next)| kept.last_line = kept.last_line.max(next.last_line));
        }
        merges
    });
    regions
}
