//! Weighs the evidence on whose one hand-in is. An id counts only against ids of its own kind, and
//! only if the name does not contradict it.

use std::collections::HashSet;

use super::criteria::{BY_LOGIN, BY_NAME, Criterion, RowIndex, Rows};
use super::names::{login_candidates, names_contradict};
use crate::class::owner::{Owner, Platform};
use crate::class::people::Person;
use crate::class::roster::Roster;

/// Whose a hand-in is. Rows are indexes into the roster's students.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    Student(usize),
    /// It has this team's name.
    Team(String),
    /// It has this student's id under a name that is no one's, as a Canvas group's file does.
    GroupMember(usize),
    /// It may be any of these students'.
    Ambiguous(Rows),
    /// It has the name of these students, but the platform gives them other ids.
    Namesake(Rows),
    /// Nothing fits, so it may be anyone's.
    Unknown,
    /// It is certainly not the work of anyone on the roster.
    Outsider,
}

impl Match {
    /// The row that takes the hand-in's grade.
    pub fn row(&self) -> Option<usize> {
        match self {
            Self::Student(row) | Self::GroupMember(row) => Some(*row),
            _ => None,
        }
    }

    fn of_rows(rows: Rows) -> Self {
        match (rows.first(), rows.len()) {
            (None, _) => Self::Unknown,
            (Some(&row), 1) => Self::Student(row),
            _ => Self::Ambiguous(rows),
        }
    }
}

pub struct Matcher<'a> {
    roster: &'a Roster,
    index: RowIndex,
    /// The platforms for which some hand-in's id and name fit the same row.
    confirmed: HashSet<Option<Platform>>,
    /// The platforms for which some hand-in's name fits a row.
    named: HashSet<Option<Platform>>,
}

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a Roster, hand_ins: &[Person]) -> Self {
        let index = RowIndex::new(&roster.students);
        let (mut confirmed, mut named) = (HashSet::new(), HashSet::new());
        for Person { owner, .. } in hand_ins {
            let by_name = index.find(owner, &BY_NAME);
            if !by_name.is_empty() {
                named.insert(owner.platform);
            }
            if !by_name.is_disjoint(&index.find(owner, &[Criterion::SerialId])) {
                confirmed.insert(owner.platform);
            }
        }
        Self {
            roster,
            index,
            confirmed,
            named,
        }
    }

    pub fn find(&self, owner: &Owner) -> Match {
        // Logins may start alike, so the longest that is on the roster is the student's.
        let mut logins = login_candidates(owner).into_iter();
        let by_folder = logins.find_map(|login| {
            let found = self.find_as_written(&Owner::named(login));
            (found != Match::Unknown).then_some(found)
        });
        let is_clone = !owner.aliases.is_empty();
        match (self.find_as_written(owner), by_folder) {
            (Match::Unknown, Some(found)) => found,
            (_, Some(found)) if is_clone => found,
            (found, _) => found,
        }
    }

    /// Whether a student on the roster has the owner's name or login.
    pub fn is_named_after_student(&self, owner: &Owner) -> bool {
        let rows = |criteria: &[Criterion]| self.index.find(owner, criteria);
        !rows(&BY_NAME).is_empty() || !rows(&[Criterion::SchoolId]).is_empty()
    }

    fn find_as_written(&self, owner: &Owner) -> Match {
        let by_name = self.index.find(owner, &BY_NAME);
        let by_id = self.rows_with_id(owner);
        if !by_id.is_empty() {
            return self.check_name(owner, by_id, by_name);
        }
        if self.is_own_export(owner) {
            return self.without_listed_id(owner, by_name);
        }
        if by_name.is_empty() {
            return Match::of_rows(self.index.find(owner, &BY_LOGIN));
        }
        Match::of_rows(by_name)
    }

    fn is_own_export(&self, owner: &Owner) -> bool {
        owner.id.is_some() && owner.has_serial_id() && owner.platform == self.roster.platform
    }

    fn rows_with_id(&self, owner: &Owner) -> Rows {
        // A plain list's `ID` is of another kind if names fit rows, but never the rows of their ids.
        let platform = &owner.platform;
        let may_be_same_kind = self.roster.platform.is_none()
            && (self.confirmed.contains(platform) || !self.named.contains(platform));
        if self.is_own_export(owner) || (owner.has_serial_id() && may_be_same_kind) {
            return self.index.find(owner, &[Criterion::SerialId]);
        }
        self.index.find(owner, &[Criterion::SchoolId])
    }

    fn check_name(&self, owner: &Owner, by_id: Rows, by_name: Rows) -> Match {
        let by_both = &by_id & &by_name;
        if !by_both.is_empty() {
            return Match::of_rows(by_both);
        }
        let found = Match::of_rows(by_id.clone());
        let (Match::Student(row), true) = (&found, owner.has_name_and_id()) else {
            return found;
        };
        let is_contradicted = names_contradict(owner, &self.roster.students[*row]);
        let is_canvas = owner.platform == Some(Platform::Canvas) && self.is_own_export(owner);
        match (by_name.is_empty(), is_contradicted) {
            (true, false) => found,
            (true, true) if is_canvas => Match::GroupMember(*row),
            _ => Match::Ambiguous(&by_id | &by_name),
        }
    }

    /// The roster is the platform's own, and lacks the owner's id. Only a row without one can fit.
    fn without_listed_id(&self, owner: &Owner, by_name: Rows) -> Match {
        let mut without_id = by_name.clone();
        without_id.retain(|&row| self.roster.students[row].id.is_none());
        // In a Moodle download in which no one's id is confirmed, the ids may be those of groups.
        let may_be_group =
            owner.platform == Some(Platform::Moodle) && !self.confirmed.contains(&owner.platform);
        if !without_id.is_empty() {
            Match::of_rows(without_id)
        } else if !by_name.is_empty() {
            Match::Namesake(by_name)
        } else if may_be_group || owner.is_anonymous() {
            Match::Unknown
        } else {
            Match::Outsider
        }
    }
}
