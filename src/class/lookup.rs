//! Finds a student by what the user typed.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::Class;
use super::roster::entries_of;
use crate::results::Identity;
use crate::text::name_key;

/// By whole name or id; failing that, by a login on the roster, or by whole words of the name here or on the roster.
pub fn students_called(class: &Class, wanted: &str) -> Result<Vec<String>> {
    let words = |name: &str| -> Vec<String> {
        let key = name_key(name);
        key.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(Into::into)
            .collect()
    };
    let entries = class.gradebook.iter().flat_map(entries_of);
    let entries: HashMap<_, _> = entries.map(|entry| (entry.row, entry)).collect();
    let listed = |identity: &Identity| entries.get(&identity.gradebook_row?);
    let (key, parts) = (name_key(wanted), words(wanted));
    let is_login = |id: &String| {
        name_key(id) == key
            || id
                .split_once('@')
                .is_some_and(|(it, _)| name_key(it) == key)
    };
    let has_parts =
        |name: &str| !parts.is_empty() && parts.iter().all(|word| words(name).contains(word));
    type Sign<'a> = &'a dyn Fn(&str, &Identity) -> bool;
    let signs: [Sign<'_>; 5] = [
        &|name, _| name == wanted,
        &|name, identity| name_key(name) == key || identity.id.as_deref() == Some(wanted),
        &|_, identity| listed(identity).is_some_and(|entry| entry.other_ids.iter().any(is_login)),
        &|name, identity| {
            has_parts(name)
                || listed(identity)
                    .is_some_and(|entry| entry.names.iter().any(|name| has_parts(name)))
        },
        // Canvas runs the words together, the last name first.
        &|name, _| (0..parts.len()).any(|at| parts[at..].concat() + &parts[..at].concat() == name),
    ];
    let showing = |sign: Sign<'_>| -> Vec<_> {
        let found = class
            .students
            .iter()
            .filter(|(name, student)| sign(name, &student.identity));
        found.map(|(name, _)| name.clone()).collect()
    };
    let found = signs
        .into_iter()
        .map(showing)
        .find(|found| !found.is_empty());
    found.with_context(|| {
        format!("there is no student `{wanted}`; `grader list` shows who was found")
    })
}

/// A warning is about a student if it opens with their name or names their program.
pub fn keep_own_warnings(
    Class {
        students, warnings, ..
    }: &mut Class,
) {
    warnings.retain(|warning| {
        students.iter().any(|(name, student)| {
            ["has", "is"]
                .iter()
                .any(|verb| warning.starts_with(&format!("{name} {verb} ")))
                || student
                    .submissions
                    .values()
                    .any(|submission| warning.contains(&submission.source.label))
        })
    });
}
