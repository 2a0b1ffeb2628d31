//! What `grader similarity` found: pairs of submissions that share code.

use std::sync::Arc;

use serde::Serialize;

use super::submission::{SourceText, UnmatchedFile};

#[derive(Debug, Serialize)]
pub struct SimilarityRanking {
    pub schema: u32,
    /// The most similar pair comes first.
    pub pairs: Vec<SimilarPair>,
    /// How many submissions were compared.
    pub compared: usize,
    pub unmatched: Vec<UnmatchedFile>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SimilarPair {
    pub problem: String,
    /// The two students, sorted by name. Every other array of two is in the same order.
    pub students: [String; 2],
    /// How similar the submissions are, from 0 to 1.
    pub similarity: f64,
    /// How many tokens they share, not counting starter code and what most of the class shares.
    pub shared_tokens: usize,
    /// Where each piece of shared code is in the two submissions.
    pub regions: Vec<[LineRange; 2]>,
    #[serde(skip)]
    pub sources: [Arc<[SourceText]>; 2],
}

/// Some lines of a file. Lines count from 1, and the last is included.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LineRange {
    pub file: String,
    pub first_line: usize,
    pub last_line: usize,
}
