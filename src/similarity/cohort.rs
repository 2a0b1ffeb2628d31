//! Scores the submissions to one problem in one language against each other.

use std::collections::{HashMap, HashSet};

use super::filter::PairFilter;
use super::ngram_index::NGRAM_LENGTH;
use super::program::StudentProgram;
use super::tiling::{Tile, tiles};
use crate::results::{LineRange, SimilarPair};

/// Code is common if the students who have it outnumber the rest of the class by this many. A bare
/// majority would hide two copiers in a class of three.
const COMMON_CODE_MARGIN: usize = 4;
/// Code is also common if most users of its language have it, and they are at least this many.
const COMMON_CODE_MIN_STUDENTS: usize = 10;
/// A program needs this many original tokens to score in full, since two people easily write a few
/// tokens alike. Programs with the same text always score in full.
const MIN_ORIGINAL_TOKENS: usize = 24;
/// The number of pairs that are scored in full for each one that is listed. They are chosen by
/// counting shared n-grams, which is quick but rough.
const CANDIDATES_PER_LISTED_PAIR: usize = 10;
/// At least this many pairs are scored in full, however short the list is.
const MIN_CANDIDATES: usize = 1000;
/// A pair with a lower similarity shares only common idioms, and is not listed.
const MIN_SIMILARITY: f64 = 0.2;
/// Tiles that are at most this many lines apart in both programs are shown as one region.
const MAX_REGION_GAP_LINES: usize = 2;

/// Programs that are compared with each other. Each is referred to by its index.
///
/// Only original code counts, which is code that is neither starter code nor common in the class.
pub struct Cohort<'a> {
    programs: &'a [StudentProgram<'a>],
    /// For each original n-gram, the programs that have it.
    programs_with: HashMap<u64, Vec<usize>>,
    /// For each token of each program, whether it is original.
    is_original: Vec<Vec<bool>>,
    /// For each program, the number of tokens against which its shared tokens are measured.
    sizes: Vec<f64>,
}

impl<'a> Cohort<'a> {
    /// `starter` has the n-grams of the starter code. `class_size` counts the submissions to the
    /// problem in all languages.
    pub fn new(programs: &'a [StudentProgram], starter: &HashSet<u64>, class_size: usize) -> Self {
        let mut programs_with = HashMap::<u64, Vec<usize>>::new();
        for (index, program) in programs.iter().enumerate() {
            for ngram in program.ngram_index.distinct_ngrams() {
                programs_with.entry(ngram).or_default().push(index);
            }
        }
        programs_with.retain(|ngram, holders| {
            let count = holders.len();
            let is_common = 2 * count >= class_size + COMMON_CODE_MARGIN
                || (count >= COMMON_CODE_MIN_STUDENTS && 2 * count > programs.len());
            !is_common && !starter.contains(ngram)
        });
        let mut is_original = Vec::new();
        let mut sizes = Vec::new();
        for program in programs {
            let locations = program.ngram_index.locations.iter();
            let mut flags: Vec<_> = locations.map(|token| !token.is_padding).collect();
            let min_size = count_true(&flags).clamp(1, MIN_ORIGINAL_TOKENS);
            for &(ngram, start) in &program.ngram_index.index {
                if !programs_with.contains_key(&ngram) {
                    flags[start..start + NGRAM_LENGTH].fill(false);
                }
            }
            sizes.push(count_true(&flags).max(min_size) as f64);
            is_original.push(flags);
        }
        Self {
            programs,
            programs_with,
            is_original,
            sizes,
        }
    }

    /// The students who have some code, none of which is original.
    pub fn students_without_original_code(&self) -> impl Iterator<Item = &'a str> {
        let all = self.programs.iter().zip(&self.is_original);
        all.filter(|(_, flags)| !flags.is_empty() && !flags.contains(&true))
            .map(|(program, _)| program.student)
    }

    /// The pairs that are similar enough to list, in no particular order.
    pub fn similar_pairs(
        &self,
        problem: &str,
        filter: &PairFilter,
    ) -> impl Iterator<Item = SimilarPair> {
        let candidates = self.candidates(filter).into_iter();
        candidates.filter_map(|(_, indexes)| self.score(problem, indexes))
    }

    /// Compares two programs in full. Returns `None` if they are not similar enough to list.
    fn score(&self, problem: &str, indexes: [usize; 2]) -> Option<SimilarPair> {
        let programs = indexes.map(|index| &self.programs[index]);
        let original_tokens = |tile: &Tile| {
            let [left, right] = indexes.map(|index| &self.is_original[index]);
            let left = count_true(&left[tile.starts[0]..][..tile.length]);
            left.min(count_true(&right[tile.starts[1]..][..tile.length]))
        };
        let mut tiles = tiles(&programs[0].ngram_index, &programs[1].ngram_index);
        let min_original_tokens = |tile: &Tile| {
            let locations = &programs[0].ngram_index.locations[tile.starts[0]..][..tile.length];
            let tokens = locations.iter().filter(|token| !token.is_padding);
            tokens.take(NGRAM_LENGTH / 2).count()
        };
        tiles.retain(|tile| original_tokens(tile) >= min_original_tokens(tile));
        let shared_tokens = tiles.iter().map(original_tokens).sum();
        let similarity = if programs[0].has_same_text_as(programs[1]) {
            1.0
        } else {
            (self.share(shared_tokens, indexes) * 1000.0).round() / 1000.0
        };
        (similarity >= MIN_SIMILARITY).then(|| SimilarPair {
            problem: problem.into(),
            students: programs.map(|program| program.student.into()),
            similarity,
            shared_tokens,
            regions: regions(programs, &tiles),
            sources: programs.map(|program| program.sources.clone()),
        })
    }

    /// `count` as a share of the geometric mean of two programs' sizes.
    fn share(&self, count: usize, [left, right]: [usize; 2]) -> f64 {
        count as f64 / (self.sizes[left] * self.sizes[right]).sqrt()
    }

    /// The pairs that share the most n-grams for their size, each with that share.
    fn candidates(&self, filter: &PairFilter) -> Vec<(f64, [usize; 2])> {
        let limit = MIN_CANDIDATES.max(filter.top.saturating_mul(CANDIDATES_PER_LISTED_PAIR));
        let mut students = self.programs.iter().map(|program| program.student);
        let includes_all = students.all(|student| filter.includes(student));
        let mut candidates = Vec::new();
        for (index, program) in self.programs.iter().enumerate() {
            if !filter.includes(program.student) {
                continue;
            }
            // If every student is included, each earlier program has been paired with this one.
            let first_other = if includes_all { index + 1 } else { 0 };
            let mut shared_ngrams = vec![0_u32; self.programs.len()];
            for ngram in program.ngram_index.distinct_ngrams() {
                let holders = self
                    .programs_with
                    .get(&ngram)
                    .map_or(&[][..], Vec::as_slice);
                for &other in &holders[holders.partition_point(|&other| other < first_other)..] {
                    shared_ngrams[other] += 1;
                }
            }
            for (other, count) in shared_ngrams.into_iter().enumerate() {
                // A pair of two included students is added only when the first of them is visited.
                if count > 0 && (other > index || !filter.includes(self.programs[other].student)) {
                    let pair = [index.min(other), index.max(other)];
                    candidates.push((self.share(count as usize, pair), pair));
                }
            }
            // Pruning now and then keeps the memory small in a large class.
            if candidates.len() / 4 > limit {
                keep_best(&mut candidates, limit);
            }
        }
        keep_best(&mut candidates, limit);
        candidates
    }
}

fn keep_best(candidates: &mut Vec<(f64, [usize; 2])>, limit: usize) {
    if candidates.len() > limit {
        candidates.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        candidates.truncate(limit);
    }
}

fn count_true(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

/// The lines that the tiles cover in both programs. Tiles that are close together are merged.
fn regions(programs: [&StudentProgram; 2], tiles: &[Tile]) -> Vec<[LineRange; 2]> {
    let is_continued_by = |(span, next): (&LineRange, &LineRange)| {
        let nearby_lines = span.first_line..=span.last_line + MAX_REGION_GAP_LINES;
        next.file == span.file && nearby_lines.contains(&next.first_line)
    };
    let mut regions: Vec<[LineRange; 2]> = Vec::new();
    for tile in tiles {
        let spans = [0, 1].map(|side| span_of(programs[side], tile.starts[side], tile.length));
        match regions.last_mut() {
            Some(last) if last.iter().zip(&spans).all(is_continued_by) => {
                for (span, next) in last.iter_mut().zip(spans) {
                    span.last_line = span.last_line.max(next.last_line);
                }
            }
            _ => regions.push(spans),
        }
    }
    regions
}

/// The file and the lines of `length` tokens from the index `start` on.
fn span_of(program: &StudentProgram, start: usize, length: usize) -> LineRange {
    let locations = &program.ngram_index.locations[start..];
    LineRange {
        file: program.sources[locations[0].file as usize].name.clone(),
        first_line: locations[0].line as usize,
        last_line: locations[length - 1].line as usize,
    }
}
