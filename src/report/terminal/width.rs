//! Cuts and wraps text by its width in terminal columns, in which some characters count twice.

use unicode_width::UnicodeWidthChar;

use crate::text::one_line;

const EMOJI_SELECTOR: char = '\u{fe0f}';

/// The longest prefix of `text` that fits in `width` columns.
pub fn fitting_prefix(text: &str, width: usize) -> &str {
    let mut used = 0;
    for (index, character) in text.char_indices() {
        used += char_width(character);
        if used > width {
            return &text[..index];
        }
    }
    text
}

/// The longest suffix of `text` that fits in `width` columns.
pub fn fitting_suffix(text: &str, width: usize) -> &str {
    let mut used = 0;
    let mut start = text.len();
    for (index, character) in text.char_indices().rev() {
        used += char_width(character);
        if used > width {
            break;
        }
        start = index;
    }
    // A combining mark is dropped together with the character that it belongs to.
    text[start..].trim_start_matches(|character: char| character.width() == Some(0))
}

fn char_width(character: char) -> usize {
    match character {
        // It has no width of its own, but widens the character before it.
        EMOJI_SELECTOR => 1,
        _ => character.width().unwrap_or(0),
    }
}

/// Splits `text` into at least one line of at most `width` columns, at spaces where it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = one_line(text);
    let mut rest = text.as_str();
    let mut lines = Vec::new();
    loop {
        // Two columns hold any character, so every line makes progress.
        let fitting = fitting_prefix(rest, width.max(2));
        if fitting.len() == rest.len() {
            lines.push(rest.into());
            return lines;
        }
        let splits_a_word = !rest[fitting.len()..].starts_with(' ');
        let end = match fitting.rfind(' ') {
            Some(space) if space > 0 && splits_a_word => space,
            _ => fitting.len(),
        };
        lines.push(rest[..end].into());
        rest = rest[end..].trim_start_matches(' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(fitting_suffix("山田太郎", 5), "太郎");
        assert_eq!(wrap("one two 山田太郎", 7), ["one two", "山田太", "郎"]);
    }
}
