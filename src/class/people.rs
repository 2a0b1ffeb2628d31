//! Groups uploads by person. One person's uploads are brought together, and two people with the
//! same name stay apart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;

use super::owner::{OwnedUpload, Owner, Platform};
use crate::results::{Identity, LatePenalty};
use crate::submission::file_name::{split_bracketed_number, without_bracketed_number};
use crate::submission::{
    ChosenProgram, DiscoveryNotes, Lister, NameRules, Upload, Work, read_work,
};
use crate::text::name_key;

/// A student while the class is being discovered, whose name may not be unique yet.
#[derive(Default)]
pub struct Person {
    pub owner: Owner,
    /// Where the person was found. It distinguishes people who share a name and have no id.
    pub origin: String,
    pub work: Work,
    /// How late each late program is, by the problem's name.
    pub late: BTreeMap<String, LatePenalty>,
    pub gradebook_row: Option<usize>,
    pub is_only_on_roster: bool,
}

impl Person {
    pub fn new(owner: Owner, origin: String) -> Self {
        Self {
            owner,
            origin,
            ..Self::default()
        }
    }

    /// The person behind a student in saved results, without their work.
    pub fn from_results((name, identity): (&String, &Identity)) -> Self {
        // A name that was shared has been given a suffix in brackets.
        let shared_name = split_bracketed_number(name).map(|(name, _)| name.into());
        let owner = Owner {
            name: name.clone(),
            platform: identity.platform.as_deref().and_then(Platform::from_id),
            id: identity.id.clone(),
            aliases: Vec::from_iter(shared_name),
            feedback_folder: identity.feedback_folder.clone(),
        };
        Self::new(owner, String::new())
    }

    fn merge(mut self, other: Self) -> Self {
        self.owner.aliases.extend(other.owner.aliases);
        self.owner.aliases.extend(other.owner.id);
        self.work.programs.extend(other.work.programs);
        self.work.missing.extend(other.work.missing);
        self.work.fault = self.work.fault.max(other.work.fault);
        self
    }
}

pub fn from_uploads(
    uploads: Vec<OwnedUpload>,
    rules: &NameRules,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Vec<Person> {
    let mut groups: BTreeMap<_, (Person, Vec<Upload>)> = BTreeMap::new();
    for owned in uploads {
        let owner = owned.owner.clone();
        // Without an id, a name is surely one person only within one origin.
        let scope = match owner.id {
            Some(_) => None,
            None => Some((owned.origin.clone(), owner.aliases)),
        };
        let group = groups.entry((owner.name, owner.platform, owner.id, scope));
        let new_group = || (Person::new(owned.owner, owned.origin), Vec::new());
        group.or_insert_with(new_group).1.push(owned.upload);
    }
    let mut by_name: BTreeMap<String, Vec<Person>> = BTreeMap::new();
    for (mut person, uploads) in groups.into_values() {
        person.work = read_work(&person.owner.name, &uploads, rules, lister, notes);
        let key = name_key(without_bracketed_number(&person.owner.name));
        by_name.entry(key).or_default().push(person);
    }
    let mut people = Vec::new();
    for mut group in by_name.into_values() {
        if is_one_person(&group, notes) {
            group.sort_by_key(|person| person.owner.id.is_none());
            people.extend(group.into_iter().reduce(Person::merge));
        } else {
            people.extend(group);
        }
    }
    people
}

/// People with the same name are one person, unless their ids differ or they have work for the same
/// problem. The latter is worth a warning.
fn is_one_person(group: &[Person], notes: &mut DiscoveryNotes) -> bool {
    let pairs = group.iter().enumerate();
    let mut pairs = pairs.flat_map(|(index, b)| group[..index].iter().map(move |a| (a, b)));
    if pairs.clone().any(|(a, b)| have_different_ids(a, b)) {
        return false;
    }
    let Some((a, b)) = pairs.find(|(a, b)| !a.work.problems.is_disjoint(&b.work.problems)) else {
        return true;
    };
    // The same files may have been reached by two paths.
    if group.len() == 2 && (is_subset(&a.work, &b.work) || is_subset(&b.work, &a.work)) {
        return true;
    }
    let message = format!(
        "{} in {} and {} in {} handed in the same problem, and are graded as two students",
        a.owner.name, a.origin, b.owner.name, b.origin
    );
    notes.warn_about(None, &[&a.origin, &b.origin], message);
    false
}

/// Moodle gives a student a new id for each assignment, so its ids count only within one download.
fn have_different_ids(a: &Person, b: &Person) -> bool {
    let may_change = a.origin != b.origin && b.owner.platform == Some(Platform::Moodle);
    a.owner.id.is_some() && b.owner.id.is_some() && a.owner.id != b.owner.id && !may_change
}

/// Whether `part` has programs, and `whole` has each of them too.
fn is_subset(part: &Work, whole: &Work) -> bool {
    let is_in_whole = |program: &ChosenProgram| {
        let mut others = whole.programs.values();
        others.any(|other| other.source.files == program.source.files)
    };
    !part.programs.is_empty() && part.programs.values().all(is_in_whole)
}

/// Adds a suffix to each name that is shared: the id, or else where the work was found.
pub fn make_names_unique(people: &mut [Person]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut submitter_counts: HashMap<String, usize> = HashMap::new();
    for person in people.iter() {
        let name = &person.owner.name;
        *counts.entry(name.clone()).or_default() += 1;
        *submitter_counts.entry(name.clone()).or_default() +=
            usize::from(!person.is_only_on_roster);
    }
    let mut taken: HashSet<String> = counts.keys().cloned().collect();
    for person in people {
        let owner = &mut person.owner;
        // A folder's owner gets a suffix only if another submitter has the same name.
        let is_folder = owner.id.is_none() && !person.is_only_on_roster;
        let counts = if is_folder {
            &submitter_counts
        } else {
            &counts
        };
        if counts[&owner.name] == 1 {
            continue;
        }
        let suffix = owner.id.as_ref().unwrap_or(&person.origin);
        let mut unique = format!("{} ({suffix})", owner.name);
        let mut number = 2;
        while !taken.insert(unique.clone()) {
            unique = format!("{} ({suffix}, {number})", owner.name);
            number += 1;
        }
        owner.aliases.push(mem::replace(&mut owner.name, unique));
    }
}
