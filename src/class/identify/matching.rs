//! Weighs the evidence on whose one hand-in is. An id counts only against ids of its own kind, and
//! only if the name does not contradict it.

use std::collections::{HashMap, HashSet};

use super::criteria::{BY_LOGIN, BY_NAME, Criterion, RowIndex, Rows};
use super::names::names_contradict;
use crate::class::hand_in::HandIn;
use crate::class::owner::{Owner, Platform};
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
    /// If the roster is Moodle's worksheet, the origins of Moodle's downloads, each with whether
    /// its participants' ids are the worksheet's.
    moodle_downloads: HashMap<String, bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a Roster, hand_ins: &[HandIn]) -> Self {
        let index = RowIndex::new(&roster.students);
        let (mut confirmed, mut named) = (HashSet::new(), HashSet::new());
        let mut moodle_downloads: HashMap<String, bool> = HashMap::new();
        for HandIn { owner, origin, .. } in hand_ins {
            let by_name = index.find(owner, &BY_NAME);
            let by_id = index.find(owner, &[Criterion::SerialId]);
            let is_confirmed = !by_name.is_disjoint(&by_id);
            if !by_name.is_empty() {
                named.insert(owner.platform);
            }
            if is_confirmed {
                confirmed.insert(owner.platform);
            }
            if [owner.platform, roster.platform] == [Some(Platform::Moodle); 2] {
                *moodle_downloads.entry(origin.clone()).or_default() |=
                    is_confirmed || (owner.is_anonymous() && !by_id.is_empty());
            }
        }
        Self {
            roster,
            index,
            confirmed,
            named,
            moodle_downloads,
        }
    }

    /// Whether the roster is the worksheet of one of several Moodle assignments, and nothing shows
    /// that the hand-in is for that one.
    pub fn may_be_of_other_assignment(&self, hand_in: &HandIn) -> bool {
        let is_own = self.moodle_downloads.get(&hand_in.origin) == Some(&true);
        self.moodle_downloads.len() > 1 && !is_own
    }

    /// Where the worksheet is that of another download, only the name can count.
    pub fn find_hand_in(&self, hand_in: &HandIn) -> Match {
        let owner = &hand_in.owner;
        if self.is_own_export(owner)
            && self.may_be_of_other_assignment(hand_in)
            && self.confirmed.contains(&owner.platform)
        {
            return Match::of_rows(self.index.find(owner, &BY_NAME));
        }
        self.find(owner)
    }

    /// Whether a student on the roster has the owner's name or login.
    pub fn is_named_after_student(&self, owner: &Owner) -> bool {
        let rows = |criteria: &[Criterion]| self.index.find(owner, criteria);
        !rows(&BY_NAME).is_empty() || !rows(&[Criterion::SchoolId]).is_empty()
    }

    pub fn find(&self, owner: &Owner) -> Match {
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
        // An id for one assignment or for blind marking is on no such list unless names show it.
        let is_lasting = platform.is_some_and(Platform::has_lasting_ids) && !owner.is_anonymous();
        let may_be_same_kind = self.roster.platform.is_none()
            && (self.confirmed.contains(platform)
                || (is_lasting && !self.named.contains(platform)));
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
