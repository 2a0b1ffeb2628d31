//! A program as the hashes of its runs of tokens, blind to the choice of names.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::dialect::Dialect;
use super::lexer::{Kind, Token, tokens};
use crate::results::SourceText;

/// Tokens in a gram, and so in the shortest match.
pub const GRAM: usize = 8;

#[derive(Clone, Copy)]
pub struct Place {
    /// An index into the sources.
    pub file: u32,
    pub line: u32,
}

#[derive(Default)]
pub struct Fingerprint {
    /// For each token.
    pub places: Vec<Place>,
    /// For each token, the gram that starts at it. None runs from one file into the next.
    pub grams: Vec<Option<u64>>,
    /// Each gram with its start, sorted.
    pub index: Vec<(u64, usize)>,
}

impl Fingerprint {
    pub fn new(sources: &[SourceText], dialect: &Dialect) -> Self {
        let mut print = Self::default();
        for (file, source) in (0..).zip(sources) {
            let tokens = tokens(&source.text, dialect);
            print.places.extend(tokens.iter().map(|token| Place {
                file,
                line: token.line,
            }));
            print.grams.extend(
                symbols(&tokens)
                    .windows(GRAM)
                    .map(|window| Some(gram(window))),
            );
            print.grams.resize(print.places.len(), None);
        }
        print.index = print
            .grams
            .iter()
            .enumerate()
            .filter_map(|(at, gram)| Some(((*gram)?, at)))
            .collect();
        print.index.sort_unstable();
        print
    }

    /// Each gram once.
    pub fn distinct(&self) -> impl Iterator<Item = u64> {
        self.index.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)
    }
}

enum Symbol {
    /// How many tokens ago the same name stood.
    Name(usize),
    Other(u64),
}

fn symbols<'a>(tokens: &[Token<'a>]) -> Vec<Symbol> {
    let mut last_seen = HashMap::new();
    let symbol = |(at, token): (usize, &Token<'a>)| match token.kind {
        Kind::Name(name) => Symbol::Name(
            last_seen
                .insert(name, at)
                .map_or(usize::MAX, |before| at - before),
        ),
        kind => {
            let mut hasher = DefaultHasher::new();
            kind.hash(&mut hasher);
            Symbol::Other(hasher.finish())
        }
    };
    tokens.iter().enumerate().map(symbol).collect()
}

/// A name counts only by where it last stood in the gram: `a = a * b` matches `x = x * y`, but not `x = y * x`.
fn gram(window: &[Symbol]) -> u64 {
    window
        .iter()
        .enumerate()
        .fold(1, |hash: u64, (at, symbol)| {
            let value = match *symbol {
                Symbol::Name(distance) if distance <= at => distance as u64,
                Symbol::Name(_) => 0,
                Symbol::Other(value) => value,
            };
            (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
}
