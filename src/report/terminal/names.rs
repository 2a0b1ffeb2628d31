//! Shortens names to a width in such a way that they can still be told apart.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::width::{fitting_prefix, fitting_suffix};
use crate::report::diff::common_length;
use crate::text::one_line;

/// The names in the same order, printable, distinct and at most `width` columns each.
pub fn short_names(names: &[&str], width: usize) -> Vec<String> {
    let names: Vec<String> = names.iter().map(|name| one_line(name)).collect();
    let mut short = names.clone();

    let mut indexes_by_short_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        if name.width() > width {
            short[index] = without_middle(name, width);
            let indexes = indexes_by_short_name.entry(short[index].clone());
            indexes.or_default().push(index);
        }
    }
    // Names that have become equal are shortened again, around the place where they first differ.
    for indexes in indexes_by_short_name.values().filter(|all| all.len() > 1) {
        let first = &names[indexes[0]];
        let common = |&index: &usize| common_length(first.chars(), names[index].chars());
        let offset = indexes.iter().map(common).min().unwrap_or(0);
        for &index in indexes {
            short[index] = around_offset(&names[index], offset, width);
        }
    }
    number_duplicates(&mut short, width);
    short
}

/// As [`short_names`], for names that may repeat. The keys are the whole names.
pub fn short_names_by_name<'a>(
    names: impl Iterator<Item = &'a str>,
    width: usize,
) -> BTreeMap<&'a str, String> {
    let distinct = Vec::from_iter(BTreeSet::from_iter(names));
    let short = short_names(&distinct, width);
    distinct.into_iter().zip(short).collect()
}

/// Keeps the end of the name too, since ids and given names tend to come last.
fn without_middle(name: &str, width: usize) -> String {
    let end = fitting_suffix(name, width / 3);
    let start = fitting_prefix(name, width.saturating_sub(end.width() + 1));
    format!("{start}…{end}")
}

/// Keeps the start of the name, and what follows the byte at `offset`.
fn around_offset(name: &str, offset: usize, width: usize) -> String {
    let (before, after) = name.split_at(offset);
    let start = fitting_prefix(before, width / 3);
    let remaining = width.saturating_sub(start.width() + 1);
    if after.width() <= remaining {
        return format!("{start}…{}", fitting_suffix(name, remaining));
    }
    let middle = fitting_prefix(after, remaining.saturating_sub(1));
    format!("{start}…{middle}…")
}

/// Ends each name that repeats an earlier one in `~2`, `~3` and so on.
fn number_duplicates(names: &mut [String], width: usize) {
    let mut taken = BTreeSet::new();
    let mut number = 1;
    for name in names {
        let original = name.clone();
        while !taken.insert(name.clone()) {
            number += 1;
            let suffix = format!("~{number}");
            let stem = fitting_prefix(&original, width.saturating_sub(suffix.len()));
            *name = format!("{stem}{suffix}");
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_part_that_differs_is_kept() {
        let names = [
            "homework-one-alice-final-version",
            "homework-one-bobby-final-version",
            "short",
        ];
        let short = ["home…alice-…", "home…bobby-…", "short"];
        assert_eq!(short_names(&names, 12), short);
    }

    proptest! {
        #![proptest_config(crate::property_test::seeded(64))]
        #[test]
        fn short_names_fit_and_differ(
            names in prop::collection::vec("[ab山…~]{0,14}", 0..40),
            width in 6..12usize,
        ) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let short = short_names(&names, width);
            prop_assert!(short.iter().all(|name| name.width() <= width));
            prop_assert_eq!(BTreeSet::from_iter(&short).len(), names.len());
        }
    }
}
