//! Finds whom each key in `[classroom.extensions]` means.

use std::collections::HashMap;

use super::lookup::find_for_extension;
use super::people::Person;
use crate::config::{Classroom, Extension};
use crate::submission::DiscoveryNotes;
use crate::text::name_key;

/// What the settings grant one person.
pub enum Grant<'a> {
    Own(&'a Extension),
    /// The extension with this key fits several students, so it may be another's.
    Shared(&'a str),
}

/// The grants by each person's index. A student's own extension takes the place of their team's.
pub fn grants_by_person<'c>(
    people: &[Person],
    classroom: &'c Classroom,
    notes: &mut DiscoveryNotes,
) -> HashMap<usize, Grant<'c>> {
    let (mut of_teams, mut shared, mut own) = (Vec::new(), Vec::new(), Vec::new());
    for (key, extension) in &classroom.extensions {
        let team_of = |index: usize| people[index].owner.team.as_deref().map(name_key);
        let members = (0..people.len()).filter(|&index| team_of(index) == Some(name_key(key)));
        let members: Vec<usize> = members.collect();
        if !members.is_empty() {
            of_teams.extend(members.iter().map(|&index| (index, Grant::Own(extension))));
            continue;
        }
        let owners = people.iter().map(|person| &person.owner);
        let complaint = match &find_for_extension(key, owners)[..] {
            &[index] => {
                own.push((index, Grant::Own(extension)));
                continue;
            }
            [] => "fits no student; use a name from `grader list`",
            several => {
                shared.extend(several.iter().map(|&index| (index, Grant::Shared(key))));
                "fits several students; use an id"
            }
        };
        notes.warn(format!("the extension for {key:?} {complaint}"));
    }
    of_teams.into_iter().chain(shared).chain(own).collect()
}
