//! Recognises a column by what it holds, for a column whose title is unknown or absent.

use std::collections::HashSet;

use super::cell::{cell_value, looks_like_id};
use super::times::is_time;

/// Numbers with fewer digits than this may be grades.
const MIN_ID_DIGITS: usize = 4;

/// The values of one column that are not blank.
pub struct Contents<'a>(Vec<&'a str>);

impl<'a> Contents<'a> {
    pub fn of(body: &'a [Vec<String>], column: usize) -> Self {
        let cells = body.iter().filter_map(|row| row.get(column));
        let values = cells.map(|cell| cell_value(cell));
        Self(values.filter(|value| !matches!(*value, "" | "-")).collect())
    }

    pub fn are_times(&self) -> bool {
        self.mostly(is_time)
    }

    pub fn are_names(&self) -> bool {
        let is_name = |value: &str| !value.contains(char::is_numeric) && !looks_like_login(value);
        self.are_distinct() && self.mostly(|value| is_name(value) && !looks_like_id(value))
    }

    pub fn are_ids(&self) -> bool {
        let is_id = |value: &str| match value.parse::<u64>() {
            Ok(_) => value.len() >= MIN_ID_DIGITS,
            Err(_) => !value.contains(' ') && value.contains(char::is_alphabetic),
        };
        self.are_distinct() && self.mostly(is_id)
    }

    pub fn has_words(&self) -> bool {
        self.mostly(|value| value.contains(char::is_alphabetic))
    }

    pub fn are_numbers(&self) -> bool {
        self.mostly(|value| value.replace(',', ".").parse::<f64>().is_ok())
    }

    fn mostly(&self, condition: impl Fn(&str) -> bool) -> bool {
        let count = self.0.iter().filter(|value| condition(value)).count();
        count * 2 > self.0.len()
    }

    /// A few values may repeat, since a student in two sections is listed twice.
    fn are_distinct(&self) -> bool {
        HashSet::<_>::from_iter(&self.0).len() * 3 > self.0.len() * 2
    }
}

/// Whether it is one word in lower case, as logins are and names are not.
pub fn looks_like_login(value: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-".contains(c);
    value.starts_with(|c: char| c.is_ascii_lowercase()) && value.chars().all(is_allowed)
}
