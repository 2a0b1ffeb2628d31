//! Cuts names to a width so that they can still be told apart.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::line::{head, tail};
use crate::text::one_line;

/// The names in the same order, printable, distinct and at most `width` columns each.
pub fn cut_names(names: &[&str], width: usize) -> Vec<String> {
    let names: Vec<String> = names.iter().map(|name| one_line(name)).collect();
    let mut cut: Vec<String> = names
        .iter()
        .map(|name| without_middle(name, width))
        .collect();

    let mut alike: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, name) in cut
        .iter()
        .enumerate()
        .filter(|&(index, _)| names[index].width() > width)
    {
        alike.entry(name.clone()).or_default().push(index);
    }
    for group in alike.values().filter(|group| group.len() > 1) {
        let first = &names[group[0]];
        let shared = group
            .iter()
            .map(|&index| shared_start(first, &names[index]))
            .min()
            .unwrap_or(0);
        for &index in group {
            cut[index] = around(&names[index], shared, width);
        }
    }

    let mut taken = BTreeSet::new();
    let mut number = 1;
    for name in &mut cut {
        let stem = name.clone();
        while !taken.insert(name.clone()) {
            number += 1;
            let suffix = format!("~{number}");
            *name = format!(
                "{}{suffix}",
                head(&stem, width.saturating_sub(suffix.len()))
            );
        }
    }
    cut
}

/// Ids and given names tend to come last, so the end is kept too.
fn without_middle(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.into();
    }
    let end = tail(name, width / 3);
    format!(
        "{}…{end}",
        head(name, width.saturating_sub(end.width() + 1))
    )
}

/// The start of the name, and the part from byte `at` on.
fn around(name: &str, at: usize, width: usize) -> String {
    let start = head(&name[..at], width / 3);
    let room = width.saturating_sub(start.width() + 1);
    match name[at..].width() <= room {
        true => format!("{start}…{}", tail(name, room)),
        false => format!("{start}…{}…", head(&name[at..], room.saturating_sub(1))),
    }
}

fn shared_start(a: &str, b: &str) -> usize {
    a.chars()
        .zip(b.chars())
        .take_while(|(x, y)| x == y)
        .map(|(letter, _)| letter.len_utf8())
        .sum()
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
        assert_eq!(
            cut_names(&names, 12),
            ["home…alice-…", "home…bobby-…", "short"]
        );
    }

    proptest! {
        #![proptest_config(crate::property_test::seeded(64))]
        #[test]
        fn cut_names_fit_and_differ(names in prop::collection::vec("[ab山…~]{0,14}", 0..40), width in 6..12usize) {
            let cut = cut_names(&names.iter().map(String::as_str).collect::<Vec<_>>(), width);
            prop_assert!(cut.iter().all(|name| name.width() <= width));
            prop_assert_eq!(cut.iter().collect::<BTreeSet<_>>().len(), names.len());
        }
    }
}
