//! What a folder holds, at the cost of one listing: only links are looked at more closely.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::text::natural_order;

const DEEPEST: usize = 32;
const MAX_ENTRIES: usize = 500_000;

#[derive(Debug)]
pub struct Entry {
    /// In a listing the entry's own name; in a walk its path below the start.
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    /// It is a link, or in a walk lies in a folder that was reached by one.
    pub is_linked: bool,
}

/// The entries of one folder in natural order, without hidden files and other systems' litter.
#[derive(Debug)]
pub struct Listing {
    pub entries: Vec<Entry>,
}

impl Entry {
    /// The name up to its last dot, and the extension in lower case.
    pub fn stem_and_extension(&self) -> (&str, String) {
        self.name
            .rsplit_once('.')
            .map_or((&self.name, String::new()), |(stem, last)| {
                (stem, last.to_lowercase())
            })
    }

    pub fn is_among(&self, names: &[&str]) -> bool {
        names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&self.name))
    }
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut entries = unsorted(folder)?;
        entries.sort_unstable_by(|a, b| natural_order(&a.name, &b.name));
        Ok(Self { entries })
    }

    /// The file of this name in any letter case.
    pub fn file(&self, name: &str) -> Option<&Path> {
        self.find(name, false)
    }

    /// The folder of this name in any letter case.
    pub fn folder(&self, name: &str) -> Option<&Path> {
        self.find(name, true)
    }

    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_folder)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_folder)
    }

    fn find(&self, name: &str, is_folder: bool) -> Option<&Path> {
        let alike = self
            .entries
            .iter()
            .filter(|entry| entry.is_folder == is_folder && entry.is_among(&[name]));
        alike
            .min_by_key(|entry| entry.name != name)
            .map(|entry| entry.path.as_path())
    }
}

/// All below `folder` in no order, but for the folders entered: those for which `enters` holds.
/// A dangling link counts as a file, so that it fails when it is read; a link to a folder above it is passed over.
pub fn walk(folder: &Path, enters: &dyn Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
    let mut walk = Walk {
        enters,
        found: Vec::new(),
        above: Vec::new(),
        seen: 0,
    };
    walk.enter(folder, "", false)?;
    Ok(walk.found)
}

struct Walk<'a> {
    enters: &'a dyn Fn(&Entry) -> bool,
    found: Vec<Entry>,
    above: Vec<PathBuf>,
    seen: usize,
}

impl Walk<'_> {
    fn enter(&mut self, folder: &Path, prefix: &str, is_linked: bool) -> Result<()> {
        let real = folder
            .canonicalize()
            .with_context(|| format!("cannot read {}", folder.display()))?;
        if self.above.iter().any(|above| above.starts_with(&real)) {
            return Ok(());
        }
        ensure!(
            self.above.len() < DEEPEST,
            "{} is over {DEEPEST} folders deep; move it up",
            folder.display()
        );
        self.above.push(real);
        let entries = unsorted(folder)?;
        // A folder costs far more than a file, and links can multiply them.
        self.seen += entries.len() + 10;
        ensure!(
            self.seen <= MAX_ENTRIES,
            "{} holds too many files; keep only tests there",
            self.above[0].display()
        );
        for mut entry in entries {
            entry.name.insert_str(0, prefix);
            entry.is_linked |= is_linked;
            if entry.is_folder && (self.enters)(&entry) {
                self.enter(&entry.path, &format!("{}/", entry.name), entry.is_linked)?;
            } else {
                self.found.push(entry);
            }
        }
        self.above.pop();
        Ok(())
    }
}

fn unsorted(folder: &Path) -> Result<Vec<Entry>> {
    let cannot_read = || format!("cannot read {}", folder.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).with_context(cannot_read)? {
        let entry = entry.with_context(cannot_read)?;
        let name = entry.file_name().into_string().unwrap_or_else(|name| {
            // Unlike a lossy conversion, this keeps two such names apart.
            crate::text::escape_invalid(name.as_encoded_bytes())
        });
        if name.starts_with('.')
            || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name.as_str())
        {
            continue;
        }
        let (kind, path) = (entry.file_type().with_context(cannot_read)?, entry.path());
        let is_linked = kind.is_symlink();
        entries.push(Entry {
            name,
            is_folder: kind.is_dir() || is_linked && path.is_dir(),
            path,
            is_linked,
        });
    }
    Ok(entries)
}
