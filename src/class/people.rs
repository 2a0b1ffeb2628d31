//! A student while the class is being discovered, with the hand-ins that count for them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::hand_in::{HandIn, RosterTime};
use super::owner::Owner;
use super::roster::RosterRow;
use crate::model::Fingerprint;
use crate::results::{LatePenalty, MissingReason, Review, ReviewReason};
use crate::submission::{ChosenProgram, DiscoveryNotes, Fault};

/// A student whose name may not be unique yet.
#[derive(Default)]
pub struct Person {
    pub owner: Owner,
    /// Where the person was found. It distinguishes people who share a name and have no id.
    pub origin: String,
    pub row: Option<RosterRow>,
    pub is_only_on_roster: bool,
    /// The labels of the uploads that count for the person.
    pub uploads: Vec<String>,
    /// The programs to grade, by the problem's name.
    pub programs: BTreeMap<String, Program>,
    /// The indices of all problems for which there is a program, selected or not.
    pub problems: HashSet<usize>,
    /// Why a problem may have no program, and whose fault that is.
    pub missing: Vec<MissingReason>,
    pub fault: Fault,
    /// The doubts about each result, a missing one included, by the problem's name.
    pub reviews: BTreeMap<String, Vec<Review>>,
    /// The names in saved results under which the person's work was graded.
    pub graded_as: Vec<String>,
}

pub struct Program {
    pub chosen: ChosenProgram,
    pub roster_time: RosterTime,
    pub late: Option<LatePenalty>,
    /// The earlier attempts, each with its penalty.
    pub earlier: Vec<(ChosenProgram, Option<LatePenalty>)>,
}

impl Person {
    /// A person without work, who has the name and id of `first` and is known by all in `own`.
    pub fn named_after(first: &HandIn, own: &[&HandIn]) -> Self {
        let mut owner = first.owner.clone();
        for hand_in in own {
            owner.add_names_of(&hand_in.owner);
        }
        Self {
            owner,
            origin: first.origin.clone(),
            ..Self::default()
        }
    }

    pub fn mark(&mut self, problem: &str, review: Review) {
        self.reviews.entry(problem.into()).or_default().push(review);
    }

    /// Takes the work of all the hand-ins that count for the person.
    pub fn take_work(&mut self, hand_ins: &[&HandIn], notes: &mut DiscoveryNotes) {
        self.is_only_on_roster = hand_ins.iter().all(|own| own.is_only_on_roster);
        let mut versions: BTreeMap<&String, Vec<_>> = BTreeMap::new();
        for &hand_in in hand_ins {
            for (problem, program) in &hand_in.work.programs {
                let version = Version { hand_in, program };
                versions.entry(problem).or_default().push(version);
            }
            self.uploads.extend_from_slice(&hand_in.work.uploads);
            self.problems.extend(&hand_in.work.problems);
            self.missing.extend_from_slice(&hand_in.work.missing);
            self.fault = self.fault.max(hand_in.work.fault);
            self.graded_as.extend(hand_in.graded_as.clone());
            let folder = &mut self.owner.feedback_folder;
            *folder = folder.take().or(hand_in.owner.feedback_folder.clone());
        }
        for (problem, versions) in versions {
            self.take_latest(problem, versions, notes);
        }
    }

    /// The latest version counts, and it came when its first identical copy did.
    fn take_latest(
        &mut self,
        problem: &str,
        mut versions: Vec<Version>,
        notes: &mut DiscoveryNotes,
    ) {
        versions.sort_by_key(Version::order);
        let Some(latest) = versions.pop() else { return };
        let (copies, others): (Vec<_>, Vec<_>) =
            versions.iter().partition(|own| own.is_copy_of(&latest));
        let Version { hand_in, program } = *copies.first().copied().unwrap_or(&latest);
        let graded = &program.source.label;
        for other in others.iter().map(|own| &own.program.source.label) {
            notes.mark_ungraded(other, format!("{graded} is graded in its place"));
            let message = format!(
                "{graded} was graded, and {other} was not; remove the one that does not count"
            );
            self.mark(problem, Review::new(ReviewReason::Identity, message));
        }
        let program = Program {
            chosen: program.clone(),
            roster_time: hand_in.roster_time.clone(),
            late: None,
            earlier: hand_in
                .work
                .earlier
                .get(problem)
                .into_iter()
                .flatten()
                .map(|own| (own.clone(), None))
                .collect(),
        };
        self.programs.insert(problem.into(), program);
    }
}

/// One hand-in's program for one problem.
#[derive(Clone, Copy)]
struct Version<'a> {
    hand_in: &'a HandIn,
    program: &'a ChosenProgram,
}

impl Version<'_> {
    /// Later versions compare greater. One filed by hand is later than any in a download.
    fn order(&self) -> impl Ord + use<> {
        let (hand_in, record) = (self.hand_in, self.program.record);
        let listed = match &hand_in.roster_time {
            RosterTime::Listed(cell) => cell.range.map(|(earliest, _)| earliest),
            _ => None,
        };
        let is_filed_by_hand = hand_in.owner.platform.is_none();
        let time = record.time.or(listed);
        (is_filed_by_hand, time, record.serial, hand_in.position)
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let contents = |own: &Self| Fingerprint::of(&own.program.source.files).ok();
        contents(self).is_some_and(|hash| Some(hash) == contents(other))
    }
}

/// A person for each submitter, for hand-ins that no roster places.
pub fn of_submitters(hand_ins: &[&HandIn], notes: &mut DiscoveryNotes) -> BTreeMap<usize, Person> {
    let mut by_submitter: BTreeMap<usize, Vec<&HandIn>> = BTreeMap::new();
    for hand_in in hand_ins {
        let own = by_submitter.entry(hand_in.submitter).or_default();
        own.push(hand_in);
    }
    let mut people = BTreeMap::new();
    for (submitter, mut own) in by_submitter {
        own.sort_by_key(|hand_in| hand_in.owner.id.is_none());
        let mut person = Person::named_after(own[0], &own);
        person.take_work(&own, notes);
        people.insert(submitter, person);
    }
    people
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
