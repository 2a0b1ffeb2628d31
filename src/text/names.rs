//! Matches and sorts the names of students, problems and tests.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Returns a key that is equal for names which differ only in letter case, in Unicode
/// normalization form, or in the choice between `-`, `_` and a space.
pub fn name_key(name: &str) -> String {
    let lowercase: String = name.trim().nfc().flat_map(char::to_lowercase).collect();
    lowercase.replace(|c: char| c == '_' || c.is_whitespace(), "-")
}

/// The words of a name, in lower case and without punctuation.
pub fn words_of(name: &str) -> Vec<String> {
    let lower: String = name.nfkc().flat_map(char::to_lowercase).collect();
    let words = lower.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let words = words.filter(|word| !word.is_empty());
    words.map(Into::into).collect()
}

/// Whether `name` is one of the space-separated `words`, in any letter case.
pub fn is_one_of(name: &str, words: &str) -> bool {
    let mut words = words.split_ascii_whitespace();
    words.any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether it is the file that Windows leaves beside a download that is copied into WSL. Some tools
/// replace the colon with a private-use character.
pub fn is_zone_identifier(name: &str) -> bool {
    let start = name.strip_suffix("Zone.Identifier");
    start.is_some_and(|start| start.ends_with([':', '\u{f03a}']))
}

/// Orders runs of digits by value, so that 2 comes before 10, and ignores ASCII letter case. Ties
/// are broken by byte order, so only equal names compare as equal.
///
/// The order of tests decides which failure gives the verdict, so it must not change. The `natord`
/// crate differs: it reads a leading zero as the start of a fraction (`010` before `9`), skips
/// white space, folds case beyond ASCII, and leaves ties.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let (Some(x), Some(y)) = (left.first(), right.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y) = (take_number(&mut left), take_number(&mut right));
            x.len().cmp(&y.len()).then(x.cmp(y))
        } else {
            left = &left[1..];
            right = &right[1..];
            x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// Removes the leading digits from `text` and returns them without their leading zeros.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let zeros = text.iter().take_while(|&&byte| byte == b'0').count();
    let digits = &text[zeros..length];
    *text = &text[length..];
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_sorted(names: &[&str]) {
        let mut sorted: Vec<_> = names.iter().copied().rev().collect();
        sorted.sort_by(|a, b| natural_order(a, b));
        assert_eq!(sorted, names);
    }

    #[test]
    fn numbers_of_any_length_sort_by_value() {
        let huge = "99999999999999999999999";
        assert_sorted(&["9", "10", huge, "a2", "a02x", "A10", "b"]);
    }

    #[test]
    fn leading_zeros_spaces_and_ties_have_a_fixed_order() {
        assert_sorted(&["09", "9", "010", "A", "a", "a c", "ab"]);
    }

    #[test]
    fn keys_ignore_case_separators_and_unicode_form() {
        assert_eq!(name_key("Cafe\u{301} au_lait"), name_key("café-AU-lait"));
    }
}
