//! What discovery finds: the `Class`, its students and their submissions.

use std::collections::BTreeMap;

use anyhow::Result;

use super::identify::Enrolment;
use super::layout::LayoutReading;
use super::lookup::find_students;
use super::people::Person;
use crate::model::Source;
use crate::results::{Gradebook, Identity, LatePenalty, MissingReason, Review, UnmatchedFile};
use crate::submission::{Alternatives, ChosenProgram, DiscoveryNotes, Fault, Warning};

#[derive(Debug, Default)]
pub struct Class {
    /// Everyone who submitted anything or is on the roster, each under a unique name.
    pub students: BTreeMap<String, Student>,
    /// Those whom the user has left out by choosing others.
    pub unselected: BTreeMap<String, Student>,
    pub unmatched: Vec<UnmatchedFile>,
    pub warnings: Vec<Warning>,
    pub gradebook: Option<Gradebook>,
    pub layout: LayoutReading,
    /// There is a roster, and no one who submitted anything matches a row of it.
    pub roster_matches_no_one: bool,
}

#[derive(Debug, Default)]
pub struct Student {
    pub identity: Identity,
    /// The submissions, by the problem's name.
    pub submissions: BTreeMap<String, Submission>,
    /// Why problems may be missing: a damaged archive, a PDF, a file that names no problem.
    pub missing: Vec<MissingReason>,
    /// Some of the student's files could not be read through no fault of theirs, so a problem
    /// without a submission gets `JE` instead of `MISSING`.
    pub has_grader_fault: bool,
    /// The doubts about each result, a missing one included, by the problem's name.
    pub reviews: BTreeMap<String, Vec<Review>>,
    pub team: Option<String>,
    /// The labels of the files, folders and archives that the student handed in.
    pub uploads: Vec<String>,
}

impl Student {
    pub fn reviews_of(&self, problem: &str) -> &[Review] {
        self.reviews.get(problem).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
    /// Whoever applies the penalty fills in its `score_before`.
    pub late: Option<LatePenalty>,
    /// Other programs that may be the one that the student meant.
    pub alternatives: Alternatives,
    /// The earlier attempts, the latest first, if the best attempt counts.
    pub earlier: Vec<Submission>,
}

impl Submission {
    fn new(program: ChosenProgram, late: Option<LatePenalty>) -> Self {
        Self {
            source: program.source,
            late,
            alternatives: program.alternatives,
            earlier: Vec::new(),
        }
    }

    /// This attempt, and then the earlier ones.
    pub fn attempts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.earlier)
    }

    /// The attempt that has the program with this label.
    pub fn attempt_with(&self, label: Option<&String>) -> &Self {
        let has_label = |own: &&Self| {
            own.alternatives
                .sources
                .iter()
                .chain([&own.source])
                .any(|source| Some(&source.label) == label)
        };
        self.attempts().find(has_label).unwrap_or(self)
    }
}

impl Class {
    pub(super) fn new(
        people: Vec<Person>,
        roster: Option<Enrolment>,
        notes: DiscoveryNotes,
    ) -> Self {
        let mut unmatched = notes.unmatched;
        unmatched.sort();
        unmatched.dedup();
        Self {
            students: people.into_iter().map(named_student).collect(),
            unselected: BTreeMap::new(),
            unmatched,
            layout: LayoutReading::default(),
            warnings: notes.warnings,
            roster_matches_no_one: roster.as_ref().is_some_and(|roster| roster.matches_no_one),
            gradebook: roster.map(|roster| roster.gradebook),
        }
    }

    /// The names of the students whom the user means by `wanted`. Fails if one of those is no one.
    pub fn find_students(&self, wanted: &[String]) -> Result<Vec<String>> {
        let students = self.students.iter();
        let identities = students.map(|(name, student)| (name, &student.identity));
        find_students(wanted, identities, self.gradebook.as_ref())
    }

    pub fn warning_messages(&self) -> Vec<String> {
        let messages = self.warnings.iter().map(|warning| &warning.message);
        messages.cloned().collect()
    }
}

fn named_student(person: Person) -> (String, Student) {
    let mut submissions = BTreeMap::new();
    for (problem, program) in person.programs {
        let earlier = program
            .earlier
            .into_iter()
            .map(|(own, late)| Submission::new(own, late));
        let submission = Submission {
            earlier: earlier.collect(),
            ..Submission::new(program.chosen, program.late)
        };
        submissions.insert(problem, submission);
    }
    let owner = person.owner;
    let row = person.row.as_ref();
    let student = Student {
        identity: Identity {
            id: owner.id,
            platform: owner.platform.map(|platform| platform.id().into()),
            feedback_folder: owner.feedback_folder,
            gradebook_row: row.map(|row| row.index),
            roster_name: row.and_then(|row| row.names.first().cloned()),
            roster_id: row.and_then(|row| row.shown_id().cloned()),
        },
        submissions,
        reviews: person.reviews,
        team: owner.team,
        missing: person.missing,
        has_grader_fault: person.fault == Fault::Grader,
        uploads: person.uploads,
    };
    (owner.name, student)
}
