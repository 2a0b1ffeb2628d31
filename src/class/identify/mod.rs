//! Resolves each hand-in to a student or a team. Every command learns who is who from this step.
//!
//! `matching` weighs the evidence for one hand-in, with `criteria`, `logins` and `names`. This file
//! gives each student their own work and their team's, from `teams`. `doubts` marks what is left.

mod criteria;
mod doubts;
mod logins;
mod matching;
mod names;
mod teams;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::hand_in::{HandIn, RosterTime, warn_of_namesakes};
use super::owner::Owner;
use super::people::{self, Person};
use super::roster::{Roster, RosterRow};
use crate::results::{Gradebook, MissingReason};
use crate::submission::DiscoveryNotes;
use crate::text::name_key;
use matching::{Match, Matcher};
use teams::Teams;

/// What the teacher has said about who is in the class.
pub struct ClassLists<'a> {
    pub roster: Option<Roster>,
    pub teams: Option<Roster>,
    pub aliases: &'a BTreeMap<String, String>,
}

/// The outcome of matching a roster to a class.
pub struct Enrolment {
    pub gradebook: Gradebook,
    /// No one who submitted anything matches a row.
    pub matches_no_one: bool,
}

/// Returns a person for each student on the roster, and for each submitter who is none of them.
/// Without a roster, the table of teams serves as one. `problems` are those that are graded.
pub fn identify(
    mut hand_ins: Vec<HandIn>,
    lists: ClassLists,
    problems: &[String],
    notes: &mut DiscoveryNotes,
) -> Result<(Vec<Person>, Option<Enrolment>)> {
    let Some(roster) = lists.roster.as_ref().or(lists.teams.as_ref()) else {
        if !lists.aliases.is_empty() {
            notes.warn("[classroom.aliases] is not used without a roster; add --roster".into());
        }
        let people = unlisted_people(&Vec::from_iter(&hand_ins), notes);
        return Ok((people.into_values().collect(), None));
    };
    let matcher = Matcher::new(roster, &hand_ins);
    let teams = Teams::new(roster, lists.teams.as_ref(), &matcher)?;
    let resolver = Resolver {
        roster,
        matcher,
        teams,
        aliases: lists.aliases,
    };
    logins::add_logins(&mut hand_ins, |name| {
        resolver.match_name(name) != Match::Unknown
    });
    let matches = resolver.match_all(&mut hand_ins, notes);
    for (hand_in, found) in hand_ins.iter_mut().zip(&matches) {
        hand_in.roster_time = resolver.roster_time(hand_in, found);
    }
    let mut matched: Vec<(&HandIn, &Match)> = hand_ins.iter().zip(&matches).collect();
    let mut students = resolver.students(&matched, notes);
    doubts::mark_unknown_teams(&mut students, &resolver.unknown_teams(&matched), problems);

    matched.retain(|(_, found)| found.row().is_none() && !matches!(found, Match::Team(_)));
    let unplaced = Vec::from_iter(matched.iter().map(|&(hand_in, _)| hand_in));
    let mut unlisted = unlisted_people(&unplaced, notes);
    doubts::mark_unplaced_work(
        &mut students,
        &mut unlisted,
        &matched,
        problems,
        roster,
        notes,
    );

    students.retain(|student| !(student.is_only_on_roster && student.owner.is_test_student()));
    if lists.roster.is_none() {
        students.iter_mut().for_each(|student| student.row = None);
    }
    students.extend(unlisted.into_values());
    let fits_nothing =
        |found: &Match| matches!(found, Match::Unknown | Match::Outsider | Match::Namesake(_));
    let enrolment = lists.roster.map(|roster| Enrolment {
        gradebook: roster.gradebook,
        matches_no_one: matches.iter().all(fits_nothing),
    });
    Ok((students, enrolment))
}

fn unlisted_people(hand_ins: &[&HandIn], notes: &mut DiscoveryNotes) -> BTreeMap<usize, Person> {
    warn_of_namesakes(hand_ins, notes);
    people::of_submitters(hand_ins, notes)
}

struct Resolver<'a> {
    roster: &'a Roster,
    matcher: Matcher<'a>,
    teams: Teams,
    aliases: &'a BTreeMap<String, String>,
}

impl Resolver<'_> {
    /// A hand-in that an alias settles takes the roster's name.
    fn match_all(&self, hand_ins: &mut [HandIn], notes: &mut DiscoveryNotes) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut claimants: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, hand_in) in hand_ins.iter_mut().enumerate() {
            let stated = self.match_alias(&hand_in.owner, notes);
            let found = stated.clone().unwrap_or_else(|| self.match_one(hand_in));
            match (stated, found.row()) {
                (Some(_), Some(row)) => hand_in.owner.rename(self.roster.students[row].label()),
                (None, Some(row)) => claimants.entry(row).or_default().push(index),
                (_, None) => {}
            }
            matches.push(found);
        }
        // Two people whom a platform tells apart cannot share a row.
        for (row, indexes) in claimants {
            for &index in &indexes {
                let hand_in = &hand_ins[index];
                let is_rival = |&other: &usize| hand_in.has_other_id_than(&hand_ins[other]);
                let has_id = hand_in.owner.id == self.roster.students[row].id;
                if !has_id && indexes.iter().any(is_rival) {
                    matches[index] = Match::Ambiguous([row].into());
                }
            }
        }
        // What fits no row goes with the rest of its submitter's work.
        let mut rows = HashMap::new();
        for (hand_in, found) in hand_ins.iter().zip(&matches) {
            if let Match::Student(row) = found {
                rows.insert(hand_in.submitter, *row);
            }
        }
        for (hand_in, found) in hand_ins.iter().zip(&mut matches) {
            if let (Match::Unknown, Some(&row)) = (&found, rows.get(&hand_in.submitter)) {
                *found = Match::Student(row);
            }
        }
        matches
    }

    fn match_one(&self, hand_in: &HandIn) -> Match {
        let team = self.match_team(&hand_in.owner);
        team.unwrap_or_else(|| self.matcher.find_hand_in(hand_in))
    }

    fn match_name(&self, name: &str) -> Match {
        let owner = Owner::named(name);
        let team = self.match_team(&owner);
        team.unwrap_or_else(|| self.matcher.find(&owner))
    }

    fn match_team(&self, owner: &Owner) -> Option<Match> {
        let team = self.teams.named_by(owner)?;
        (!self.matcher.is_named_after_student(owner)).then(|| Match::Team(team.clone()))
    }

    /// An alias for the id goes first, since a name may be shared.
    fn match_alias(&self, owner: &Owner, notes: &mut DiscoveryNotes) -> Option<Match> {
        let with_id = owner.id.as_ref().map(|id| format!("{} ({id})", owner.name));
        let mut names = with_id.iter().chain(&owner.id).chain(owner.names());
        let (alias, target) = names.find_map(|name| {
            let mut aliases = self.aliases.iter();
            aliases.find(|(alias, _)| name_key(alias) == name_key(name))
        })?;
        let found = self.match_name(target);
        if matches!(found, Match::Student(_) | Match::Team(_)) {
            return Some(found);
        }
        notes.warn(format!(
            "the alias {alias:?} is not used, because {target:?} is not exactly one student of {}; \
             write their id",
            self.roster.label
        ));
        Some(Match::Unknown)
    }

    /// The team for all of whose members a hand-in counts.
    fn team_of<'m>(&'m self, found: &'m Match) -> Option<&'m String> {
        match found {
            Match::Team(team) => Some(team),
            _ if self.teams.are_stated => self.teams.of_row(found.row()?),
            _ => None,
        }
    }

    fn roster_time(&self, hand_in: &HandIn, found: &Match) -> RosterTime {
        if self.matcher.may_be_of_other_assignment(hand_in) {
            return RosterTime::OfOtherAssignment;
        }
        let row = found.row().map(|row| &self.roster.students[row]);
        let cell = row.and_then(|row| row.submitted.clone());
        cell.map_or(RosterTime::Unlisted, RosterTime::Listed)
    }

    /// Each hand-in that looks like a team's when the team is not known, with its sender's row.
    fn unknown_teams<'h>(&self, matched: &[(&'h HandIn, &Match)]) -> Vec<(&'h HandIn, usize)> {
        let mut groups = Vec::new();
        for &(hand_in, found) in matched {
            if let (Match::GroupMember(row), None) = (found, self.team_of(found))
                && !hand_in.is_only_on_roster
            {
                groups.push((hand_in, *row));
            }
        }
        groups
    }

    /// A person for each row of the roster, with all the work that counts for them.
    fn students(&self, matched: &[(&HandIn, &Match)], notes: &mut DiscoveryNotes) -> Vec<Person> {
        let mut matched = matched.to_vec();
        // A student is named after their first hand-in, so the one that names them best leads.
        matched.sort_by_key(|&(hand_in, found)| {
            (
                hand_in.is_only_on_roster,
                hand_in.owner.id.is_none(),
                matches!(found, Match::GroupMember(_)),
                self.matcher.may_be_of_other_assignment(hand_in),
            )
        });
        let mut by_row: Vec<Vec<&HandIn>> = vec![Vec::new(); self.roster.students.len()];
        let mut by_team: HashMap<&String, Vec<&HandIn>> = HashMap::new();
        for (hand_in, found) in matched {
            if let Some(row) = found.row() {
                by_row[row].push(hand_in);
            }
            if let Some(team) = self.team_of(found) {
                by_team.entry(team).or_default().push(hand_in);
            }
        }
        let mut students = Vec::new();
        for (index, mut work) in by_row.into_iter().enumerate() {
            let mut student = self.student(&self.roster.students[index], &work);
            let team = self.teams.of_row(index);
            let shared = team.and_then(|team| by_team.get(team));
            if self.teams.are_stated {
                work.retain(|_| shared.is_none());
                student.owner.team = team.cloned().or(student.owner.team);
            }
            if let Some(shared) = shared {
                work.extend(shared);
                student.owner.team = team.cloned();
            }
            student.take_work(&work, notes);
            if student.is_only_on_roster {
                student.missing = vec![MissingReason::NothingSubmitted];
            }
            students.push(student);
        }
        students
    }

    /// A row's student, without work. They keep the name and id of their `own` hand-in, so that the
    /// results have the same keys with and without a roster.
    fn student(&self, row: &RosterRow, own: &[&HandIn]) -> Person {
        let listed = row.owner(self.roster.platform);
        let mut student = match own.first() {
            Some(first) => Person::named_after(first, own),
            None => Person {
                owner: listed.clone(),
                origin: format!("row {}", row.index + 1),
                ..Person::default()
            },
        };
        student.owner.add_names_of(&listed);
        student.row = Some(row.clone());
        student
    }
}
