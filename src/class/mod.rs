//! Finds out who is in a class and whose each submission is, from folders, archives and course
//! platforms' downloads.
//!
//! `layout` decides whose each file or folder is, with `platform` for downloads. `hand_in` groups
//! those uploads by owner and has `submission` find the programs in them. `identify` then resolves
//! each hand-in to `people` on the `roster`, and `lateness` checks the deadlines.

mod archives;
mod attempts;
mod extensions;
mod folder_name;
mod hand_in;
mod identify;
mod lateness;
mod layout;
mod lookup;
mod owner;
mod people;
mod platform;
mod roster;
mod selection;
mod spelling;
mod students;
#[cfg(test)]
mod tests;
mod written_time;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::Classroom;
use crate::language::Languages;
use crate::model::Layout;
use crate::results::Identity;
use crate::submission::{DiscoveryNotes, Lister, NameRules, OutputNames};
use archives::PossibleDownloads;
use hand_in::HandIn;
use identify::{ClassLists, identify};
pub use lookup::{UnknownStudent, find_by_whole_names, find_students};
pub use owner::Platform;
use people::Person;
use roster::Roster;
pub use selection::{keep_students, student_warnings};
pub use students::Submission;
pub use students::{Class, Student};
#[cfg(any(test, fuzzing))]
pub use written_time::{WrittenTime, parse_time};

#[derive(Clone, Copy)]
pub struct DiscoveryContext<'a> {
    /// The names of the problems to grade.
    pub problems: &'a [String],
    /// The problems that exist but are not selected. Their files are neither graded nor unmatched.
    pub other_problems: &'a [String],
    /// Those of `problems` whose solutions are whole projects.
    pub projects: &'a [String],
    /// The names of the files that those problems ask for, with `*` as a wildcard.
    pub project_files: &'a [String],
    /// Those of `problems` for which outputs are handed in, with the names that these may have.
    pub output_only: &'a [(String, OutputNames)],
    /// Each module that unit tests import, with the name of its problem.
    pub modules: &'a [(String, String)],
    pub languages: &'a Languages,
    /// An empty private folder into which archives are unpacked. The sources found may be in it.
    pub scratch: &'a Path,
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
    /// The layout that was stated on the command line.
    pub layout: Option<Layout>,
    /// The workspace's folder, if that is itself the problem.
    pub workspace_problem: Option<&'a Path>,
    pub classroom: &'a Classroom,
}

/// Finds the students and their submissions under `paths`.
///
/// It fails only if a path, a download or the roster cannot be read at all. A fault in one
/// student's files becomes a reason in that student's `missing`.
pub fn discover(paths: &[PathBuf], context: &DiscoveryContext) -> Result<Class> {
    let rules = NameRules::new(context.problems, context.other_problems, context.languages);
    let rules = rules
        .with_projects(context.projects, context.project_files)
        .with_output_only(context.output_only)
        .with_modules(context.modules);
    let zone = context.classroom.zone();
    let lists = read_lists(context.roster, context.teams, context.classroom)?;
    let mut notes = DiscoveryNotes::default();
    let mut lister = Lister::new(context.scratch, &rules, platform::owner_key);

    let stated = context.layout.or(context.classroom.layout);
    let (uploads, layout) = layout::find_uploads(
        paths,
        stated,
        context.workspace_problem,
        &rules,
        &zone,
        &mut lister,
        &mut notes,
    )?;
    let possible_downloads = PossibleDownloads::among(&uploads);
    let hand_ins = hand_in::from_uploads(
        uploads,
        context.classroom.attempt,
        &rules,
        &mut lister,
        &mut notes,
    );
    archives::add_warnings(lister.take_warnings(), &hand_ins, &mut notes);

    let (mut people, enrolment) = identify(hand_ins, lists, context.problems, &mut notes)?;
    possible_downloads.refuse_damaged(paths, &people, &rules, &lister)?;
    people::make_names_unique(&mut people);
    lateness::mark_late_work(&mut people, context.classroom, context.problems, &mut notes);
    Ok(Class {
        layout,
        ..Class::new(people, enrolment, notes)
    })
}

fn read_lists<'a>(
    roster: Option<&Path>,
    teams: Option<&Path>,
    classroom: &'a Classroom,
) -> Result<ClassLists<'a>> {
    let read = |path: Option<&Path>| path.map(|path| Roster::read(path, classroom)).transpose();
    Ok(ClassLists {
        roster: read(roster)?,
        teams: read(teams)?,
        aliases: &classroom.aliases,
    })
}

/// A student in saved results.
#[derive(Default)]
pub struct GradedStudent {
    pub identity: Identity,
    /// The index of each problem that the student handed in.
    pub problems: HashSet<usize>,
    pub is_only_on_roster: bool,
}

/// Matches students who were graded on these `problems` to a roster. Returns a class that
/// has no submissions and, for each of its students, the names in `graded` whose results are theirs.
pub fn enrol_graded(
    graded: BTreeMap<String, GradedStudent>,
    problems: &[String],
    (roster, teams): (&Path, Option<&Path>),
    classroom: &Classroom,
) -> Result<(Class, BTreeMap<String, Vec<String>>)> {
    let mut hand_ins = Vec::new();
    for (name, student) in graded {
        let mut hand_in = HandIn::from_results(&name, &student.identity, hand_ins.len());
        hand_in.work.problems = student.problems;
        hand_in.is_only_on_roster = student.is_only_on_roster;
        hand_ins.push(hand_in);
    }
    let mut notes = DiscoveryNotes::default();
    let lists = read_lists(Some(roster), teams, classroom)?;
    let (mut people, enrolment) = identify(hand_ins, lists, problems, &mut notes)?;
    people::make_names_unique(&mut people);
    lateness::mark_late_work(&mut people, classroom, problems, &mut notes);
    let names = |person: &Person| (person.owner.name.clone(), person.graded_as.clone());
    let graded_as = people.iter().map(names).collect();
    Ok((Class::new(people, enrolment, notes), graded_as))
}
