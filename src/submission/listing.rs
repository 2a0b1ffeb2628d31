//! Lists folders and archives alike, following no link and opening nothing but regular files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::file_name::{is_hidden, name_of};
use super::item::{Item, ItemKind, unreadable};
use super::notes::{DiscoveryNotes, Warning};
use super::refusal::{Fault, Refusal};
use super::relevance::{OwnerOfName, SubmissionNaming};
use super::rules::NameRules;
use crate::archive::{self, Budget, Shortage, SkipCause, UnpackError};
use crate::language::Languages;

/// Lists containers, and unpacks each archive once.
pub struct Lister {
    scratch: PathBuf,
    problems: Vec<String>,
    languages: Languages,
    owner_of: OwnerOfName,
    /// How many folders have been made in `scratch`.
    folder_count: usize,
    /// By the archive's path.
    unpacked: HashMap<PathBuf, Unpacked>,
    /// Archive entries that were not unpacked, by the folder in which they would be.
    skipped: HashMap<PathBuf, Vec<(PathBuf, ItemKind)>>,
    /// Those of the skipped entries that did not fit, by their paths.
    shortages: HashMap<PathBuf, Shortage>,
}

/// What became of one archive.
struct Unpacked {
    number: usize,
    /// Why not all of the archive could be read.
    failure: Option<Refusal>,
    /// The folder that holds what was read, if anything was.
    folder: Option<PathBuf>,
    /// A larger budget might give more.
    is_cut_short: bool,
    notes: DiscoveryNotes,
}

impl Lister {
    /// Archives are unpacked into `scratch`, an empty private folder.
    pub fn new(scratch: &Path, rules: &NameRules, owner_of: OwnerOfName) -> Self {
        Self {
            scratch: scratch.into(),
            problems: rules.problems.iter().map(|&name| name.into()).collect(),
            languages: rules.languages.clone(),
            owner_of,
            folder_count: 0,
            unpacked: HashMap::new(),
            skipped: HashMap::new(),
            shortages: HashMap::new(),
        }
    }

    /// Lists a folder or an archive that holds students. An archive that was cut short when it was
    /// taken for one student's is unpacked again. It fails unless every student in it can be seen.
    pub fn open_class(&mut self, container: &Item) -> Result<Vec<Item>, Refusal> {
        let path = &container.path;
        if self.unpacked.get(path).is_some_and(|old| old.is_cut_short)
            && let Some(folder) = self.unpacked.remove(path).and_then(|old| old.folder)
        {
            self.unpacked.retain(|inner, _| !inner.starts_with(&folder));
            let _ = fs::remove_dir_all(folder);
        }
        let items = self.open(container, &mut Budget::class());
        if let Some(unpacked) = self.unpacked.get_mut(path) {
            unpacked.is_cut_short = false;
        }
        self.unpack_failure(container).cloned().map_or(items, Err)
    }

    /// Lists a folder or an archive without its hidden files, sorted by name.
    pub fn open(&mut self, container: &Item, budget: &mut Budget) -> Result<Vec<Item>, Refusal> {
        let folder = match container.kind {
            ItemKind::Folder => container.path.clone(),
            _ => self.unpack_once(container, budget)?,
        };
        let mut entries = Vec::new();
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            entries.push((entry.path(), ItemKind::of(&entry.path(), entry.metadata())));
        }
        entries.extend(self.skipped.get(&folder).into_iter().flatten().cloned());
        let mut items = Vec::new();
        for (path, kind) in entries {
            let name = name_of(&path);
            items.push(Item {
                label: format!("{}/{name}", container.label),
                name,
                path,
                kind,
            });
        }
        items.retain(|item| !is_hidden(&item.name));
        items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(items)
    }

    /// Lists what may be one student's container, and gives nothing if that fails. The failure is
    /// reported later, when the student's files are collected.
    pub fn peek(&mut self, container: &Item) -> Vec<Item> {
        let items = self.open(container, &mut Budget::student());
        match self.unpack_failure(container) {
            None => items.unwrap_or_default(),
            Some(_) => Vec::new(),
        }
    }

    /// Why not all of an archive could be read, if that was tried.
    pub fn unpack_failure(&self, archive: &Item) -> Option<&Refusal> {
        self.unpacked.get(&archive.path)?.failure.as_ref()
    }

    /// What is missing if the item was left in its archive because it did not fit.
    pub fn shortage(&self, item: &Item) -> Option<Shortage> {
        self.shortages.get(&item.path).copied()
    }

    /// Takes the warnings from unpacking, in the order in which they arose.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut all = Vec::from_iter(self.unpacked.values_mut());
        all.sort_by_key(|unpacked| unpacked.number);
        let warnings = all.into_iter().map(|own| own.notes.warnings.drain(..));
        warnings.flatten().collect()
    }

    fn unpack_once(&mut self, archive: &Item, budget: &mut Budget) -> Result<PathBuf, Refusal> {
        if !self.unpacked.contains_key(&archive.path) {
            let unpacked = self.unpack(archive, budget);
            self.unpacked.insert(archive.path.clone(), unpacked);
        }
        let unpacked = &self.unpacked[&archive.path];
        match (&unpacked.folder, &unpacked.failure) {
            (None, Some(failure)) => Err(failure.clone()),
            (folder, _) => Ok(folder.clone().unwrap_or_default()),
        }
    }

    fn unpack(&mut self, archive: &Item, budget: &mut Budget) -> Unpacked {
        let into = self.scratch.join(self.folder_count.to_string());
        self.folder_count += 1;
        let mut unpacked = Unpacked {
            number: self.folder_count,
            failure: None,
            folder: None,
            is_cut_short: false,
            notes: DiscoveryNotes::default(),
        };
        let naming = SubmissionNaming {
            rules: NameRules::new(&self.problems, &[], &self.languages),
            owner_of: self.owner_of,
        };
        let salvaged = match archive::salvage(&archive.path, &into, budget, &naming) {
            Ok(salvaged) => salvaged,
            Err(error) => {
                // This frees the disk for other students. What stays goes with the scratch folder.
                let _ = fs::remove_dir_all(&into);
                unpacked.failure = Some(match error {
                    UnpackError::Host(_) => Refusal::internal(error),
                    _ => Refusal::invalid(error),
                });
                return unpacked;
            }
        };
        unpacked.is_cut_short = salvaged.unread.is_some();
        unpacked.failure = salvaged.unread.map(Refusal::invalid);
        for entry in salvaged.notes.skipped {
            let path = into.join(entry.path);
            let mut refusal = Refusal::invalid(entry.reason);
            match entry.cause {
                SkipCause::Refused => {}
                SkipCause::Damaged => refusal.fault = Fault::ArchiveCreator,
                SkipCause::NoRoom(shortage) => {
                    unpacked.is_cut_short = true;
                    self.shortages.insert(path.clone(), shortage);
                }
            }
            let parent = path.parent().unwrap_or(&into).into();
            let skipped = self.skipped.entry(parent).or_default();
            skipped.push((path, ItemKind::Refused(refusal)));
        }
        for warning in salvaged.notes.warnings {
            let label = Path::new(&archive.label).join(warning.path);
            let message = format!("{}: {}", archive.label, warning.message);
            let notes = &mut unpacked.notes;
            notes.warn_about(None, &[&label.to_string_lossy()], message);
        }
        unpacked.folder = Some(into);
        unpacked
    }
}
