//! Decides which work is late, from what the platform recorded and never from a file's time on
//! disk.

use std::collections::HashMap;

use jiff::tz::TimeZone;

use super::lookup::find_for_extension;
use super::people::Person;
use crate::config::{Classroom, Extension};
use crate::results::LatePenalty;
use crate::submission::DiscoveryNotes;
use crate::text::abbreviated_list;

const NO_TIME: &str =
    "no time of handing in is recorded (a `submitted` column in the roster can give it)";
const NO_DEADLINE: &str = "[classroom] has a late penalty but no deadline";
const NO_TIME_FOR_EXTENSION: &str =
    "the platform marks the work as late but gives no time to check against the extension";

/// Fills in each person's `late`, and warns about those whose lateness cannot be decided.
pub fn mark_late_work(
    people: &mut [Person],
    classroom: &Classroom,
    zone: &TimeZone,
    notes: &mut DiscoveryNotes,
) {
    let extensions = extensions_by_person(people, classroom, notes);
    let has_policy = classroom.deadline.is_some() || classroom.penalty_percent(None) > 0.0;
    let late_by = |minutes| LatePenalty {
        minutes,
        penalty_percent: classroom.penalty_percent(minutes),
        score_before: None,
    };
    let mut undecided = Vec::new();
    let mut excused = Vec::new();
    for (index, person) in people.iter_mut().enumerate() {
        let extension = extensions.get(&index).copied();
        let due = classroom.due(extension, zone);
        for (problem, program) in &person.work.programs {
            let record = program.record;
            if let (Some(time), Some(due)) = (record.time, due) {
                // Platforms show whole minutes, so 23:59:30 meets a deadline of 23:59.
                let minutes = (time.as_second() - due.as_second()) / 60;
                if let Ok(minutes @ 1..) = u64::try_from(minutes) {
                    person.late.insert(problem.clone(), late_by(Some(minutes)));
                }
            } else if record.marked_late == Some(true) && extension.is_some() {
                excused.push(&*person.owner.name);
            } else if record.marked_late == Some(true) {
                person.late.insert(problem.clone(), late_by(None));
            } else if record.marked_late.is_none() && has_policy {
                undecided.push(&*person.owner.name);
            }
        }
    }
    let cause = match classroom.deadline {
        Some(_) => NO_TIME,
        None => NO_DEADLINE,
    };
    warn_of_no_penalty(undecided, cause, notes);
    warn_of_no_penalty(excused, NO_TIME_FOR_EXTENSION, notes);
}

fn warn_of_no_penalty(mut names: Vec<&str>, cause: &str, notes: &mut DiscoveryNotes) {
    names.dedup();
    if !names.is_empty() {
        let names = abbreviated_list(&names, 5);
        notes.warn(format!("{cause}, so no penalty applies to {names}"));
    }
}

/// The extensions that mean exactly one person, by that person's index.
fn extensions_by_person<'c>(
    people: &[Person],
    classroom: &'c Classroom,
    notes: &mut DiscoveryNotes,
) -> HashMap<usize, &'c Extension> {
    let mut extensions = HashMap::new();
    for (key, extension) in &classroom.extensions {
        let owners = people.iter().map(|person| &person.owner);
        let complaint = match find_for_extension(key, owners)[..] {
            [index] => {
                extensions.insert(index, extension);
                continue;
            }
            [] => "fits no student; use a name from `grader list`",
            _ => "fits several students and is not used; use an id",
        };
        notes.warn(format!("the extension for {key:?} {complaint}"));
    }
    extensions
}
