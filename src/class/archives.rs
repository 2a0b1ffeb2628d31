//! Deals with the faults in archives once it is known whose each upload is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::folder_name::{is_class_folder, names_class};
use super::hand_in::HandIn;
use super::owner::OwnedUpload;
use super::people::Person;
use crate::archive::is_archive;
use crate::submission::file_name::name_of;
use crate::submission::{DiscoveryNotes, Item, ItemKind, Lister, NameRules, UploadRole, Warning};

/// Maximum warnings about the archived files of one student. Any more are only counted.
const MAX_WARNINGS: usize = 20;

/// Adds the warnings from unpacking, so many for each student, and so many that are no one's.
pub fn add_warnings(warnings: Vec<Warning>, hand_ins: &[HandIn], notes: &mut DiscoveryNotes) {
    let mut owners = HashMap::new();
    for (index, hand_in) in hand_ins.iter().enumerate() {
        let uploads = hand_in.work.uploads.iter();
        owners.extend(uploads.map(|label| (Path::new(label), index)));
    }
    let mut by_owner: BTreeMap<Option<usize>, Vec<Warning>> = BTreeMap::new();
    for warning in warnings {
        let paths = warning.paths.iter();
        let mut around = paths.flat_map(|path| Path::new(path).ancestors());
        let owner = around.find_map(|path| owners.get(path).copied());
        by_owner.entry(owner).or_default().push(warning);
    }
    for mut own in by_owner.into_values() {
        let more = own.len().saturating_sub(MAX_WARNINGS);
        own.truncate(MAX_WARNINGS);
        if let (Some(last), 1..) = (own.last_mut(), more) {
            last.message += &format!("; {more} more entries were passed over or repeated");
        }
        notes.warnings.append(&mut own);
    }
}

/// The archives that were taken for students' uploads, but may be downloads that do not open.
pub struct PossibleDownloads {
    archives: Vec<(Item, UploadRole)>,
    /// The label of each student's folder, archive or file.
    students: HashSet<PathBuf>,
}

impl PossibleDownloads {
    pub fn among(uploads: &[OwnedUpload]) -> Self {
        let (mut archives, mut students) = (Vec::new(), HashSet::new());
        for OwnedUpload { owner, upload, .. } in uploads {
            let label = Path::new(&upload.item.label);
            let is_direct = owner.platform.is_none();
            students.insert(match upload.role {
                UploadRole::NamedAfterStudent => label.into(),
                _ if is_direct => parent(label).into(),
                _ => label.into(),
            });
            if is_direct && is_archive(&upload.item.path) {
                archives.push((upload.item.clone(), upload.role));
            }
        }
        Self { archives, students }
    }

    /// An archive that does not open may hold many students, who would all get zeros. So it stops
    /// the run, unless the roster has its owner, or the work around it shows it to be one student's.
    pub fn refuse_damaged(
        &self,
        paths: &[PathBuf],
        people: &[Person],
        rules: &NameRules,
        lister: &Lister,
    ) -> Result<()> {
        let is_enrolled = |person: &&Person| person.row.is_some() && !person.is_only_on_roster;
        let enrolled = people.iter().filter(is_enrolled);
        let enrolled: HashSet<&String> = enrolled.flat_map(|own| &own.uploads).collect();
        let has_work = people.iter().any(|person| !person.problems.is_empty());
        for (item, role) in &self.archives {
            let failure = match &item.kind {
                ItemKind::Refused(refusal) => Some(refusal),
                _ => lister.unpack_failure(item),
            };
            let Some(failure) = failure.filter(|_| !enrolled.contains(&item.label)) else {
                continue;
            };
            let is_alone = !has_work && enrolled.is_empty() && item.kind == ItemKind::Archive;
            let names_owner = *role == UploadRole::NamedAfterStudent;
            if is_alone || (names_owner && self.stands_for_class(item, paths, rules)) {
                bail!(
                    "{}: {}. It may hold several students, so nothing is graded; replace it, or \
                     leave it out",
                    item.label,
                    failure.reason
                );
            }
        }
        Ok(())
    }

    fn stands_for_class(&self, archive: &Item, paths: &[PathBuf], rules: &NameRules) -> bool {
        let label = Path::new(&archive.label);
        let folder = parent(label);
        let others = self.students.iter().filter(|other| *other != label);
        if is_class_folder(archive.stem()) {
            return true;
        }
        if others.clone().any(|other| parent(other) == folder) {
            return false;
        }
        let is_in_sibling_archive = |other: &PathBuf| {
            let mut around = other.ancestors().skip(1);
            around.any(|path| parent(path) == folder && is_archive(path))
        };
        let is_given = paths.iter().any(|path| path == label);
        names_class(archive.stem(), rules)
            || (is_given && !is_class_folder(&name_of(parent(&archive.path))))
            || others.clone().any(is_in_sibling_archive)
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
