//! What `grader similarity` finds: pairs of submissions that share code.

use std::sync::Arc;

use serde::Serialize;

use super::{SourceText, Unmatched};

#[derive(Debug, Serialize)]
pub struct Ranking {
    pub schema: u32,
    /// Most alike first.
    pub pairs: Vec<Pair>,
    /// How many submissions were compared.
    pub compared: usize,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Pair {
    pub problem: String,
    /// In order of name. Every other array of two follows this one.
    pub students: [String; 2],
    /// From 0 to 1.
    pub similarity: f64,
    /// Starter code and what most of the class shares are not counted.
    pub shared_tokens: usize,
    pub regions: Vec<[Span; 2]>,
    #[serde(skip)]
    pub sources: [Arc<[SourceText]>; 2],
}

/// Lines count from 1, and the last is included.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    pub file: String,
    pub first_line: usize,
    pub last_line: usize,
}
