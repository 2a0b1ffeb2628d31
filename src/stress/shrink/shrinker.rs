//! The state that all reduction passes share: the smallest failing input so far, and the oracle
//! that tests candidates to replace it.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::confirmed::ConfirmedCounts;
use super::input::Input;

/// How many of the latest candidates a new one is compared with to find a duplicate.
const DUPLICATE_WINDOW: usize = 256;
/// How many words at the start of an input are searched for a malformed number.
const MALFORMED_NUMBER_SAMPLE: usize = 200;

/// Builds the candidate with a given index, or returns `None` if it is not worth testing.
pub type Candidates<'a> = dyn Fn(usize) -> Option<String> + Sync + 'a;

/// The interestingness test of delta debugging.
pub trait Oracle {
    /// Returns the index and text of the first of `count` candidates that is valid and fails in
    /// the same way as the original input.
    fn first_interesting(
        &mut self,
        count: usize,
        candidates: &Candidates<'_>,
    ) -> Option<(usize, String)>;
    fn is_out_of_time(&self) -> bool;
}

pub struct Shrinker<'a> {
    oracle: &'a mut dyn Oracle,
    text: Arc<str>,
    /// The hashes of candidates that were not interesting, so that none is tested twice.
    rejected: HashSet<blake3::Hash>,
    pub confirmed_counts: ConfirmedCounts,
}

impl<'a> Shrinker<'a> {
    pub fn new(text: &str, oracle: &'a mut dyn Oracle) -> Self {
        Self {
            oracle,
            text: text.into(),
            rejected: HashSet::new(),
            confirmed_counts: ConfirmedCounts::default(),
        }
    }

    /// Returns a snapshot of the smallest failing input so far.
    pub fn text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.oracle.is_out_of_time()
    }

    /// Makes one candidate for each edit by applying it to the current input. The first candidate
    /// that is simpler and interesting becomes the current input, and its index is returned.
    pub fn try_edits<T: Sync>(
        &mut self,
        edits: &[T],
        apply: impl Fn(&mut Input, &T) + Sync,
    ) -> Option<usize> {
        let text = self.text();
        let input = Input::parse(&text);
        let allows_malformed = self.confirmed_counts.has_string() || has_malformed_number(&text);
        let tested = Mutex::new(Vec::new());
        let found = self.oracle.first_interesting(edits.len(), &|index| {
            let mut edited = input.clone();
            apply(&mut edited, &edits[index]);
            let candidate = edited.text();
            let is_malformed = !allows_malformed && has_malformed_number(&candidate);
            if is_malformed || !is_simpler(&candidate, &text) {
                return None;
            }
            let hash = blake3::hash(candidate.as_bytes());
            if self.rejected.contains(&hash) {
                return None;
            }
            let mut tested = tested.lock();
            let mut latest = tested.iter().rev().take(DUPLICATE_WINDOW);
            let is_duplicate = latest.any(|&(earlier, other)| earlier < index && other == hash);
            tested.push((index, hash));
            (!is_duplicate).then_some(candidate)
        });
        // Candidates after the interesting one may have been started, but have no known result.
        let end = found.as_ref().map_or(edits.len(), |(index, _)| *index);
        for (index, hash) in tested.into_inner() {
            if index < end {
                self.rejected.insert(hash);
            }
        }
        let (index, candidate) = found?;
        self.text = candidate.into();
        Some(index)
    }
}

/// The shortlex order: shorter, or else earlier in the alphabet. It is well-founded, so shrinking
/// always ends.
fn is_simpler(a: &str, b: &str) -> bool {
    let alphabetical = || a.chars().map(char_rank).cmp(b.chars().map(char_rank));
    a.len().cmp(&b.len()).then_with(alphabetical).is_lt()
}

/// Orders characters by simplicity. `.` comes first, because it is the empty cell of a grid.
pub fn char_rank(c: char) -> u32 {
    if c == '.' { 0 } else { c.into() }
}

/// Whether the text has a number such as `007`, `-0` or `.5`, which deleting digits can leave.
fn has_malformed_number(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace().take(MALFORMED_NUMBER_SAMPLE);
    words.any(|word| {
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_odd = matches!(
            digits.as_bytes(),
            [b'0', b'0'..=b'9', ..] | [b'.', ..] | [.., b'.']
        );
        (is_odd || word == "-0") && word.parse::<f64>().is_ok()
    })
}
