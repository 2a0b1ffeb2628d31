//! Marks for review the work whose owner is not certain, and each result in whose place it may
//! count. A doubt is about one problem, whatever else the student handed in.

use std::collections::BTreeMap;

use super::matching::Match;
use crate::class::hand_in::HandIn;
use crate::class::people::Person;
use crate::class::roster::Roster;
use crate::results::{MissingReason, Review, ReviewReason};
use crate::submission::{DiscoveryNotes, Fault};
use crate::text::abbreviated_list;

const NAME_THE_OWNER: &str = "say whose it is in [classroom.aliases], add its owner to the \
    roster, or give the teams with --teams";
const NAME_THE_TEAMS: &str = "give the teams with --teams, or, if it is one student's, name them \
    in [classroom.aliases]";
/// Maximum number of names or rows in one message.
const MAX_LISTED: usize = 5;

/// `students` has a person for each row of the roster. `unplaced` has the hand-ins that have no
/// row, and `unlisted` a person for each of their submitters.
pub fn mark_unplaced_work(
    students: &mut [Person],
    unlisted: &mut BTreeMap<usize, Person>,
    unplaced: &[(&HandIn, &Match)],
    problems: &[String],
    roster: &Roster,
    notes: &mut DiscoveryNotes,
) {
    // The names on the work that may be a row's, by row and problem.
    let mut claims: BTreeMap<(usize, usize), Vec<&str>> = BTreeMap::new();
    let mut not_listed = Vec::new();
    for &(hand_in, found) in unplaced {
        if hand_in.is_only_on_roster || hand_in.owner.is_test_student() {
            continue;
        }
        let name = hand_in.owner.name.as_str();
        let mut has_candidates = false;
        for (row, student) in students.iter_mut().enumerate() {
            if is_fit(found, row) && student.is_only_on_roster {
                student.missing = vec![MissingReason::UncertainMatch];
            }
            for problem in 0..problems.len() {
                if may_own(student, row, problem, hand_in, found) {
                    let names = claims.entry((row, problem)).or_default();
                    names.extend((names.len() < MAX_LISTED).then_some(name));
                    has_candidates = true;
                }
            }
        }
        let doubt = describe(found, roster);
        let message = format!("the work of {name} {doubt}; {NAME_THE_OWNER}");
        let paths = Vec::from_iter(hand_in.work.uploads.iter().map(String::as_str));
        match found {
            Match::Ambiguous(_) => notes.warn_about(Some(name), &paths, message.clone()),
            _ => not_listed.push(name),
        }
        if has_candidates && let Some(person) = unlisted.get_mut(&hand_in.submitter) {
            for problem in problems {
                person.mark(
                    problem,
                    Review::new(ReviewReason::Identity, message.clone()),
                );
            }
        }
    }
    for ((row, problem), names) in claims {
        let names = names.join(" or ");
        let message = format!("the work of {names} may be this student's; {NAME_THE_OWNER}");
        let review = Review::new(ReviewReason::Identity, message);
        students[row].mark(&problems[problem], review);
    }
    not_listed.dedup();
    if !not_listed.is_empty() {
        let (label, names) = (&roster.label, abbreviated_list(&not_listed, 20));
        notes.warn(format!("graded, but not on the roster {label}: {names}"));
    }
}

fn is_fit(found: &Match, row: usize) -> bool {
    matches!(found, Match::Ambiguous(rows) | Match::Namesake(rows) if rows.contains(&row))
}

/// Whether the hand-in has a program for the problem, or one that the grader failed to read.
fn may_solve(hand_in: &HandIn, problem: usize) -> bool {
    hand_in.work.problems.contains(&problem) || hand_in.work.fault == Fault::Grader
}

/// As `may_solve`, but a hand-in without any program may have been meant for any problem.
fn may_be_meant_for(hand_in: &HandIn, problem: usize) -> bool {
    may_solve(hand_in, problem) || hand_in.work.problems.is_empty()
}

/// Whether the hand-in may be the work of the student in `row` for this problem.
fn may_own(student: &Person, row: usize, problem: usize, hand_in: &HandIn, found: &Match) -> bool {
    let is_missing = !student.problems.contains(&problem);
    match found {
        Match::Ambiguous(_) if is_fit(found, row) => may_be_meant_for(hand_in, problem),
        Match::Namesake(_) if is_fit(found, row) => {
            is_missing && may_be_meant_for(hand_in, problem)
        }
        // A Moodle group's id may equal a participant's, and then any student may be in the group.
        Match::Ambiguous(rows) if rows.len() == 1 => is_missing && may_solve(hand_in, problem),
        Match::Unknown => is_missing && may_solve(hand_in, problem),
        _ => false,
    }
}

fn describe(found: &Match, roster: &Roster) -> String {
    let label = &roster.label;
    let (Match::Ambiguous(rows) | Match::Namesake(rows)) = found else {
        return format!("fits no row of {label}");
    };
    let number = |&row: &usize| (roster.students[row].index + 1).to_string();
    let numbers = Vec::from_iter(rows.iter().take(MAX_LISTED).map(number)).join(" or ");
    format!("may belong to row {numbers} of {label}, but its name and id do not settle that")
}

/// `groups` has each hand-in that looks like the work of an unknown team, with its sender's row.
pub fn mark_unknown_teams(
    students: &mut [Person],
    groups: &[(&HandIn, usize)],
    problems: &[String],
) {
    for (index, problem) in problems.iter().enumerate() {
        let mut groups = groups.to_vec();
        groups.retain(|(hand_in, _)| may_be_meant_for(hand_in, index));
        if groups.is_empty() {
            continue;
        }
        let names = Vec::from_iter(groups.iter().map(|(hand_in, _)| &*hand_in.owner.name));
        let names = abbreviated_list(&names, MAX_LISTED);
        for (row, student) in students.iter_mut().enumerate() {
            let doubt = match groups.iter().find(|(_, sender)| *sender == row) {
                Some((hand_in, _)) => {
                    let name = &hand_in.owner.name;
                    format!("{name} is not this student's name, and may be a team's")
                }
                None if !student.problems.contains(&index) && student.owner.team.is_none() => {
                    format!("this student may be in a team that handed in work, such as {names}")
                }
                None => continue,
            };
            let message = format!("{doubt}; {NAME_THE_TEAMS}");
            student.mark(problem, Review::new(ReviewReason::Team, message));
        }
    }
}
