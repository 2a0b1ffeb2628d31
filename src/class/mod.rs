//! Finds who handed in what: folders, archives and course platforms' downloads.
//!
//! `layout` decides whose each file or folder is, `gather` lists one student's files, and `assign` picks a
//! program for each problem. `people` then tells namesakes apart, with the `roster`, and `lateness` dates the work.

mod assign;
mod delivery;
mod gather;
mod graded;
mod handed;
mod lateness;
mod layout;
mod listing;
mod lookup;
mod mention;
mod naming;
mod needs;
mod outline;
mod people;
mod platform;
mod program;
mod roster;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::config::Classroom;
use crate::language::Languages;
use crate::model::Source;
use crate::results::{Gradebook, Identity, Late, MissingReason, Unmatched};
pub use graded::enrol_graded;
use listing::{Item, Lister};
pub use lookup::{keep_own_warnings, students_called};
use naming::Rules;
use people::Person;
use roster::Roster;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The problems to grade.
    pub problems: &'a [String],
    /// Those that exist but are not selected. Their files are neither graded nor unmatched.
    pub other_problems: &'a [String],
    pub languages: &'a Languages,
    /// An empty private folder to unpack into. The sources that are found may lie in it.
    pub scratch: &'a Path,
    pub roster: Option<&'a Path>,
    pub classroom: &'a Classroom,
}

/// All that was found under the paths given.
#[derive(Debug, Default)]
pub struct Class {
    /// Everyone who handed in anything, or is on the roster, by a name that no one else has.
    pub students: BTreeMap<String, Student>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
    pub gradebook: Option<Gradebook>,
    /// There is a roster, and no one who handed in anything fits a row of it.
    pub roster_fits_no_one: bool,
}

#[derive(Debug, Default)]
pub struct Student {
    pub identity: Identity,
    /// By the problem's name.
    pub submissions: BTreeMap<String, Submission>,
    /// Why problems may be missing: a damaged archive, a PDF, a file that names no problem.
    pub missing: Vec<MissingReason>,
    /// The trouble is ours or the machine's, such as a folder that cannot be read, so what is missing is `JE`.
    pub has_grader_fault: bool,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
    /// Its `score_before` is left for whoever applies the penalty.
    pub late: Option<Late>,
}

/// Fails only if a path, a download or the roster cannot be read at all. A student's fault becomes that student's `trouble`.
pub fn discover(paths: &[PathBuf], context: &Context) -> Result<Class> {
    let rules = Rules::new(context);
    let roster = context
        .roster
        .map(|path| Roster::read(path, &rules.zone))
        .transpose()?;
    let mut class = Class::default();
    let mut lister = Lister::new(context.scratch);
    let deliveries = layout::survey(paths, &rules, &mut lister, &mut class)?;
    let may_be_downloads = deliveries
        .iter()
        .filter(|delivery| delivery.who.platform.is_none());
    let may_be_downloads: Vec<Item> = may_be_downloads
        .map(|delivery| delivery.item.clone())
        .collect();
    let mut people = people::assemble(deliveries, &rules, &mut lister, &mut class);
    class.warnings.append(&mut lister.warnings);
    if let Some(roster) = roster {
        roster.enrol(&mut people, &mut class);
    }
    refuse_lost_download(&may_be_downloads, &people, &lister)?;
    people::name_apart(&mut people);
    lateness::mark(
        &mut people,
        context.classroom,
        &rules.zone,
        &mut class.warnings,
    );
    class.students = people.into_iter().map(Person::into_student).collect();
    class.unmatched.sort();
    class.unmatched.dedup();
    Ok(class)
}

/// An archive that does not open may hold the whole class, unless other work or the roster shows that it is one student's.
fn refuse_lost_download(items: &[Item], people: &[Person], lister: &Lister) -> Result<()> {
    let is_student = |person: &Person| {
        !person.work.problems.is_empty()
            || person.gradebook_row.is_some() && !person.is_only_on_roster
    };
    match items
        .iter()
        .find_map(|item| Some((item, lister.failure_to_unpack(item)?)))
    {
        Some((item, fault)) if !people.iter().any(is_student) => {
            bail!("{}: {}", item.label, fault.reason)
        }
        _ => Ok(()),
    }
}

impl Class {
    fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.unmatched.push(Unmatched {
            path: path.into(),
            reason: reason.into(),
        });
    }
}
