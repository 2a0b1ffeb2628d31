//! Resolves each hand-in to a student or a team. Every command learns who is who from this step.
//!
//! `matching` weighs the evidence for one hand-in, with `criteria` and `names`. This file gives
//! each student their own work and that of their team, from `teams`. `doubts` marks what is left.

mod criteria;
mod doubts;
mod matching;
mod names;
mod teams;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::owner::Owner;
use super::people::{Person, have_different_ids};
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

/// Returns a person for each student on the roster, and for each hand-in that is none of theirs.
/// Without a roster, the table of teams serves as one.
pub fn identify(
    mut hand_ins: Vec<Person>,
    lists: ClassLists,
    notes: &mut DiscoveryNotes,
) -> Result<(Vec<Person>, Option<Enrolment>)> {
    let Some(roster) = lists.roster.as_ref().or(lists.teams.as_ref()) else {
        return Ok((hand_ins, None));
    };
    let matcher = Matcher::new(roster, &hand_ins);
    let teams = Teams::new(roster, lists.teams.as_ref(), &matcher)?;
    let resolver = Resolver {
        roster,
        matcher,
        teams,
        aliases: lists.aliases,
    };
    let matches = resolver.match_all(&mut hand_ins, notes);
    let mut students = resolver.students(&hand_ins, &matches, notes);
    doubts::mark_unknown_teams(&mut students, &resolver.unknown_teams(&hand_ins, &matches));

    let fits_nothing =
        |found: &Match| matches!(found, Match::Unknown | Match::Outsider | Match::Namesake(_));
    let matches_no_one = matches.iter().all(fits_nothing);
    let mut strays: Vec<(Person, Match)> = hand_ins.into_iter().zip(matches).collect();
    strays.retain(|(_, found)| found.row().is_none() && !matches!(found, Match::Team(_)));
    doubts::mark_unplaced_work(&mut students, &mut strays, roster, notes);

    students.retain(|student| !(student.is_only_on_roster && student.owner.is_test_student()));
    if lists.roster.is_none() {
        students.iter_mut().for_each(|student| student.row = None);
    }
    students.extend(strays.into_iter().map(|(stray, _)| stray));
    let enrolment = lists.roster.map(|roster| Enrolment {
        gradebook: roster.gradebook,
        matches_no_one,
    });
    Ok((students, enrolment))
}

struct Resolver<'a> {
    roster: &'a Roster,
    matcher: Matcher<'a>,
    teams: Teams,
    aliases: &'a BTreeMap<String, String>,
}

impl Resolver<'_> {
    /// A hand-in that an alias settles takes the roster's name.
    fn match_all(&self, hand_ins: &mut [Person], notes: &mut DiscoveryNotes) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut claimants: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, Person { owner, .. }) in hand_ins.iter_mut().enumerate() {
            let stated = self.match_alias(owner, notes);
            let found = stated.clone().unwrap_or_else(|| self.match_one(owner));
            match (stated, found.row()) {
                (Some(_), Some(row)) => owner.rename(self.roster.students[row].label()),
                (None, Some(row)) => claimants.entry(row).or_default().push(index),
                (_, None) => {}
            }
            matches.push(found);
        }
        // Two people whom a platform tells apart cannot share a row.
        for (row, indexes) in claimants {
            for &index in &indexes {
                let is_rival =
                    |&other: &usize| have_different_ids(&hand_ins[index], &hand_ins[other]);
                let id = &self.roster.students[row].id;
                let has_id = hand_ins[index]
                    .owner
                    .ids()
                    .any(|own| Some(own) == id.as_ref());
                if !has_id && indexes.iter().any(is_rival) {
                    matches[index] = Match::Ambiguous([row].into());
                }
            }
        }
        matches
    }

    fn match_one(&self, owner: &Owner) -> Match {
        match self.teams.named_by(owner) {
            Some(team) if !self.matcher.is_named_after_student(owner) => Match::Team(team.clone()),
            _ => self.matcher.find(owner),
        }
    }

    /// An alias for the id goes first, since a name may be shared.
    fn match_alias(&self, owner: &Owner, notes: &mut DiscoveryNotes) -> Option<Match> {
        let with_id = owner.id.as_ref().map(|id| format!("{} ({id})", owner.name));
        let mut names = with_id.iter().chain(owner.ids()).chain(owner.names());
        let (alias, target) = names.find_map(|name| {
            let mut aliases = self.aliases.iter();
            aliases.find(|(alias, _)| name_key(alias) == name_key(name))
        })?;
        let found = self.match_one(&Owner::named(target));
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

    /// The row and the name of each hand-in that looks like a team's, when the team is not known.
    fn unknown_teams(&self, hand_ins: &[Person], matches: &[Match]) -> Vec<(usize, String)> {
        let mut groups = Vec::new();
        for (hand_in, found) in hand_ins.iter().zip(matches) {
            if let (Match::GroupMember(row), None) = (found, self.team_of(found))
                && !hand_in.is_only_on_roster
            {
                groups.push((*row, hand_in.owner.name.clone()));
            }
        }
        groups
    }

    /// A person for each row of the roster, with all the work that counts for them.
    fn students(
        &self,
        hand_ins: &[Person],
        matches: &[Match],
        notes: &mut DiscoveryNotes,
    ) -> Vec<Person> {
        let mut by_row: Vec<Vec<&Person>> = vec![Vec::new(); self.roster.students.len()];
        let mut by_team: HashMap<&String, Vec<&Person>> = HashMap::new();
        for (hand_in, found) in hand_ins.iter().zip(matches) {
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
            student.take_work(work, notes);
            if student.is_only_on_roster {
                student.work.missing = vec![MissingReason::NothingSubmitted];
            }
            students.push(student);
        }
        students
    }

    /// A row's student, without work. They keep the name and id of their `own` hand-in, so that the
    /// results have the same keys with and without a roster.
    fn student(&self, row: &RosterRow, own: &[&Person]) -> Person {
        let listed = row.owner(self.roster.platform);
        let rank = |person: &&&Person| (person.is_only_on_roster, person.owner.id.is_none());
        let mut student = match own.iter().min_by_key(rank) {
            Some(first) => Person::new(first.owner.clone(), first.origin.clone()),
            None => Person::new(listed.clone(), format!("row {}", row.index + 1)),
        };
        // The prefix that was cut from the names of git clones may have been part of the login.
        let logins = names::login_candidates(&student.owner);
        let is_cut =
            |id: &&String| logins.contains(&id.as_str()) && id.len() > student.owner.name.len();
        if let Some(login) = row.ids().find(is_cut) {
            student.owner.rename(login);
        }
        for owner in own.iter().map(|person| &person.owner).chain([&listed]) {
            let names = owner.names().chain(&owner.id);
            student.owner.aliases.extend(names.cloned());
        }
        student.row = Some(row.clone());
        student
    }
}
