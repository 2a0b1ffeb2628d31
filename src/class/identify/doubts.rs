//! Marks for review the work whose owner is not certain, and each student whose work it may be.

use super::matching::Match;
use super::names::resembles;
use crate::class::people::Person;
use crate::class::roster::Roster;
use crate::results::{MissingReason, Review, ReviewReason};
use crate::submission::DiscoveryNotes;
use crate::text::abbreviated_list;

const NAME_THE_OWNER: &str = "say whose it is in [classroom.aliases], add its owner to the \
    roster, or give the teams with --teams";
const NAME_THE_TEAMS: &str = "give the teams with --teams, or, if it is one student's, name them \
    in [classroom.aliases]";
/// Maximum number of names or rows in one message.
const MAX_LISTED: usize = 5;

/// `students` has a person for each row of the roster, and `strays` the hand-ins that have no row.
pub fn mark_unplaced_work(
    students: &mut [Person],
    strays: &mut [(Person, Match)],
    roster: &Roster,
    notes: &mut DiscoveryNotes,
) {
    let mut claims: Vec<Vec<String>> = vec![Vec::new(); students.len()];
    let mut not_listed = Vec::new();
    for (stray, found) in strays {
        if stray.is_only_on_roster || stray.owner.is_test_student() {
            continue;
        }
        let name = stray.owner.name.clone();
        let mut has_candidates = false;
        for (row, student) in students.iter_mut().enumerate() {
            let is_fit = is_fit(found, row);
            if is_fit && student.is_only_on_roster {
                student.work.missing = vec![MissingReason::UncertainMatch];
            }
            if may_own(student, stray, found, is_fit) {
                if claims[row].len() < MAX_LISTED {
                    claims[row].push(name.clone());
                }
                has_candidates = true;
            }
        }
        let doubt = describe(found, roster);
        let message = format!("the work of {name} {doubt}; {NAME_THE_OWNER}");
        match found {
            Match::Ambiguous(_) => notes.warn_about(Some(&name), &[], message.clone()),
            _ => not_listed.push(name),
        }
        if has_candidates {
            let review = Review::new(ReviewReason::Identity, message);
            stray.review.push(review);
        }
    }
    for (student, names) in students.iter_mut().zip(claims) {
        if !names.is_empty() {
            let names = names.join(" or ");
            let message = format!("the work of {names} may be this student's; {NAME_THE_OWNER}");
            let review = Review::new(ReviewReason::Identity, message);
            student.review.push(review);
        }
    }
    if !not_listed.is_empty() {
        let (label, names) = (&roster.label, list(&not_listed, 20));
        notes.warn(format!("graded, but not on the roster {label}: {names}"));
    }
}

fn is_fit(found: &Match, row: usize) -> bool {
    matches!(found, Match::Ambiguous(rows) | Match::Namesake(rows) if rows.contains(&row))
}

/// Whether the stray work may be the student's, in which case their grade may be too low.
fn may_own(student: &Person, stray: &Person, found: &Match, is_fit: bool) -> bool {
    let would_gain = !stray.work.problems.is_subset(&student.work.problems);
    let has_nothing = student.work.problems.is_empty();
    // A Moodle group's id may equal a participant's, and then any student may be in the group.
    let may_be_anyones = match found {
        Match::Unknown => true,
        Match::Ambiguous(rows) => rows.len() == 1,
        _ => false,
    };
    let has_like_name = || {
        let row = student.row.as_ref();
        row.is_some_and(|row| resembles(&stray.owner, row))
    };
    match found {
        Match::Ambiguous(_) if is_fit => true,
        Match::Namesake(_) => is_fit && (would_gain || has_nothing),
        _ => may_be_anyones && would_gain && (has_nothing || has_like_name()),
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

/// `groups` has the row and the name of each hand-in that looks like the work of an unknown team.
pub fn mark_unknown_teams(students: &mut [Person], groups: &[(usize, String)]) {
    if groups.is_empty() {
        return;
    }
    let names: Vec<String> = groups.iter().map(|(_, name)| name.clone()).collect();
    let names = list(&names, MAX_LISTED);
    for (row, student) in students.iter_mut().enumerate() {
        let doubt = match groups.iter().find(|(member, _)| *member == row) {
            Some((_, name)) => format!("{name} is not this student's name, and may be a team's"),
            None if student.work.problems.is_empty() && student.owner.team.is_none() => {
                format!("this student may be in a team that handed in work, such as {names}")
            }
            None => continue,
        };
        let message = format!("{doubt}; {NAME_THE_TEAMS}");
        let review = Review::new(ReviewReason::Team, message);
        student.review.push(review);
    }
}

fn list(names: &[String], limit: usize) -> String {
    abbreviated_list(&Vec::from_iter(names.iter().map(String::as_str)), limit)
}
