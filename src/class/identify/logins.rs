//! Finds the logins in folders that are named `<assignment>-<login>`. Both parts may contain `-`,
//! so one prefix is cut from all of an assignment's folders: the one that leaves most known names.

use std::collections::BTreeMap;

use crate::class::hand_in::HandIn;
use crate::class::owner::Owner;
use crate::class::platform::common_prefix;

/// A git clone is renamed to its login. Any other folder keeps its name and gains the login.
pub fn add_logins(hand_ins: &mut [HandIn], is_known: impl Fn(&str) -> bool) {
    let mut assignments: BTreeMap<_, Vec<&mut Owner>> = BTreeMap::new();
    for HandIn { owner, origin, .. } in hand_ins {
        let start = match &owner.clone_folder {
            Some(folder) => folder.strip_suffix(&owner.name),
            None if owner.platform.is_some() || is_known(&owner.name) => None,
            None => owner.name.split_once('-').map(|(first, _)| first),
        };
        if let Some(start) = start {
            let key = (&*origin, start.to_owned());
            assignments.entry(key).or_default().push(owner);
        }
    }
    for owners in assignments.into_values() {
        let folders = Vec::from_iter(owners.iter().map(|owner| folder_of(owner)));
        let count_known = |length: usize| {
            let logins = folders.iter().map(|folder| &folder[length..]);
            logins.filter(|login| is_known(login)).count()
        };
        let lengths = prefix_lengths(&folders, owners[0].clone_folder.is_some());
        // In a tie the last wins, which is the shortest prefix.
        let counts = lengths.into_iter().rev().map(|own| (own, count_known(own)));
        let Some((length, 1..)) = counts.max_by_key(|&(_, count)| count) else {
            continue;
        };
        for owner in owners {
            let login = folder_of(owner)[length..].to_owned();
            match owner.clone_folder {
                Some(_) => owner.name = login,
                None => owner.other_names.push(login),
            }
        }
    }
}

fn folder_of(owner: &Owner) -> &str {
    owner.clone_folder.as_ref().unwrap_or(&owner.name)
}

/// The lengths of the prefixes that may be the assignment's name, with the shortest first. Unless
/// the folders are git clones it needs a digit, as in `hw1-ada`, since `mary-ann` is all one name.
fn prefix_lengths(folders: &[&str], are_clones: bool) -> Vec<usize> {
    let shared = common_prefix(folders, '-').unwrap_or_default();
    let lengths = shared.match_indices('-').map(|(index, _)| index + 1);
    let is_assignment = |&length: &usize| {
        let has_login = |folder: &&str| folder[length..].contains(char::is_alphabetic);
        are_clones || (shared[..length].contains(char::is_numeric) && folders.iter().any(has_login))
    };
    let mut lengths = Vec::from_iter(lengths.filter(is_assignment));
    // One folder alone does not show that more than that is the assignment's name.
    if folders.iter().all(|folder| *folder == folders[0]) {
        lengths.truncate(1);
    }
    lengths
}
