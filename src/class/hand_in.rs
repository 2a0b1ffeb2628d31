//! Groups uploads into hand-ins, and finds the hand-ins that bear one submitter's name.

use std::collections::BTreeMap;

use super::attempts::earlier_programs;
use super::owner::{OwnedUpload, Owner, Platform};
use super::platform::collapse_rename_marks;
use super::roster::TimeCell;
use crate::config::Attempt;
use crate::results::Identity;
use crate::submission::file_name::{split_bracketed_number, without_bracketed_number};
use crate::submission::{
    ChosenProgram, DiscoveryNotes, Lister, NameRules, Upload, Work, read_work,
};
use crate::text::name_key;

/// The work that came under one name and id, before it is known for which students it counts.
#[derive(Default)]
pub struct HandIn {
    pub owner: Owner,
    /// The label of the command-line path or the download in which it was found.
    pub origin: String,
    pub work: Work,
    pub roster_time: RosterTime,
    /// Hand-ins with the same number are one person's, as far as their names and ids show.
    pub submitter: usize,
    /// The position of its first upload, which follows the order of the paths.
    pub position: usize,
    /// The student's name in the saved results from which it was read.
    pub graded_as: Option<String>,
    /// Those results have the student only because an earlier roster did.
    pub is_only_on_roster: bool,
}

/// What the roster says about when a hand-in came.
#[derive(Clone, Default)]
pub enum RosterTime {
    /// It has no time of its own, so each student's own row counts.
    #[default]
    Unlisted,
    /// The time in the row of the student who sent it.
    Listed(TimeCell),
    /// The roster's times may be those of another assignment.
    OfOtherAssignment,
}

impl HandIn {
    /// The hand-in behind a student in saved results, without its work.
    pub fn from_results(name: &str, identity: &Identity, submitter: usize) -> Self {
        // A name that was shared has been given a suffix in brackets.
        let shared_name = split_bracketed_number(name).map(|(name, _)| name.into());
        let owner = Owner {
            name: name.into(),
            platform: identity.platform.as_deref().and_then(Platform::from_id),
            id: identity.id.clone(),
            other_names: Vec::from_iter(shared_name),
            feedback_folder: identity.feedback_folder.clone(),
            ..Owner::default()
        };
        Self {
            owner,
            submitter,
            graded_as: Some(name.into()),
            ..Self::default()
        }
    }

    /// Only the ids of one platform are compared, and those that change only within one download.
    pub fn has_other_id_than(&self, other: &Self) -> bool {
        let (a, b) = (&self.owner, &other.owner);
        let is_lasting = a.platform.is_some_and(Platform::has_lasting_ids);
        let are_comparable =
            a.platform == b.platform && (is_lasting || self.origin == other.origin);
        are_comparable && a.id.is_some() && b.id.is_some() && a.id != b.id
    }

    fn shares_a_problem_with(&self, other: &Self) -> bool {
        !self.work.problems.is_disjoint(&other.work.problems)
    }

    fn name_key(&self) -> String {
        name_key(without_bracketed_number(&self.owner.name))
    }
}

pub fn from_uploads(
    uploads: Vec<OwnedUpload>,
    attempt: Attempt,
    rules: &NameRules,
    lister: &mut Lister,
    notes: &mut DiscoveryNotes,
) -> Vec<HandIn> {
    let mut groups: BTreeMap<_, (HandIn, Vec<Upload>)> = BTreeMap::new();
    for (position, owned) in uploads.into_iter().enumerate() {
        let owner = owned.owner.clone();
        // Without an id, a name is surely one person's only within one origin. Where ids change,
        // each download is an assignment with times of its own.
        let is_lasting = owner.platform.is_some_and(Platform::has_lasting_ids);
        let place = (!is_lasting).then(|| (owned.origin.clone(), owner.clone_folder));
        let group = groups.entry((owner.name, owner.platform, owner.id, place));
        let hand_in = HandIn {
            owner: owned.owner,
            origin: owned.origin,
            position,
            ..HandIn::default()
        };
        group.or_insert((hand_in, Vec::new())).1.push(owned.upload);
    }
    let mut by_name: BTreeMap<String, Vec<HandIn>> = BTreeMap::new();
    for (mut hand_in, mut uploads) in groups.into_values() {
        if hand_in.owner.platform == Some(Platform::Canvas) {
            collapse_rename_marks(&mut uploads, rules);
        }
        hand_in.work = read_work(&hand_in.owner.name, &uploads, rules, lister, notes);
        if attempt == Attempt::Best {
            hand_in.work.earlier = earlier_programs(&hand_in.work, &uploads, rules, lister);
        }
        by_name.entry(hand_in.name_key()).or_default().push(hand_in);
    }
    let mut hand_ins = Vec::new();
    for namesakes in by_name.into_values() {
        let shared = is_one_submitter(&namesakes).then_some(hand_ins.len());
        for mut hand_in in namesakes {
            hand_in.submitter = shared.unwrap_or(hand_ins.len());
            hand_ins.push(hand_in);
        }
    }
    hand_ins
}

/// Hand-ins with the same name are one person's, unless their ids differ or they have work for the
/// same problem.
fn is_one_submitter(namesakes: &[HandIn]) -> bool {
    if pairs(namesakes).any(|(a, b)| a.has_other_id_than(b)) {
        return false;
    }
    let is_same_owner = |a: &Owner, b: &Owner| a.id.is_some() && a.id == b.id;
    match namesakes {
        // The same files may have been reached by two paths.
        [a, b] if is_subset(&a.work, &b.work) || is_subset(&b.work, &a.work) => true,
        _ => pairs(namesakes)
            .all(|(a, b)| is_same_owner(&a.owner, &b.owner) || !a.shares_a_problem_with(b)),
    }
}

/// Warns of namesakes who were kept apart only because they handed in the same problem.
pub fn warn_of_namesakes(hand_ins: &[&HandIn], notes: &mut DiscoveryNotes) {
    let mut by_name: BTreeMap<String, Vec<&HandIn>> = BTreeMap::new();
    for hand_in in hand_ins {
        by_name.entry(hand_in.name_key()).or_default().push(hand_in);
    }
    for namesakes in by_name.values() {
        let mut apart = pairs(namesakes).filter(|(a, b)| a.submitter != b.submitter);
        if !pairs(namesakes).any(|(a, b)| a.has_other_id_than(b))
            && let Some((a, b)) = apart.find(|(a, b)| a.shares_a_problem_with(b))
        {
            let message = format!(
                "{} in {} and {} in {} handed in the same problem, and are graded as two students",
                a.owner.name, a.origin, b.owner.name, b.origin
            );
            let paths = a
                .work
                .uploads
                .iter()
                .chain(&b.work.uploads)
                .map(String::as_str);
            notes.warn_about(None, &Vec::from_iter(paths), message);
        }
    }
}

fn pairs<T>(group: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let members = group.iter().enumerate();
    members.flat_map(|(index, b)| group[..index].iter().map(move |a| (a, b)))
}

/// Whether `part` has programs, and `whole` has each of them too.
fn is_subset(part: &Work, whole: &Work) -> bool {
    let is_in_whole = |program: &ChosenProgram| {
        let mut others = whole.programs.values();
        others.any(|other| other.source.files == program.source.files)
    };
    !part.programs.is_empty() && part.programs.values().all(is_in_whole)
}
