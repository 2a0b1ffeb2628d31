//! The ways in which one person's name is written.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In lower case, without punctuation.
pub fn words_of(name: &str, drops_accents: bool) -> Vec<String> {
    let kept = name
        .nfkd()
        .filter(|&letter| !(drops_accents && is_combining_mark(letter)));
    let lower: String = kept.nfc().flat_map(char::to_lowercase).collect();
    let words = lower.split(|letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter));
    words
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// `ada mae quill` is also `quilladamae`, as Canvas writes it.
pub fn rotations(words: Vec<String>) -> Vec<String> {
    (0..words.len().min(8))
        .map(|at| words[at..].concat() + &words[..at].concat())
        .collect()
}
