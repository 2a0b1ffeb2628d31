//! How names are matched and ordered.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Equal for names that differ only in letter case, Unicode form, or `-`, `_` and space.
pub fn name_key(name: &str) -> String {
    let alike = |letter: char| {
        if letter == '_' || letter.is_whitespace() {
            '-'
        } else {
            letter
        }
    };
    name.trim()
        .nfc()
        .flat_map(char::to_lowercase)
        .map(alike)
        .collect()
}

/// Orders runs of digits by value, so that 2 comes before 10, and letters whatever their case.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (mut left, mut right) = (a.as_bytes(), b.as_bytes());
    while let (Some(x), Some(y)) = (left.first(), right.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y) = (take_number(&mut left), take_number(&mut right));
            (x.len(), x).cmp(&(y.len(), y))
        } else {
            (left, right) = (&left[1..], &right[1..]);
            x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase())
        };
        if order.is_ne() {
            return order;
        }
    }
    left.len().cmp(&right.len()).then_with(|| a.cmp(b))
}

/// Takes the leading digits off `text` and returns them without their leading zeros.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (digits, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_at_any_length() {
        let mut names = [
            "b",
            "A10",
            "a2",
            "a02x",
            "99999999999999999999999",
            "10",
            "9",
        ];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(
            names,
            [
                "9",
                "10",
                "99999999999999999999999",
                "a2",
                "a02x",
                "A10",
                "b"
            ]
        );
    }

    #[test]
    fn case_separators_and_unicode_form_do_not_matter() {
        assert_eq!(name_key("Cafe\u{301} au_lait"), name_key("café-AU-lait"));
    }
}
