//! The different ways in which one person's name is written.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::words_of;

/// Maximum number of rotations of one name, so that a cell with a long text costs little.
const MAX_ROTATIONS: usize = 8;

/// The words of a name, in lower case and without punctuation or accents.
pub fn unaccented_words(name: &str) -> Vec<String> {
    let unaccented: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    words_of(&unaccented)
}

/// Only the letters and digits of `text`, in lower case and without accents.
pub fn letters_of(text: &str) -> String {
    unaccented_words(text).concat()
}

/// The words run together, starting from each of the first few in turn. Canvas writes
/// `Ada Mae Quill` as `quilladamae`.
pub fn rotations(words: &[String]) -> Vec<String> {
    let starts = 0..words.len().min(MAX_ROTATIONS);
    Vec::from_iter(starts.map(|start| words[start..].concat() + &words[..start].concat()))
}

/// The part of an e-mail address before the `@`, or else the whole id.
pub fn login_of(id: &str) -> &str {
    id.split_once('@').map_or(id, |(login, _)| login)
}
