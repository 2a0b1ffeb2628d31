//! Escapes and shortens untrusted text so that it is safe to print.

use std::fmt::Write;

/// Converts bytes to text, writing those that are not UTF-8 as `\xNN`.
pub fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Escapes the characters that would control a terminal or reorder text. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let _ = match c {
            '\n' | '\t' => escaped.write_char(c),
            '\r' => escaped.write_str("\\r"),
            _ if c.is_ascii_control() => write!(escaped, "\\x{:02x}", c as u32),
            // C1 controls, line separators, bidirectional controls and non-characters.
            '\u{80}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'..='\u{ffff}' => write!(escaped, "{}", c.escape_unicode()),
            _ => escaped.write_char(c),
        };
    }
    escaped
}

/// Like [`printable`], but also escapes newlines and tabs.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Truncates `text` to `max_chars` characters, the last of which is `…` if any were removed.
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.into();
    }
    let kept = text.chars().take(max_chars.saturating_sub(1));
    kept.chain(['…']).collect()
}

/// Lists the first `shown` items and says how many more there are. A single extra item is listed
/// too, since that is no longer than "and 1 more".
pub fn abbreviated_list(items: &[&str], shown: usize) -> String {
    let has_comma = items.iter().any(|item| item.contains(','));
    let separator = if has_comma { "; " } else { ", " };
    match items.len().saturating_sub(shown) {
        0 | 1 => items.join(separator),
        more => format!("{} and {more} more", items[..shown].join(separator)),
    }
}

/// The most characters of a text, such as standard error, that a result keeps.
pub const MAX_TEXT_CHARS: usize = 2000;

/// The start and the end of a text that is longer than [`MAX_TEXT_CHARS`].
pub fn without_middle(text: &str) -> String {
    let (length, half) = (text.chars().count(), MAX_TEXT_CHARS / 2);
    if length <= MAX_TEXT_CHARS {
        return text.into();
    }
    let tail: String = text.chars().skip(length - half).collect();
    format!("{}\n{tail}", shorten(text, half))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_and_invalid_bytes_are_escaped() {
        let text = escape_invalid(b"\x1b[2J\xff\xc2\x9b\xe2\x80\xae\n");
        assert_eq!(one_line(&text), r"\x1b[2J\xff\u{9b}\u{202e}\n");
    }
}
