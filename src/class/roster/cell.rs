//! Reads one cell of a roster, and tells an id from a name by its appearance.

/// The cell without what spreadsheets and platforms put around an id: `="007"`, `'007`, `#007`.
pub fn cell_value(cell: &str) -> &str {
    let mut cell = cell.trim().trim_start_matches('\u{feff}');
    if let Some(opened) = cell.trim_start_matches('=').strip_prefix('"') {
        cell = opened.strip_suffix('"').unwrap_or(cell);
    }
    cell.trim_start_matches(['\'', '#']).trim()
}

pub fn is_filled(cell: &str) -> bool {
    !cell_value(cell).is_empty()
}

pub fn looks_like_id(value: &str) -> bool {
    !value.contains(' ') && value.contains(|c: char| c == '@' || c.is_ascii_digit())
}

/// The number in Moodle's `Participant 123`, in any language.
pub fn participant_number(value: &str) -> Option<&str> {
    let word = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &value[word.len()..];
    let is_word = word.chars().count() >= 8 || word.ends_with(' ') || !word.is_ascii();
    (is_word && !number.is_empty() && !word.contains(char::is_numeric)).then_some(number)
}
