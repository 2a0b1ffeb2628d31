//! The phrases that the similarity table and page share. They present pairs as leads to look into,
//! never as proof of copying.

use crate::report::wording::count;
use crate::results::{SimilarPair, SimilarityRanking};

pub const CAUTION: &str = "These are leads to look into, not findings. Solutions to a short \
    problem are often alike by chance, so read the code before you conclude anything.";

/// A pair with at least this similarity, on a scale from 0 to 1, is highlighted.
pub const HIGH_SIMILARITY: f64 = 0.6;

pub fn summary(ranking: &SimilarityRanking) -> String {
    let compared = count(ranking.compared, "submission");
    if ranking.pairs.is_empty() {
        return format!("{compared} compared; no pair stands out.");
    }
    let listed = count(ranking.pairs.len(), "pair");
    format!("{compared} compared; {listed} listed, most alike first.")
}

pub fn percent(pair: &SimilarPair) -> String {
    format!("{}%", (pair.similarity * 100.0).round())
}
