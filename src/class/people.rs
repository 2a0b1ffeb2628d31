//! Groups uploads by person. One person's uploads are brought together, and two people with the
//! same name stay apart.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::owner::{OwnedUpload, Owner, Platform};
use super::platform::collapse_rename_marks;
use super::roster::RosterRow;
use crate::model::Fingerprint;
use crate::results::{Identity, LatePenalty, Review, ReviewReason};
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
    pub row: Option<RosterRow>,
    pub is_only_on_roster: bool,
    /// Doubts about all of the person's results.
    pub review: Vec<Review>,
    /// Doubts about one program, by the problem's name.
    pub program_reviews: BTreeMap<String, Vec<Review>>,
    /// The names in saved results under which the person's work was graded.
    pub graded_as: Vec<String>,
    /// The position of the person's first upload, which follows the order of the paths.
    position: usize,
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
    pub fn from_results(name: &str, identity: &Identity) -> Self {
        // A name that was shared has been given a suffix in brackets.
        let shared_name = split_bracketed_number(name).map(|(name, _)| name.into());
        let owner = Owner {
            name: name.into(),
            platform: identity.platform.as_deref().and_then(Platform::from_id),
            id: identity.id.clone(),
            aliases: Vec::from_iter(shared_name),
            feedback_folder: identity.feedback_folder.clone(),
            ..Owner::default()
        };
        Self {
            graded_as: vec![name.into()],
            ..Self::new(owner, String::new())
        }
    }

    /// Adds the work of these hand-ins. Where several have a program for one problem, the latest
    /// counts, and one that the teacher filed by hand is later than any in a download.
    pub fn take_work(&mut self, mut hand_ins: Vec<&Self>, notes: &mut DiscoveryNotes) {
        self.is_only_on_roster = hand_ins.iter().all(|other| other.is_only_on_roster);
        hand_ins.sort_by_key(|other| {
            let records = other.work.programs.values().map(|program| program.record);
            let latest = records.map(|record| (record.time, record.serial)).max();
            (other.owner.platform.is_none(), latest, other.position)
        });
        for other in hand_ins.into_iter().rev() {
            for (problem, program) in &other.work.programs {
                self.take_program(problem, program, notes);
            }
            self.work.problems.extend(&other.work.problems);
            self.work.uploads.extend_from_slice(&other.work.uploads);
            self.work.missing.extend_from_slice(&other.work.missing);
            self.work.fault = self.work.fault.max(other.work.fault);
            self.graded_as.extend_from_slice(&other.graded_as);
            let folder = &mut self.owner.feedback_folder;
            *folder = folder.take().or(other.owner.feedback_folder.clone());
        }
    }

    fn take_program(&mut self, problem: &str, program: &ChosenProgram, notes: &mut DiscoveryNotes) {
        let Some(chosen) = self.work.programs.get(problem) else {
            self.work.programs.insert(problem.into(), program.clone());
            return;
        };
        let contents = |own: &ChosenProgram| Fingerprint::of(&own.source.files).ok();
        if contents(chosen).is_some_and(|hash| Some(hash) == contents(program)) {
            return;
        }
        let (graded, other) = (&chosen.source.label, &program.source.label);
        notes.mark_ungraded(other, format!("{graded} is graded in its place"));
        let message =
            format!("{graded} was graded, and {other} was not; remove the one that does not count");
        let reviews = self.program_reviews.entry(problem.into()).or_default();
        reviews.push(Review::new(ReviewReason::Identity, message));
    }

    fn merge(mut self, other: Self) -> Self {
        if other.owner.platform == self.owner.platform {
            self.owner.other_ids.extend(other.owner.id);
        } else if !other.owner.has_serial_id() {
            self.owner.aliases.extend(other.owner.id);
        }
        self.owner.aliases.extend(other.owner.aliases);
        self.work.problems.extend(other.work.problems);
        self.work.programs.extend(other.work.programs);
        self.work.uploads.extend(other.work.uploads);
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
    for (position, owned) in uploads.into_iter().enumerate() {
        let owner = owned.owner.clone();
        // Without an id, a name is surely one person only within one origin.
        let scope = match owner.id {
            Some(_) => None,
            None => Some((owned.origin.clone(), owner.aliases)),
        };
        let group = groups.entry((owner.name, owner.platform, owner.id, scope));
        let person = Person {
            position,
            ..Person::new(owned.owner, owned.origin)
        };
        group.or_insert((person, Vec::new())).1.push(owned.upload);
    }
    let mut by_name: BTreeMap<String, Vec<Person>> = BTreeMap::new();
    for (mut person, mut uploads) in groups.into_values() {
        if person.owner.platform == Some(Platform::Canvas) {
            collapse_rename_marks(&mut uploads, rules);
        }
        person.work = read_work(&person.owner.name, &uploads, rules, lister, notes);
        let key = name_key(without_bracketed_number(&person.owner.name));
        by_name.entry(key).or_default().push(person);
    }
    let mut people = Vec::new();
    for mut group in by_name.into_values() {
        if is_one_person(&group) {
            group.sort_by_key(|person| person.owner.id.is_none());
            people.extend(group.into_iter().reduce(Person::merge));
        } else {
            people.extend(group);
        }
    }
    people
}

/// People with the same name are one person, unless their ids differ or they have work for the same
/// problem.
fn is_one_person(group: &[Person]) -> bool {
    if pairs(group).any(|(a, b)| have_different_ids(a, b)) {
        return false;
    }
    match group {
        // The same files may have been reached by two paths.
        [a, b] if is_subset(&a.work, &b.work) || is_subset(&b.work, &a.work) => true,
        _ => !pairs(group).any(|(a, b)| share_a_problem(a, b)),
    }
}

/// Warns of people with one name who were kept apart only because they handed in the same problem.
pub fn warn_of_namesakes(people: &[Person], notes: &mut DiscoveryNotes) {
    let mut by_name: BTreeMap<String, Vec<&Person>> = BTreeMap::new();
    for person in people.iter().filter(|person| person.row.is_none()) {
        let key = name_key(without_bracketed_number(&person.owner.name));
        by_name.entry(key).or_default().push(person);
    }
    for group in by_name.values() {
        if !pairs(group).any(|(a, b)| have_different_ids(a, b))
            && let Some((a, b)) = pairs(group).find(|(a, b)| share_a_problem(a, b))
        {
            let message = format!(
                "{} in {} and {} in {} handed in the same problem, and are graded as two students",
                a.owner.name, a.origin, b.owner.name, b.origin
            );
            notes.warn_about(None, &[&a.origin, &b.origin], message);
        }
    }
}

fn pairs<T>(group: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let members = group.iter().enumerate();
    members.flat_map(|(index, b)| group[..index].iter().map(move |a| (a, b)))
}

fn share_a_problem(a: &Person, b: &Person) -> bool {
    !a.work.problems.is_disjoint(&b.work.problems)
}

/// Only the ids of one platform are compared. Moodle gives a student a new id for each assignment,
/// so its ids count only within one download.
pub fn have_different_ids(a: &Person, b: &Person) -> bool {
    let may_change = a.origin != b.origin && b.owner.platform == Some(Platform::Moodle);
    let are_comparable = a.owner.platform == b.owner.platform && !may_change;
    are_comparable && a.owner.id.is_some() && b.owner.id.is_some() && a.owner.id != b.owner.id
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
        owner.rename(&unique);
    }
}
