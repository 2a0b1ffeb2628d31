//! Represents a program by the hashes of its n-grams, which are its runs of a few consecutive
//! tokens. The hashes do not depend on the choice of names.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::dialect::Dialect;
use super::normalize::{Symbol, normalize};
use crate::results::SourceText;

/// The number of tokens in an n-gram, and so in the shortest match.
pub const NGRAM_LENGTH: usize = 8;

#[derive(Clone, Copy)]
pub struct TokenLocation {
    /// An index into the program's sources.
    pub file: u32,
    pub line: u32,
    /// It is no token of the source. A file that is shorter than an n-gram is padded to that
    /// length, so that it matches a whole file of the same tokens.
    pub is_padding: bool,
}

#[derive(Default)]
pub struct NgramIndex {
    /// The location of each token.
    pub locations: Vec<TokenLocation>,
    /// For each token, the hash of the n-gram that starts at it. It is `None` near the end of a
    /// file, since no n-gram runs into the next file.
    pub ngrams: Vec<Option<u64>>,
    /// The hash of each n-gram with the index of its first token, in ascending order.
    pub index: Vec<(u64, usize)>,
}

impl NgramIndex {
    pub fn new(sources: &[SourceText], dialect: Dialect<'_>) -> Self {
        let mut ngram_index = Self::default();
        for (file, source) in (0..).zip(sources) {
            let mut last_uses = HashMap::new();
            let mut codes = Vec::new();
            let symbols = normalize(&source.text, dialect);
            for (index, &(symbol, line)) in symbols.iter().enumerate() {
                ngram_index.locations.push(TokenLocation {
                    file,
                    line,
                    is_padding: false,
                });
                codes.push(match symbol {
                    Symbol::Name(name) => {
                        let last_use = last_uses.insert(name, index);
                        SymbolCode::Name(last_use.map_or(usize::MAX, |last| index - last))
                    }
                    _ => SymbolCode::Other(SYMBOL_HASHER.hash_one(symbol)),
                });
            }
            if let Some(&(_, line)) = symbols.last() {
                for _ in symbols.len()..NGRAM_LENGTH {
                    ngram_index.locations.push(TokenLocation {
                        file,
                        line,
                        is_padding: true,
                    });
                    codes.push(SymbolCode::Other(PADDING_HASH));
                }
            }
            for hash in codes.windows(NGRAM_LENGTH).map(hash_ngram) {
                ngram_index.index.push((hash, ngram_index.ngrams.len()));
                ngram_index.ngrams.push(Some(hash));
            }
            ngram_index.ngrams.resize(ngram_index.locations.len(), None);
        }
        ngram_index.index.sort_unstable();
        ngram_index
    }

    /// The hash of each n-gram, without repeats.
    pub fn distinct_ngrams(&self) -> impl Iterator<Item = u64> {
        self.index.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0)
    }
}

/// It has no random seed, so that equal symbols of two programs get equal hashes.
const SYMBOL_HASHER: BuildHasherDefault<DefaultHasher> = BuildHasherDefault::new();

const PADDING_HASH: u64 = u64::MAX;

/// What a symbol contributes to the hash of an n-gram.
enum SymbolCode {
    /// The number of tokens since the same name was last used.
    Name(usize),
    /// The hash of any other symbol.
    Other(u64),
}

/// A name counts only by where it was last used within the n-gram. So `a = a * b` matches
/// `x = x * y`, but not `x = y * x`.
fn hash_ngram(codes: &[SymbolCode]) -> u64 {
    let mut hash = 1_u64;
    for (index, code) in codes.iter().enumerate() {
        let value = match *code {
            SymbolCode::Name(distance) if distance <= index => distance as u64,
            SymbolCode::Name(_) => 0,
            SymbolCode::Other(value) => value,
        };
        hash = (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    hash
}
