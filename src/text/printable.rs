//! Making a stranger's bytes safe to show.

use std::fmt::Write;

/// Bytes as text, with those that are not UTF-8 written as `\xNN`.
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

/// Escapes what would act on a terminal or reorder text. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let _ = match letter {
            '\n' | '\t' => shown.write_char(letter),
            '\r' => shown.write_str("\\r"),
            _ if letter.is_ascii_control() => write!(shown, "\\x{:02x}", letter as u32),
            '\u{80}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                write!(shown, "{}", letter.escape_unicode())
            }
            _ => shown.write_char(letter),
        };
    }
    shown
}

/// As [`printable`], on one line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// At most `most` characters, ending in `…` if some were cut.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    text.chars()
        .take(most.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// The first `most` items, and how many more there are.
pub fn abbreviated_list(items: &[&str], most: usize) -> String {
    let separator = if items.iter().any(|item| item.contains(',')) {
        "; "
    } else {
        ", "
    };
    match items.split_at_checked(most) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(separator), rest.len())
        }
        _ => items.join(separator),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_the_terminal_as_a_command() {
        let text = escape_invalid(b"\x1b[2J\xff\xc2\x9b\xe2\x80\xae\n");
        assert_eq!(one_line(&text), r"\x1b[2J\xff\u{9b}\u{202e}\n");
    }
}
