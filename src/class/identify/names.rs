//! Checks the name on a hand-in against the name in the row that its id points to.

use crate::class::owner::{Owner, Platform};
use crate::class::roster::RosterRow;
use crate::class::spelling::{letters_of, unaccented_words};
use crate::text::words_of;

/// Whether both have a person's name, and the two cannot be the same person's.
pub fn names_contradict(owner: &Owner, row: &RosterRow) -> bool {
    let is_ascii = letters_of(&owner.name).is_ascii();
    // A single word may be a login, and a name in another script cannot be compared.
    let is_comparable =
        |name: &String| words_of(name).len() > 1 && letters_of(name).is_ascii() == is_ascii;
    if !row.names.iter().any(is_comparable) {
        return false;
    }
    match owner.platform {
        Some(Platform::Canvas) => !row.names.iter().any(|name| is_joined(&owner.name, name)),
        _ => !resembles(owner, row),
    }
}

/// Whether the two names have a word in common, or one is the other's words run together.
fn resembles(owner: &Owner, row: &RosterRow) -> bool {
    row.names.iter().any(|listed| {
        let words = unaccented_words(listed);
        let is_shared = |word: &String| word.len() > 1 && words.contains(word);
        let mut names = owner.names();
        names.any(|own| is_joined(own, listed) || unaccented_words(own).iter().any(is_shared))
    })
}

/// Whether `joined` has all words of `name`, or nothing but words of it, as `quillada` does for
/// `Ada Mae Quill`. Letters beyond ASCII may have lost their accents or been dropped.
fn is_joined(joined: &str, name: &str) -> bool {
    let joined = letters_of(joined);
    let only_ascii = name.replace(|c: char| !c.is_ascii(), "");
    [name, &only_ascii].into_iter().any(|name| {
        let mut words = unaccented_words(name);
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let remove = |rest: String, word: &String| rest.replacen(word, "", 1);
        let has_all = words.len() > 1 && words.iter().all(|word| joined.contains(word));
        has_all || words.iter().fold(joined.clone(), remove).is_empty()
    })
}
