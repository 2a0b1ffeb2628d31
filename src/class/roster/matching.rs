//! Pairs people with the rows of a roster, trying the most reliable criterion first. A person who
//! fits two rows, or a row that fits two people, is not paired.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::{iter, mem};

use super::row::RosterRow;
use crate::class::owner::{Owner, Platform};
use crate::class::people::Person;
use crate::class::spelling::{letters_of, unaccented_words, word_orders};
use crate::submission::file_name::words_of;
use crate::text::name_key;

pub struct Matches {
    /// For each person, the rows that fit by the first criterion by which any does.
    pub candidates: Vec<Vec<usize>>,
    /// For each row, the person who is certainly its student.
    pub owners: Vec<Option<usize>>,
}

/// What is compared. A person fits a row if the two have a key in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Criterion {
    PlatformId,
    AnyId,
    Name,
    NameInAnyOrder,
    NameWithoutAccents,
    /// The part of an address before the `@`, or of a folder's name after `<assignment>-`.
    Login,
}

/// The criteria, from the most reliable to the least.
const CRITERIA: [Criterion; 6] = [
    Criterion::PlatformId,
    Criterion::AnyId,
    Criterion::Name,
    Criterion::NameInAnyOrder,
    Criterion::NameWithoutAccents,
    Criterion::Login,
];

impl Matches {
    /// `exported_by` is the platform that made the roster.
    pub fn find(people: &[Person], rows: &[RosterRow], exported_by: Option<Platform>) -> Self {
        let mut candidates = vec![Vec::new(); people.len()];
        let mut owners = vec![None; rows.len()];
        let mut is_claimed = vec![false; rows.len()];
        for criterion in CRITERIA {
            let rows_by_key = criterion.index(rows);
            let mut claimants: HashMap<usize, Vec<usize>> = HashMap::new();
            for (person, Person { owner, .. }) in people.iter().enumerate() {
                if !candidates[person].is_empty() {
                    continue;
                }
                let mut found = criterion.rows_fitting(owner, &rows_by_key);
                // Where both have an id from the same platform, only that id can match them.
                let is_same_platform = exported_by.is_some() && owner.platform == exported_by;
                if is_same_platform && criterion != Criterion::PlatformId {
                    found.retain(|&row| rows[row].id.is_none());
                }
                for row in found {
                    claimants.entry(row).or_default().push(person);
                    candidates[person].push(row);
                }
            }
            for (row, claimants) in claimants {
                let was_claimed = mem::replace(&mut is_claimed[row], true);
                if let [person] = claimants[..]
                    && !was_claimed
                    && candidates[person].len() == 1
                {
                    owners[row] = Some(person);
                }
            }
        }
        Self { candidates, owners }
    }

    /// The rows that someone fits, or that have the name of someone who fits none.
    pub fn uncertain_rows(&self, people: &[Person], rows: &[RosterRow]) -> HashSet<usize> {
        let criterion = Criterion::NameWithoutAccents;
        let rows_by_key = criterion.index(rows);
        let mut uncertain = HashSet::new();
        for (person, candidates) in people.iter().zip(&self.candidates) {
            uncertain.extend(candidates);
            if candidates.is_empty() {
                uncertain.extend(criterion.rows_fitting(&person.owner, &rows_by_key));
            }
        }
        uncertain
    }
}

type RowsByKey = HashMap<String, Vec<usize>>;

impl Criterion {
    fn index(self, rows: &[RosterRow]) -> RowsByKey {
        let mut rows_by_key = RowsByKey::new();
        for (index, row) in rows.iter().enumerate() {
            for key in self.keys_of_row(row) {
                rows_by_key.entry(key).or_default().push(index);
            }
        }
        rows_by_key.remove("");
        rows_by_key
    }

    fn rows_fitting(self, owner: &Owner, rows_by_key: &RowsByKey) -> BTreeSet<usize> {
        let keys = self.keys_of_owner(owner);
        let rows = keys.iter().filter_map(|key| rows_by_key.get(key));
        rows.flatten().copied().collect()
    }

    fn keys_of_row(self, row: &RosterRow) -> Vec<String> {
        let names = row.names.iter().map(String::as_str);
        let in_any_order = |words: Vec<String>| word_orders(&words);
        match self {
            Self::PlatformId if row.id.is_some() => row.id.iter().map(id_key).collect(),
            Self::PlatformId | Self::AnyId => row.ids().map(id_key).collect(),
            Self::Name => names.map(name_key).collect(),
            Self::NameInAnyOrder => names.map(words_of).flat_map(in_any_order).collect(),
            Self::NameWithoutAccents => {
                names.map(unaccented_words).flat_map(in_any_order).collect()
            }
            Self::Login => row.ids().chain(&row.names).map(login_key).collect(),
        }
    }

    fn keys_of_owner(self, owner: &Owner) -> Vec<String> {
        use Platform::{Brightspace, Canvas, Moodle};
        let names = iter::once(&owner.name).chain(&owner.aliases);
        let ids = owner.id.iter().chain(&owner.aliases);
        // These platforms' ids are serial numbers, which may equal a student number by chance.
        let has_serial_id = matches!(owner.platform, Some(Canvas | Moodle | Brightspace));
        match self {
            Self::PlatformId if has_serial_id => ids.map(id_key).collect(),
            Self::AnyId if !has_serial_id => names.chain(&owner.id).map(id_key).collect(),
            Self::PlatformId | Self::AnyId => Vec::new(),
            Self::Name => names.map(|name| name_key(name)).collect(),
            Self::NameInAnyOrder => names.map(|name| words_of(name).concat()).collect(),
            Self::NameWithoutAccents => names.map(|name| letters_of(name)).collect(),
            Self::Login if owner.platform.is_none() => names.flat_map(|n| logins_in(n)).collect(),
            Self::Login if has_serial_id => owner.aliases.iter().map(login_key).collect(),
            Self::Login => ids.map(login_key).collect(),
        }
    }
}

/// A spreadsheet drops a number's leading zeros and may add `.0`, so neither is part of the key.
fn id_key(id: impl AsRef<str>) -> String {
    let id = id.as_ref();
    let (whole, fraction) = id.split_once('.').unwrap_or((id, ""));
    if whole.chars().all(|c| c.is_ascii_digit()) && fraction.chars().all(|c| c == '0') {
        return whole.trim_start_matches('0').into();
    }
    name_key(id)
}

fn login_key(id: impl AsRef<str>) -> String {
    id_key(id.as_ref().split('@').next().unwrap_or_default())
}

/// The keys of the logins that a folder's name may contain: the whole name, and what follows a
/// prefix with a digit, as in `hw1-ada`. Without a digit, as in `mary-ann`, it is all one name.
fn logins_in(name: &str) -> Vec<String> {
    let mut keys = vec![id_key(name)];
    for (index, _) in name.match_indices('-') {
        let login = &name[index + 1..];
        let follows_digit = name[..index].contains(|c: char| c.is_ascii_digit());
        if follows_digit && login.contains(char::is_alphabetic) {
            keys.push(id_key(login));
        }
    }
    keys
}
