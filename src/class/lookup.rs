//! Finds the students whom a user means by a name or an id, on the command line or in the
//! settings.

use std::collections::HashMap;
use std::{fmt, iter};

use anyhow::{Result, ensure};

use super::owner::Owner;
use super::roster::{RosterRow, rows_of};
use super::spelling::{letters_of, login_of, rotations, unaccented_words};
use crate::results::{Gradebook, Identity};
use crate::text::name_key;
use crate::text::words_of;

/// A name on the command line that means no one.
#[derive(Debug)]
pub struct UnknownStudent(String);

impl fmt::Display for UnknownStudent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "there is no student `{}`; `grader list` shows who was found",
            self.0
        )
    }
}

/// Everything that one student is known by.
struct KnownNames<'a> {
    name: &'a str,
    id: Option<&'a str>,
    other_names: &'a [String],
    roster_row: Option<&'a RosterRow>,
}

/// One way of comparing what the user wrote with a student's names.
type Rule = fn(&KnownNames, &str) -> bool;

/// On the command line a part of a name is enough, since the output shows who was chosen.
const COMMAND_LINE_RULES: [Rule; 5] = [
    is_exact_name,
    is_name_or_id,
    is_roster_login,
    is_part_of_name,
    is_canvas_name,
];
/// An extension or a mark changes a grade, so it needs a whole name or id.
const EXTENSION_RULES: [Rule; 3] = [is_exact_name, is_any_name_or_id, is_reordered_name];
const MARK_RULES: [Rule; 4] = [
    is_exact_name,
    is_any_name_or_id,
    is_roster_login,
    is_reordered_name,
];

/// The names of the `students` whom the command-line arguments `wanted` mean. One argument may mean
/// several students, and it is an error if it means none.
pub fn find_students<'a>(
    wanted: &[String],
    students: impl Iterator<Item = (&'a String, &'a Identity)>,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<String>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let rows = gradebook.into_iter().flat_map(rows_of);
    let rows: HashMap<usize, RosterRow> = rows.map(|row| (row.index, row)).collect();
    let students = students.map(|(name, identity)| KnownNames {
        name,
        id: identity.id.as_deref(),
        other_names: &[],
        roster_row: identity.gradebook_row.and_then(|index| rows.get(&index)),
    });
    let students: Vec<KnownNames> = students.collect();
    let mut names = Vec::new();
    for text in wanted {
        let found = look_up(text, &students, &COMMAND_LINE_RULES);
        ensure!(!found.is_empty(), UnknownStudent(text.clone()));
        names.extend(found.into_iter().map(|index| students[index].name.into()));
    }
    Ok(names)
}

/// For each of the `wanted` names or ids, the students whom it may mean. A part of a name is not enough.
pub fn find_by_whole_names<'a>(
    wanted: &[&str],
    students: impl Iterator<Item = (&'a String, &'a Identity)>,
    gradebook: Option<&Gradebook>,
) -> Vec<Vec<String>> {
    let rows = gradebook.into_iter().flat_map(rows_of);
    let rows: HashMap<usize, RosterRow> = rows.map(|row| (row.index, row)).collect();
    let mut known = Vec::new();
    for (name, identity) in students {
        let row = identity.gradebook_row.and_then(|index| rows.get(&index));
        let listed = identity.roster_name.iter().chain(&identity.roster_id);
        let others = Vec::from_iter(listed.chain(row.iter().flat_map(|own| &own.names)).cloned());
        known.push((name, identity.id.as_deref(), others, row));
    }
    let students = known
        .iter()
        .map(|(name, id, other_names, roster_row)| KnownNames {
            name,
            id: *id,
            other_names,
            roster_row: *roster_row,
        });
    let students = Vec::from_iter(students);
    let names = |text: &&str| {
        look_up(text, &students, &MARK_RULES)
            .into_iter()
            .map(|index| students[index].name.into())
            .collect()
    };
    wanted.iter().map(names).collect()
}

/// The positions among `owners` of those whom a key in `[classroom.extensions]` may mean.
pub fn find_for_extension<'a>(key: &str, owners: impl Iterator<Item = &'a Owner>) -> Vec<usize> {
    let students = owners.map(|owner| KnownNames {
        name: &owner.name,
        id: owner.id.as_deref(),
        other_names: &owner.other_names,
        roster_row: None,
    });
    look_up(key, &Vec::from_iter(students), &EXTENSION_RULES)
}

/// The positions of the students who match `text` by the first rule that anyone matches by.
fn look_up(text: &str, students: &[KnownNames], rules: &[Rule]) -> Vec<usize> {
    for rule in rules {
        let found = (0..students.len()).filter(|&index| rule(&students[index], text));
        let found: Vec<usize> = found.collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn is_exact_name(student: &KnownNames, text: &str) -> bool {
    student.name == text
}

fn is_name_or_id(student: &KnownNames, text: &str) -> bool {
    name_key(student.name) == name_key(text) || student.id == Some(text)
}

fn is_any_name_or_id(student: &KnownNames, text: &str) -> bool {
    let key = name_key(text);
    let mut names = with_others(student.name, student.other_names).chain(student.id);
    names.any(|name| name_key(name) == key)
}

/// The part of an e-mail address before the `@` counts as a login too.
fn is_roster_login(student: &KnownNames, text: &str) -> bool {
    let key = name_key(text);
    let mut ids = student
        .roster_row
        .iter()
        .flat_map(|row| row.ids().chain(&row.untitled_ids));
    ids.any(|id| name_key(id) == key || name_key(login_of(id)) == key)
}

/// Whether all words of `text` are words of the student's name, or of one name on the roster.
fn is_part_of_name(student: &KnownNames, text: &str) -> bool {
    let wanted = words_of(text);
    let roster_names = student.roster_row.map_or(&[][..], |row| &row.names);
    let mut names = with_others(student.name, roster_names).map(words_of);
    !wanted.is_empty() && names.any(|words| wanted.iter().all(|word| words.contains(word)))
}

/// Canvas runs the words of a name together, with the last name first.
fn is_canvas_name(student: &KnownNames, text: &str) -> bool {
    rotations(&words_of(text)).contains(&student.name.into())
}

/// Accents and punctuation are ignored, and the last name may come first.
fn is_reordered_name(student: &KnownNames, text: &str) -> bool {
    let spellings = rotations(&unaccented_words(text));
    with_others(student.name, student.other_names).any(|name| spellings.contains(&letters_of(name)))
}

fn with_others<'a>(name: &'a str, others: &'a [String]) -> impl Iterator<Item = &'a str> {
    iter::once(name).chain(others.iter().map(String::as_str))
}
