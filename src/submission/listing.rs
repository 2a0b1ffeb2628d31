//! Lists folders and archives alike, following no link and opening nothing but regular files.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::file_name::{is_hidden, is_tool_folder, name_of, split_extension};
use super::notes::DiscoveryNotes;
use super::refusal::{Fault, Refusal};
use crate::archive::{self, Budget, UnpackError};

/// One thing in a folder or an archive.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// The path as the teacher knows it, which may lead through archives.
    pub label: String,
    /// Where the item is on disk, which may be in an unpacked copy of an archive.
    pub path: PathBuf,
    pub kind: ItemKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemKind {
    File { size: u64 },
    Folder,
    Archive,
    Link,
    Refused(Refusal),
}

impl Item {
    pub fn is_file(&self) -> bool {
        matches!(self.kind, ItemKind::File { .. })
    }

    pub fn is_folder(&self) -> bool {
        self.kind == ItemKind::Folder
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, ItemKind::Folder | ItemKind::Archive)
    }

    /// The name without a file's or an archive's extension.
    pub fn stem(&self) -> &str {
        match self.kind {
            ItemKind::Folder => &self.name,
            _ => split_extension(&self.name).0,
        }
    }
}

impl ItemKind {
    pub fn of(path: &Path, metadata: io::Result<Metadata>) -> Self {
        match metadata {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(metadata) if metadata.is_symlink() => Self::Link,
            Ok(metadata) if !metadata.is_file() => {
                Self::Refused(Refusal::invalid("it is not a regular file"))
            }
            Ok(_) if archive::is_archive(path) => Self::Archive,
            Ok(metadata) => Self::File {
                size: metadata.len(),
            },
            Err(error) => Self::Refused(unreadable(error)),
        }
    }
}

pub fn unreadable(error: io::Error) -> Refusal {
    Refusal::internal(format!("it cannot be read: {error}"))
}

/// Lists containers, and unpacks each archive at most once.
#[derive(Default)]
pub struct Lister {
    scratch: PathBuf,
    /// The folder into which each archive was unpacked, by the archive's path.
    unpacked: HashMap<PathBuf, Result<PathBuf, Refusal>>,
    /// Archive entries that were not unpacked, by the folder in which they would be.
    skipped: HashMap<PathBuf, Vec<(PathBuf, ItemKind)>>,
    /// The warnings from unpacking.
    pub notes: DiscoveryNotes,
}

impl Lister {
    /// Archives are unpacked into `scratch`, an empty private folder.
    pub fn new(scratch: &Path) -> Self {
        Self {
            scratch: scratch.into(),
            ..Self::default()
        }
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
        items.unwrap_or_default()
    }

    /// Why an archive could not be unpacked, if that was tried and failed.
    pub fn unpack_failure(&self, archive: &Item) -> Option<&Refusal> {
        self.unpacked.get(&archive.path)?.as_ref().err()
    }

    fn unpack_once(&mut self, archive: &Item, budget: &mut Budget) -> Result<PathBuf, Refusal> {
        if let Some(outcome) = self.unpacked.get(&archive.path) {
            return outcome.clone();
        }
        let folder = self.scratch.join(self.unpacked.len().to_string());
        let outcome = self.unpack(archive, &folder, budget);
        if outcome.is_err() {
            // This frees the disk for other students. What stays goes with the scratch folder.
            let _ = fs::remove_dir_all(&folder);
        }
        let outcome = outcome.map(|()| folder).map_err(|error| match error {
            UnpackError::Host(_) => Refusal::internal(error),
            _ => Refusal::invalid(error),
        });
        self.unpacked.insert(archive.path.clone(), outcome.clone());
        outcome
    }

    fn unpack(&mut self, item: &Item, into: &Path, budget: &mut Budget) -> Result<(), UnpackError> {
        let mut warnings = Vec::new();
        let is_ignored = |name: &str| is_hidden(name) || is_tool_folder(name);
        for entry in archive::salvage(&item.path, into, budget, &mut warnings, is_ignored)? {
            let Some(path) = entry.path.map(|path| into.join(path)) else {
                continue;
            };
            let mut refusal = Refusal::invalid(entry.reason);
            if entry.is_damaged {
                refusal.fault = Fault::ArchiveCreator;
            }
            let parent = path.parent().unwrap_or(into).into();
            let skipped = self.skipped.entry(parent).or_default();
            skipped.push((path, ItemKind::Refused(refusal)));
        }
        for warning in warnings {
            let message = format!("{}: {warning}", item.label);
            self.notes.warn_about(None, &[&item.label], message);
        }
        Ok(())
    }
}
