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

use anyhow::Result;

use crate::config::Classroom;
use crate::language::Languages;
use crate::model::Source;
use crate::model::results::{Gradebook, Identity, Late, Unmatched};
pub use graded::enrol_graded;
use listing::Lister;
use naming::Rules;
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
}

#[derive(Debug, Default)]
pub struct Student {
    pub identity: Identity,
    /// By the problem's name.
    pub submissions: BTreeMap<String, Submission>,
    /// Why problems may be missing: a damaged archive, a PDF, a file that names no problem.
    pub trouble: Option<String>,
    /// The trouble is ours or the machine's, such as a folder that cannot be read, so what is missing is `JE`.
    pub trouble_is_ours: bool,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
    /// Its `score_before` is left for whoever applies the penalty.
    pub late: Option<Late>,
}

/// Fails only if a path or the roster cannot be read at all. A student's fault becomes that student's `trouble`.
pub fn discover(paths: &[PathBuf], context: &Context) -> Result<Class> {
    let rules = Rules::new(context);
    let roster = context.roster.map(|path| Roster::read(path, &rules.zone)).transpose()?;
    let mut class = Class::default();
    let mut lister = Lister::new(context.scratch);
    let deliveries = layout::survey(paths, &rules, &mut lister, &mut class)?;
    let mut people = people::assemble(deliveries, &rules, &mut lister, &mut class);
    class.warnings.append(&mut lister.warnings);
    if let Some(roster) = roster {
        class.gradebook = Some(roster.enrol(&mut people, &mut class.warnings));
    }
    people::name_apart(&mut people);
    lateness::mark(&mut people, context.classroom, &rules.zone, &mut class.warnings);
    class.students = people.into_iter().map(people::Person::into_student).collect();
    class.unmatched.sort();
    class.unmatched.dedup();
    Ok(class)
}

impl Class {
    fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.unmatched.push(Unmatched { path: path.into(), reason: reason.into() });
    }
}
