//! Gives a roster to students who were graded without it.

use std::path::Path;

use anyhow::Result;
use jiff::tz::TimeZone;

use super::Class;
use super::delivery::Who;
use super::naming::without_brackets;
use super::people::{Person, name_apart};
use super::platform::Platform;
use super::roster::Roster;
use crate::results::Identity;

/// The class has no submissions. Those who were graded keep their names.
pub fn enrol_graded(
    graded: impl Iterator<Item = (String, Identity)>,
    roster: &Path,
) -> Result<Class> {
    use Platform::*;
    let person = |(
        name,
        Identity {
            id,
            platform,
            feedback_folder,
            ..
        },
    ): (String, Identity)| {
        let platforms = [Canvas, Moodle, Blackboard, Brightspace, Gradescope];
        let platform = platforms
            .into_iter()
            .find(|known| platform.as_deref() == Some(known.id()));
        // Namesakes were told apart by a mark in brackets.
        let aliases = without_brackets(&name)
            .map(|(bare, _)| bare.into())
            .into_iter()
            .collect();
        Person {
            who: Who {
                name,
                platform,
                id,
                aliases,
                feedback_folder,
            },
            ..Person::default()
        }
    };
    let mut people: Vec<_> = graded.map(person).collect();
    let names: Vec<_> = people
        .iter()
        .map(|person| person.who.name.clone())
        .collect();
    let mut class = Class::default();
    Roster::read(roster, &TimeZone::UTC)?.enrol(&mut people, &mut class);
    name_apart(&mut people);
    people
        .iter_mut()
        .zip(names)
        .for_each(|(person, name)| person.who.name = name);
    class.students = people.into_iter().map(Person::into_student).collect();
    Ok(class)
}
