//! Finds where a literal ends: a string, a character, a number or a regular expression.

use std::ops::Range;

use super::token::is_word_char;
use crate::language::{LexicalRules, RawStringStyle, StringStyle};

/// The maximum length in bytes of the tag in `R"tag(…)tag"`, as the C++ standard sets it.
const MAX_RAW_STRING_TAG: usize = 16;

/// After its prefix, a string starts with one of these in every language. Testing for them first
/// makes the tokenizer much faster.
const STRING_OPENERS: [char; 5] = ['"', '\'', '`', '@', '#'];

/// The size of a string literal, in bytes from its start.
pub struct StringExtent {
    /// The part between the quotes.
    pub content: Range<usize>,
    /// The code inside each `${…}`, or each `{…}` of a format string.
    pub expressions: Vec<Range<usize>>,
    pub length: usize,
}

/// Measures the string or character literal that `text` starts with, if it starts with one. The
/// first `prefix_len` bytes of `text` are a word, which may be the literal's prefix.
pub fn measure_string(text: &str, prefix_len: usize, rules: &LexicalRules) -> Option<StringExtent> {
    let (prefix, quoted) = text.split_at(prefix_len);
    let may_be_string = quoted.starts_with(STRING_OPENERS)
        && (prefix.is_empty() || rules.string_prefixes.contains(&prefix.to_lowercase()));
    if !may_be_string {
        return None;
    }
    let is_format = rules.format_prefixes.contains(&prefix.to_lowercase());
    let measure =
        |style: &StringStyle| measure_from(text, prefix_len + style.open.len(), style, is_format);
    if let Some(style) = raw_string_style(prefix, quoted, rules) {
        return Some(measure(&style));
    }
    let mut styles = rules.strings.iter();
    match styles.find(|style| quoted.starts_with(&style.open)) {
        Some(style) => Some(measure(style)),
        None => one_line_style(quoted, rules).as_ref().map(measure),
    }
}

/// The delimiters of the raw string that starts with `prefix` and continues with `quoted`.
fn raw_string_style(prefix: &str, quoted: &str, rules: &LexicalRules) -> Option<StringStyle> {
    let (open, close) = match rules.raw_strings? {
        RawStringStyle::Cpp if prefix.ends_with('R') => {
            let rest = quoted.strip_prefix('"')?;
            let mut bytes = rest.bytes().take(MAX_RAW_STRING_TAG + 1);
            let tag = &rest[..bytes.position(|byte| byte == b'(')?];
            (format!("\"{tag}("), format!("){tag}\""))
        }
        RawStringStyle::Rust if prefix.ends_with('r') => {
            let rest = quoted.trim_start_matches('#').strip_prefix('"')?;
            let hashes = &quoted[..quoted.len() - rest.len() - 1];
            (format!("{hashes}\""), format!("\"{hashes}"))
        }
        _ => return None,
    };
    Some(StringStyle {
        open,
        close,
        multiline: true,
        raw: true,
        ..StringStyle::default()
    })
}

/// The style of the `"…"` or `'…'` that `quoted` starts with, which every language has.
fn one_line_style(quoted: &str, rules: &LexicalRules) -> Option<StringStyle> {
    let mut characters = quoted.chars();
    let quote = characters.next().filter(|first| "\"'".contains(*first))?;
    let is_one_character = characters.next() == Some('\\') || characters.next() == Some('\'');
    if quote == '\'' && rules.lifetimes && !is_one_character {
        return None;
    }
    Some(StringStyle {
        open: quote.into(),
        close: quote.into(),
        ..StringStyle::default()
    })
}

/// The code of each expression in a string literal.
pub fn interpolated_code<'a>(literal: &'a str, rules: &LexicalRules) -> Vec<&'a str> {
    let prefix_len = literal.len() - literal.trim_start_matches(is_word_char).len();
    let expressions = measure_string(literal, prefix_len, rules).map(|extent| extent.expressions);
    let ranges = expressions.into_iter().flatten();
    ranges.map(|range| &literal[range]).collect()
}

/// Measures a string whose content starts at byte `start` of `text`.
fn measure_from(text: &str, start: usize, style: &StringStyle, is_format: bool) -> StringExtent {
    // The bytes that will close the open `${`, and the braces and strings that are open within it.
    let mut nested: Vec<u8> = Vec::new();
    let mut expressions = Vec::new();
    let (mut end, mut expression_start) = (start, start);
    let mut closer_length = 0;
    while let Some(rest @ [byte, ..]) = text.as_bytes().get(end..) {
        let is_in_inner_string = matches!(nested.last(), Some(b'"' | b'\''));
        match (nested.last(), byte) {
            (None, _) if style.doubled_quotes && rest.starts_with(b"\"\"") => end += 1,
            // In a raw string, only the last three of a run of quotes close it.
            (None, _) if style.raw && style.close == "\"\"\"" && rest.starts_with(b"\"\"\"\"") => {}
            (None, _) if rest.starts_with(style.close.as_bytes()) => {
                closer_length = style.close.len();
                break;
            }
            // An inner quote that is still open was no string, so the literal is given up on.
            (_, b'\n') if is_in_inner_string || (nested.is_empty() && !style.multiline) => break,
            // A backslash does not escape a brace, but a second brace does.
            (None, b'\\') if is_format && rest.starts_with(b"\\{") => {}
            (None, b'{') if is_format && rest.starts_with(b"{{") => end += 1,
            (None, b'{') if is_format => {
                expression_start = end + 1;
                nested.push(b'}');
            }
            (_, b'\\') if !style.raw || is_in_inner_string => {
                end += if rest.starts_with(b"\\\r\n") { 2 } else { 1 };
            }
            (Some(closer), _) if closer == byte => {
                nested.pop();
                if nested.is_empty() {
                    expressions.push(expression_start..end);
                }
            }
            (Some(b'}'), b'{') => nested.push(b'}'),
            (Some(b'}'), b'"' | b'\'' | b'`') => nested.push(*byte),
            // Only the outer kind of string is interpolated: in JavaScript, `'${'` is plain text.
            (closer, b'$')
                if style.interpolated
                    && rest.starts_with(b"${")
                    && closer.is_none_or(|closer| style.close.as_bytes().contains(closer)) =>
            {
                if nested.is_empty() {
                    expression_start = end + 2;
                }
                nested.push(b'}');
                end += 1;
            }
            _ => {}
        }
        end += 1;
    }
    let end = end.min(text.len());
    if !nested.is_empty() {
        expressions.push(expression_start..end);
    }
    StringExtent {
        content: start..end,
        expressions,
        length: end + closer_length,
    }
}

/// The length of the number that `text` starts with, with its exponent and its suffix.
pub fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |index: usize| match bytes[index - 1..] {
        [_, b'.', next, ..] => next.is_ascii_digit(),
        [last, b'\'', next, ..] => last.is_ascii_hexdigit() && next.is_ascii_hexdigit(),
        // In `0xE+1` and `1usize+1`, the `e` starts no exponent.
        [b'e' | b'E', b'+' | b'-', ..] => !text.starts_with("0x") && !text[..index].ends_with("ze"),
        _ => bytes[index].is_ascii_alphanumeric() || bytes[index] == b'_',
    };
    let end = (1..bytes.len()).find(|&index| !continues(index));
    end.unwrap_or(bytes.len())
}

/// The length of the `/…/` that `text` starts with. An unclosed one ends with its line.
pub fn regex_length(text: &str) -> usize {
    let mut is_in_class = false;
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\n' => return index,
            b'/' if !is_in_class => return index + 1,
            b'\\' => _ = bytes.next(),
            b'[' | b']' => is_in_class = byte == b'[',
            _ => {}
        }
    }
    text.len()
}
