//! The different ways in which one person's name is written.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::words_of;

/// Maximum number of word orders that are tried for a name from a file.
const MAX_WORD_ORDERS: usize = 8;

/// The words of a name, in lower case and without punctuation or accents.
pub fn unaccented_words(name: &str) -> Vec<String> {
    let unaccented: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    words_of(&unaccented)
}

/// Only the letters and digits of `text`, in lower case and without accents.
pub fn letters_of(text: &str) -> String {
    unaccented_words(text).concat()
}

/// The words run together, starting from each in turn. Canvas writes `Ada Mae Quill` as
/// `quilladamae`.
pub fn rotations(words: &[String]) -> impl Iterator<Item = String> {
    (0..words.len()).map(|start| words[start..].concat() + &words[..start].concat())
}

/// The first few `rotations`, so that a cell with a long text costs little.
pub fn word_orders(words: &[String]) -> Vec<String> {
    rotations(words).take(MAX_WORD_ORDERS).collect()
}
