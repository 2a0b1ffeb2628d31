//! Lists folders and archives alike, following no link and opening nothing but regular files.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::naming::{is_hidden, is_tool_folder};
use crate::archive::{self, Budget, UnpackError};
use crate::text::escape_invalid;

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// The path as the teacher knows it, which may lead through archives.
    pub label: String,
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    File { size: u64 },
    Folder,
    Archive,
    Link,
    Refused(Fault),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: String,
    pub is_ours: bool,
    /// It is an archive's entry that cannot be read, which is the fault of whoever made the archive.
    pub is_damaged_entry: bool,
}

pub struct Lister<'a> {
    scratch: &'a Path,
    /// By the archive's path, so that none is unpacked twice.
    unpacked: HashMap<PathBuf, Result<PathBuf, Fault>>,
    /// Entries that were not unpacked, by the folder in which they would lie.
    passed_over: HashMap<PathBuf, Vec<(PathBuf, Fault)>>,
    pub warnings: Vec<String>,
}

impl Item {
    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Folder | Kind::Archive)
    }

    /// The name without a file's or an archive's extension.
    pub fn stem(&self) -> &str {
        match self.kind {
            Kind::Folder => &self.name,
            _ => super::naming::split_extension(&self.name).0,
        }
    }
}

impl Kind {
    pub fn of(path: &Path, metadata: io::Result<Metadata>) -> Self {
        match metadata {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(metadata) if metadata.is_symlink() => Self::Link,
            Ok(metadata) if !metadata.is_file() => {
                Self::Refused(Fault::theirs("it is not a regular file"))
            }
            Ok(_) if archive::is_archive(path) => Self::Archive,
            Ok(metadata) => Self::File {
                size: metadata.len(),
            },
            Err(error) => Self::Refused(Fault::unreadable(&error)),
        }
    }
}

impl Fault {
    pub fn theirs(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            is_ours: false,
            is_damaged_entry: false,
        }
    }

    pub fn unreadable(error: &io::Error) -> Self {
        Self {
            is_ours: true,
            ..Self::theirs(format!("it cannot be read: {error}"))
        }
    }
}

impl<'a> Lister<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self {
            scratch,
            unpacked: HashMap::new(),
            passed_over: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// What a folder or an archive holds, hidden files aside, sorted by name.
    pub fn open(&mut self, container: &Item, budget: &mut Budget) -> Result<Vec<Item>, Fault> {
        let folder = if container.is_folder() {
            container.path.clone()
        } else {
            self.unpack(container, budget)?
        };
        let mut found = Vec::new();
        for entry in fs::read_dir(&folder).map_err(|error| Fault::unreadable(&error))? {
            let entry = entry.map_err(|error| Fault::unreadable(&error))?;
            let path = entry.path();
            found.push((Kind::of(&path, entry.metadata()), path));
        }
        let absent = self.passed_over.get(&folder).into_iter().flatten();
        found.extend(absent.map(|(path, fault)| (Kind::Refused(fault.clone()), path.clone())));
        let item = |(kind, path): (Kind, PathBuf)| {
            let name = name_of(&path);
            let label = format!("{}/{name}", container.label);
            (!is_hidden(&name)).then_some(Item {
                name,
                label,
                path,
                kind,
            })
        };
        let mut items: Vec<Item> = found.into_iter().filter_map(item).collect();
        items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(items)
    }

    /// For a look at what may be one student's. A fault is reported when their files are gathered.
    pub fn peek(&mut self, container: &Item) -> Vec<Item> {
        self.open(container, &mut Budget::student())
            .unwrap_or_default()
    }

    /// Of an archive that was opened before.
    pub fn failure_to_unpack(&self, archive: &Item) -> Option<&Fault> {
        self.unpacked.get(&archive.path)?.as_ref().err()
    }

    fn unpack(&mut self, archive: &Item, budget: &mut Budget) -> Result<PathBuf, Fault> {
        if let Some(outcome) = self.unpacked.get(&archive.path) {
            return outcome.clone();
        }
        let into = self.scratch.join(self.unpacked.len().to_string());
        let mut warnings = Vec::new();
        let is_litter = |name: &str| is_hidden(name) || is_tool_folder(name);
        let outcome = match archive::salvage(&archive.path, &into, budget, &mut warnings, is_litter)
        {
            Ok(passed_over) => {
                for entry in passed_over {
                    let Some(path) = entry.path.map(|path| into.join(path)) else {
                        continue;
                    };
                    let folder = path.parent().unwrap_or(&into).into();
                    let fault = Fault {
                        is_damaged_entry: entry.is_damaged,
                        ..Fault::theirs(entry.reason)
                    };
                    self.passed_over
                        .entry(folder)
                        .or_default()
                        .push((path, fault));
                }
                self.warnings.extend(
                    warnings
                        .iter()
                        .map(|warning| format!("{}: {warning}", archive.label)),
                );
                Ok(into)
            }
            Err(error) => {
                // Frees the disk for the classmates. Whatever stays goes with the scratch folder.
                let _ = fs::remove_dir_all(&into);
                Err(Fault {
                    is_ours: matches!(error, UnpackError::Ours(_)),
                    ..Fault::theirs(error.to_string())
                })
            }
        };
        self.unpacked.insert(archive.path.clone(), outcome.clone());
        outcome
    }
}

pub fn name_of(path: &Path) -> String {
    escape_invalid(path.file_name().unwrap_or(path.as_os_str()).as_bytes())
}
