//! Groups deliveries into people: one person's are brought together, and two with one name stay two.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::assign::{Work, assign};
use super::delivery::{Delivery, Who};
use super::gather::gather;
use super::listing::Lister;
use super::naming::{Rules, without_brackets};
use super::platform::Platform;
use super::{Class, Student};
use crate::results::{Identity, MissingReason};
use crate::text::name_key;

#[derive(Default)]
pub struct Person {
    pub who: Who,
    /// Where they were found. It tells namesakes apart who have no id.
    pub origin: String,
    pub work: Work,
    pub gradebook_row: Option<usize>,
    pub is_only_on_roster: bool,
}

pub fn assemble(
    deliveries: Vec<Delivery>,
    rules: &Rules,
    lister: &mut Lister,
    class: &mut Class,
) -> Vec<Person> {
    let mut groups: BTreeMap<_, Vec<Delivery>> = BTreeMap::new();
    for delivery in deliveries {
        let Who {
            name,
            platform,
            id,
            aliases,
            ..
        } = delivery.who.clone();
        let told_by = if id.is_some() {
            None
        } else {
            Some((delivery.origin.clone(), aliases))
        };
        groups
            .entry((name, platform, id, told_by))
            .or_default()
            .push(delivery);
    }
    let mut namesakes: BTreeMap<String, Vec<Person>> = BTreeMap::new();
    for group in groups.into_values() {
        let Delivery {
            who, origin, item, ..
        } = group[0].clone();
        let files = gather(&group, rules, lister, class);
        let mut work = assign(&who.name, &files, rules, class);
        if files.is_empty() {
            work.troubles.push(MissingReason::NoFiles {
                path: item.label.clone(),
            });
        }
        let key = name_key(without_brackets(&who.name).map_or(&who.name, |(bare, _)| bare));
        namesakes.entry(key).or_default().push(Person {
            who,
            origin,
            work,
            ..Person::default()
        });
    }
    namesakes
        .into_values()
        .flat_map(|group| join_if_one(group, &mut class.warnings))
        .collect()
}

/// Namesakes are one person unless an id, or work on the same problem, says otherwise.
fn join_if_one(mut group: Vec<Person>, warnings: &mut Vec<String>) -> Vec<Person> {
    let pairs = || {
        group
            .iter()
            .enumerate()
            .flat_map(|(at, a)| group[..at].iter().map(move |b| (a, b)))
    };
    if pairs().any(|(a, b)| have_different_ids(a, b)) {
        return group;
    }
    if let Some((a, b)) = pairs().find(|(a, b)| !a.work.problems.is_disjoint(&b.work.problems)) {
        // The same file, reached by two paths.
        let files = |person: &Person| -> Vec<_> {
            person
                .work
                .submissions
                .values()
                .map(|(submission, _)| submission.source.files.clone())
                .collect()
        };
        let is_part_of =
            |a, b| files(a).iter().all(|own| files(b).contains(own)) && !files(a).is_empty();
        if group.len() > 2 || !is_part_of(a, b) && !is_part_of(b, a) {
            let (a, b) = (
                format!("{} in {}", a.who.name, a.origin),
                format!("{} in {}", b.who.name, b.origin),
            );
            warnings.push(format!(
                "{b} and {a} handed in the same problem, and are graded as two students"
            ));
            return group;
        }
    }
    group.sort_by_key(|person| person.who.id.is_none());
    let mut all = group.into_iter();
    let Some(mut first) = all.next() else {
        return Vec::new();
    };
    for other in all {
        first
            .who
            .aliases
            .extend(other.who.aliases.into_iter().chain(other.who.id));
        first.work.submissions.extend(other.work.submissions);
        first.work.troubles.extend(other.work.troubles);
        first.work.has_grader_fault |= other.work.has_grader_fault;
    }
    vec![first]
}

/// Moodle gives a student a new id for each assignment.
fn have_different_ids(a: &Person, b: &Person) -> bool {
    let may_change = a.origin != b.origin && a.who.platform == Some(Platform::Moodle);
    a.who.id.is_some() && b.who.id.is_some() && a.who.id != b.who.id && !may_change
}

/// Adds to each name that is shared the id, or else where the work was found.
pub fn name_apart(people: &mut [Person]) {
    let (mut counts, mut absentees) = (
        HashMap::<String, usize>::new(),
        HashMap::<String, usize>::new(),
    );
    for person in people.iter() {
        *counts.entry(person.who.name.clone()).or_default() += 1;
    }
    let mut taken: HashSet<String> = counts.keys().cloned().collect();
    for person in people.iter().filter(|person| person.is_only_on_roster) {
        *absentees.entry(person.who.name.clone()).or_default() += 1;
    }
    // A roster does not rename the one folder of a name.
    let must_change = |Person {
                           who,
                           is_only_on_roster,
                           ..
                       }: &Person| {
        let ignored = if who.id.is_none() && !is_only_on_roster {
            absentees.get(&who.name)
        } else {
            None
        };
        counts[&who.name] - ignored.unwrap_or(&0) > 1
    };
    for Person { who, origin, .. } in people.iter_mut().filter(|person| must_change(person)) {
        let mark = who.id.as_ref().unwrap_or(origin);
        let numbered = (2..).map(|number| format!("{} ({mark}, {number})", who.name));
        let free = [format!("{} ({mark})", who.name)]
            .into_iter()
            .chain(numbered)
            .find(|name| taken.insert(name.clone()));
        let shared = std::mem::replace(&mut who.name, free.unwrap_or_default());
        who.aliases.push(shared);
    }
}

impl Person {
    pub fn into_student(self) -> (String, Student) {
        let Self {
            who,
            work,
            gradebook_row,
            ..
        } = self;
        let platform = who.platform.map(|platform| platform.id().into());
        let student = Student {
            identity: Identity {
                id: who.id,
                platform,
                feedback_folder: who.feedback_folder,
                gradebook_row,
            },
            submissions: work
                .submissions
                .into_iter()
                .map(|(problem, (submission, _))| (problem, submission))
                .collect(),
            missing: work.troubles,
            has_grader_fault: work.has_grader_fault,
        };
        (who.name, student)
    }
}
