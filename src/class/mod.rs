//! Finds out who is in a class and whose each submission is, from folders, archives and course
//! platforms' downloads.
//!
//! `layout` decides whose each file or folder is, with `platform` for downloads. `people` groups
//! those uploads by person and has `submission` find the programs in them. The `roster` then adds
//! the gradebook's rows, and `lateness` checks the deadlines.

mod folder_name;
mod lateness;
mod layout;
mod lookup;
mod owner;
mod people;
mod platform;
mod roster;
mod spelling;
mod students;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use crate::config::Classroom;
use crate::language::Languages;
use crate::model::Layout;
use crate::results::Identity;
use crate::submission::{DiscoveryNotes, Item, Lister, NameRules};
pub use lookup::find_students;
use people::Person;
use roster::Roster;
#[cfg(test)]
pub use students::Submission;
pub use students::{Class, Student};

#[derive(Clone, Copy)]
pub struct DiscoveryContext<'a> {
    /// The names of the problems to grade.
    pub problems: &'a [String],
    /// The problems that exist but are not selected. Their files are neither graded nor unmatched.
    pub other_problems: &'a [String],
    pub languages: &'a Languages,
    /// An empty private folder into which archives are unpacked. The sources found may be in it.
    pub scratch: &'a Path,
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
    /// The layout that was stated on the command line.
    pub layout: Option<Layout>,
    pub classroom: &'a Classroom,
}

/// Finds the students and their submissions under `paths`.
///
/// It fails only if a path, a download or the roster cannot be read at all. A fault in one
/// student's files becomes a reason in that student's `missing`.
pub fn discover(paths: &[PathBuf], context: &DiscoveryContext) -> Result<Class> {
    let rules = NameRules::new(context.problems, context.other_problems, context.languages);
    let zone = context.classroom.zone();
    let roster = context.roster.map(|path| Roster::read(path, &zone));
    let roster = roster.transpose()?;
    let mut notes = DiscoveryNotes::default();
    let mut lister = Lister::new(context.scratch);

    let stated = context.layout.or(context.classroom.layout);
    let (uploads, layout) =
        layout::find_uploads(paths, stated, &rules, &zone, &mut lister, &mut notes)?;
    let direct = uploads
        .iter()
        .filter(|owned| owned.owner.platform.is_none());
    let direct_items: Vec<Item> = direct.map(|owned| owned.upload.item.clone()).collect();
    let mut people = people::from_uploads(uploads, &rules, &mut lister, &mut notes);
    notes.warnings.append(&mut lister.notes.warnings);

    let enrolment = roster.map(|roster| roster.enrol(&mut people, &mut notes));
    refuse_damaged_download(&direct_items, &people, &lister)?;
    people::make_names_unique(&mut people);
    lateness::mark_late_work(&mut people, context.classroom, &zone, &mut notes);
    Ok(Class {
        layout,
        ..Class::new(people, enrolment, notes)
    })
}

/// An archive that does not open may hold the whole class, so it stops the run. It is taken for one
/// student's only if there is other work, or if the roster has its owner.
fn refuse_damaged_download(items: &[Item], people: &[Person], lister: &Lister) -> Result<()> {
    let is_student = |person: &Person| {
        let is_enrolled = person.gradebook_row.is_some() && !person.is_only_on_roster;
        is_enrolled || !person.work.problems.is_empty()
    };
    if people.iter().any(is_student) {
        return Ok(());
    }
    for item in items {
        if let Some(refusal) = lister.unpack_failure(item) {
            bail!("{}: {}", item.label, refusal.reason);
        }
    }
    Ok(())
}

/// Matches students who were graded earlier to a roster. They keep their names, and the class that
/// is returned has no submissions.
pub fn enrol_graded(graded: &BTreeMap<String, Identity>, roster: &Path) -> Result<Class> {
    let mut people: Vec<Person> = graded.iter().map(Person::from_results).collect();
    let mut notes = DiscoveryNotes::default();
    let enrolment = Roster::read(roster, &TimeZone::UTC)?.enrol(&mut people, &mut notes);
    people::make_names_unique(&mut people);
    for (person, name) in people.iter_mut().zip(graded.keys()) {
        person.owner.name.clone_from(name);
    }
    Ok(Class::new(people, Some(enrolment), notes))
}
