//! Matches people to a roster's entries, by the surest sign first. Two candidates are no match.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Entry;
use crate::class::delivery::Who;
use crate::class::people::Person;
use crate::class::platform::Platform;
use crate::class::spelling::{rotations, words_of};
use crate::text::name_key;

pub struct Matches {
    /// For each person, the entries that fit by the surest sign that any does.
    pub candidates: Vec<Vec<usize>>,
    /// For each entry, the person who is certainly its student.
    pub owners: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    PlatformId,
    AnyId,
    /// What comes before the `@`, or after `<assignment>-`.
    Login,
    Name,
    NameInAnyOrder,
    NameWithoutAccents,
}

const SIGNS: [Sign; 6] = [
    Sign::PlatformId,
    Sign::AnyId,
    Sign::Name,
    Sign::NameInAnyOrder,
    Sign::NameWithoutAccents,
    Sign::Login,
];

/// `exported_by` is the platform that made the roster.
pub fn match_up(people: &[Person], entries: &[Entry], exported_by: Option<Platform>) -> Matches {
    let mut matches = Matches {
        candidates: vec![Vec::new(); people.len()],
        owners: vec![None; entries.len()],
    };
    let mut is_claimed = vec![false; entries.len()];
    for sign in SIGNS {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            sign.of_entry(entry)
                .into_iter()
                .for_each(|key| index.entry(key).or_default().push(at));
        }
        let mut claimants: HashMap<usize, Vec<usize>> = HashMap::new();
        for (at, Person { who, .. }) in people.iter().enumerate() {
            if !matches.candidates[at].is_empty() {
                continue;
            }
            // Where both have the platform's id and they differ, a like name is another person.
            let is_by_id_alone =
                who.platform.is_some() && who.platform == exported_by && sign != Sign::PlatformId;
            let found = sign
                .of_person(who)
                .into_iter()
                .filter_map(|key| index.get(&key))
                .flatten()
                .copied();
            let found: BTreeSet<usize> = found
                .filter(|&entry| !is_by_id_alone || entries[entry].id.is_none())
                .collect();
            found
                .iter()
                .for_each(|&entry| claimants.entry(entry).or_default().push(at));
            matches.candidates[at] = found.into_iter().collect();
        }
        for (entry, people) in claimants {
            if let ([person], false) =
                (&people[..], std::mem::replace(&mut is_claimed[entry], true))
            {
                matches.owners[entry] =
                    Some(*person).filter(|&person| matches.candidates[person].len() == 1);
            }
        }
    }
    matches
}

impl Matches {
    /// The entries that someone fits, or that have the name of someone who fits none.
    pub fn in_doubt(&self, people: &[Person], entries: &[Entry]) -> HashSet<usize> {
        let sign = Sign::NameWithoutAccents;
        let strangers = people
            .iter()
            .zip(&self.candidates)
            .filter(|(_, candidates)| candidates.is_empty());
        let names: HashSet<String> = strangers
            .flat_map(|(person, _)| sign.of_person(&person.who))
            .collect();
        let namesakes = (0..entries.len()).filter(|&at| {
            sign.of_entry(&entries[at])
                .iter()
                .any(|it| names.contains(it))
        });
        self.candidates
            .iter()
            .flatten()
            .copied()
            .chain(namesakes)
            .collect()
    }
}

impl Sign {
    fn of_entry(self, entry: &Entry) -> Vec<String> {
        let ids = entry.id.iter().chain(&entry.other_ids);
        match self {
            Self::PlatformId if entry.id.is_none() => ids.map(|id| id_key(id)).collect(),
            Self::PlatformId => entry.id.iter().map(|id| id_key(id)).collect(),
            Self::AnyId => ids.map(|id| id_key(id)).collect(),
            Self::Login => ids
                .chain(&entry.names)
                .map(|id| id_key(before_at(id)))
                .collect(),
            Self::Name => entry.names.iter().map(|name| name_key(name)).collect(),
            _ => entry
                .names
                .iter()
                .flat_map(|name| rotations(words_of(name, self == Self::NameWithoutAccents)))
                .collect(),
        }
    }

    fn of_person(self, who: &Who) -> Vec<String> {
        let names = [&who.name].into_iter().chain(&who.aliases);
        // These platforms' ids are running numbers, which may equal another student's number by chance.
        let is_internal = matches!(
            who.platform,
            Some(Platform::Canvas | Platform::Moodle | Platform::Brightspace)
        );
        let own_id = who.id.iter().filter(|_| !is_internal);
        let keys: Vec<String> = match self {
            Self::PlatformId if is_internal => who
                .id
                .iter()
                .chain(&who.aliases)
                .map(|id| id_key(id))
                .collect(),
            Self::AnyId if !is_internal => own_id.chain(names).map(|id| id_key(id)).collect(),
            Self::Login if who.platform.is_none() => names.flat_map(|name| endings(name)).collect(),
            Self::Login => own_id
                .chain(&who.aliases)
                .map(|id| id_key(before_at(id)))
                .collect(),
            Self::PlatformId | Self::AnyId => Vec::new(),
            Self::Name => names.map(|name| name_key(name)).collect(),
            _ => names
                .map(|name| words_of(name, self == Self::NameWithoutAccents).concat())
                .collect(),
        };
        keys.into_iter().filter(|key| !key.is_empty()).collect()
    }
}

/// A spreadsheet drops a number's leading zeros, and may add `.0`.
fn id_key(id: &str) -> String {
    let whole = id
        .split_once('.')
        .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    let digits = whole.map_or(id, |(whole, _)| whole);
    if digits.bytes().all(|digit| digit.is_ascii_digit()) {
        digits.trim_start_matches('0').into()
    } else {
        name_key(id)
    }
}

fn before_at(id: &str) -> &str {
    id.split_once('@').map_or(id, |(login, _)| login)
}

/// The whole, and what follows a first part that has a digit, as in `hw1-ada`. In `mary-ann` it is a name.
fn endings(name: &str) -> Vec<String> {
    let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    let logins = name
        .match_indices('-')
        .filter(|&(at, _)| has_digit(&name[..at]))
        .map(|(at, _)| &name[at + 1..]);
    logins
        .filter(|login| login.contains(char::is_alphabetic))
        .chain([name])
        .map(id_key)
        .collect()
}
