//! Lists and walks a package's folders. Only links cost a system call of their own, so that a
//! folder of many tests is quick to read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::text::{escape_invalid, is_zone_identifier, natural_order};

/// How many folders deep a walk may go.
const MAX_DEPTH: usize = 32;
/// How many entries a walk may visit.
const MAX_ENTRIES: usize = 500_000;
/// How many entries a folder counts as. It costs far more than a file, and links can multiply it.
const FOLDER_COST: usize = 10;
/// What operating systems and Python leave in folders.
const SYSTEM_FILES: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];

/// The folders of a problem that hold no tests.
pub const PROGRAM_FOLDERS: [&str; 16] = [
    "unit_tests",
    "solutions",
    "submissions",
    "reference",
    "checker",
    "interactor",
    "validator",
    "generator",
    "generators",
    "include",
    "files",
    "statement",
    "src",
    "target",
    "node_modules",
    "venv",
];

/// A file or folder.
#[derive(Debug)]
pub struct FolderEntry {
    /// In a listing this is the entry's own name. In a walk it is the path below the start.
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    /// The entry is a link, or in a walk lies in a folder that was reached by one.
    pub is_linked: bool,
}

/// The entries of one folder in natural order, without hidden files and system files.
#[derive(Debug, Default)]
pub struct FolderListing {
    pub path: PathBuf,
    pub entries: Vec<FolderEntry>,
}

impl FolderEntry {
    /// The name up to its last dot.
    pub fn stem(&self) -> &str {
        stem_of(&self.name)
    }

    /// The name after its last dot, in lower case.
    pub fn extension(&self) -> String {
        let (_, extension) = self.name.rsplit_once('.').unwrap_or_default();
        extension.to_lowercase()
    }

    /// Whether it has one of these names, in any letter case.
    pub fn is_named(&self, names: &[&str]) -> bool {
        is_any_of(&self.name, names)
    }

    /// Whether it has one of these stems, in any letter case.
    pub fn has_stem(&self, stems: &[&str]) -> bool {
        is_any_of(self.stem(), stems)
    }
}

/// The name up to its last dot.
pub fn stem_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether `word` is one of `choices`, in any letter case.
pub fn is_any_of(word: &str, choices: &[&str]) -> bool {
    choices.iter().any(|other| other.eq_ignore_ascii_case(word))
}

impl FolderListing {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut entries = read_entries(folder)?;
        entries.sort_unstable_by(|a, b| natural_order(&a.name, &b.name));
        let path = folder.into();
        Ok(Self { path, entries })
    }

    /// Lists the folder of this name. The listing is empty if there is no such folder.
    pub fn subfolder(&self, name: &str) -> Result<Self> {
        self.folder(name).map_or(Ok(Self::default()), Self::of)
    }

    /// The file of this name, in any letter case.
    pub fn file(&self, name: &str) -> Option<&Path> {
        find_by_name(self.files(), name)
    }

    /// The folder of this name, in any letter case.
    pub fn folder(&self, name: &str) -> Option<&Path> {
        find_by_name(self.folders(), name)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.file(name).is_some()
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.folder(name).is_some()
    }

    pub fn files(&self) -> impl Iterator<Item = &FolderEntry> {
        self.entries.iter().filter(|entry| !entry.is_folder)
    }

    pub fn folders(&self) -> impl Iterator<Item = &FolderEntry> {
        self.entries.iter().filter(|entry| entry.is_folder)
    }
}

/// Prefers the entry that is spelt exactly like `name`.
fn find_by_name<'a>(all: impl Iterator<Item = &'a FolderEntry>, name: &str) -> Option<&'a Path> {
    let matching = all.filter(|entry| entry.is_named(&[name]));
    Some(&matching.min_by_key(|entry| entry.name != name)?.path)
}

/// Returns everything below `root`, in no order. A folder for which `should_enter` holds is
/// replaced by its contents. A dangling link counts as a file, so that it fails when it is read.
/// A link to an ancestor is skipped.
pub fn walk(root: &Path, should_enter: &dyn Fn(&FolderEntry) -> bool) -> Result<Vec<FolderEntry>> {
    let mut walk = Walk {
        should_enter,
        found: Vec::new(),
        ancestors: Vec::new(),
        cost: 0,
    };
    walk.enter(root, None)?;
    Ok(walk.found)
}

struct Walk<'a> {
    should_enter: &'a dyn Fn(&FolderEntry) -> bool,
    found: Vec<FolderEntry>,
    /// The canonical paths of the folders that are being read, from the root down.
    ancestors: Vec<PathBuf>,
    /// How much of `MAX_ENTRIES` is used up.
    cost: usize,
}

impl Walk<'_> {
    /// `parent` is the entry for `folder`. The root has none.
    fn enter(&mut self, folder: &Path, parent: Option<&FolderEntry>) -> Result<()> {
        let real = canonical_path(folder)?;
        if self.ancestors.iter().any(|path| path.starts_with(&real)) {
            return Ok(());
        }
        if self.ancestors.len() >= MAX_DEPTH {
            let folder = folder.display();
            bail!("{folder} is over {MAX_DEPTH} folders deep; move it up");
        }
        self.ancestors.push(real);
        let entries = read_entries(folder)?;
        self.cost += entries.len() + FOLDER_COST;
        if self.cost > MAX_ENTRIES {
            let root = self.ancestors[0].display();
            bail!("{root} holds too many files; keep only tests there");
        }
        for mut entry in entries {
            if let Some(parent) = parent {
                entry.name = format!("{}/{}", parent.name, entry.name);
                entry.is_linked |= parent.is_linked;
            }
            if entry.is_folder && (self.should_enter)(&entry) {
                self.enter(&entry.path, Some(&entry))?;
            } else {
                self.found.push(entry);
            }
        }
        self.ancestors.pop();
        Ok(())
    }
}

pub fn canonical_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .with_context(|| format!("cannot read {}", path.display()))
}

fn read_entries(folder: &Path) -> Result<Vec<FolderEntry>> {
    let cannot_read = || format!("cannot read {}", folder.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).with_context(cannot_read)? {
        let entry = entry.with_context(cannot_read)?;
        // Unlike a lossy conversion, escaping keeps two names that are not UTF-8 apart.
        let name = entry.file_name().into_string();
        let name = name.unwrap_or_else(|name| escape_invalid(name.as_encoded_bytes()));
        if name.starts_with('.')
            || SYSTEM_FILES.contains(&name.as_str())
            || is_zone_identifier(&name)
        {
            continue;
        }
        let file_type = entry.file_type().with_context(cannot_read)?;
        let path = entry.path();
        let is_linked = file_type.is_symlink();
        entries.push(FolderEntry {
            name,
            is_folder: file_type.is_dir() || (is_linked && path.is_dir()),
            path,
            is_linked,
        });
    }
    Ok(entries)
}
