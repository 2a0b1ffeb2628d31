//! Puts an archive's entries in the destination folder, and records those that are skipped.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotADirectory};
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use self::EntryOutcome::{Refused, Written};
use super::entry::EntryKind;
use super::error::Result;
use super::error::UnpackError::{self, Damaged};
use super::file_writer::{FileHeader, create_file, fill_file};
use super::paths::relative_path;
use super::shares::Shortage;
use crate::text::{one_line, shorten};

#[derive(PartialEq, Eq)]
pub enum UnpackMode {
    /// One unreadable entry fails the whole archive.
    Strict,
    /// Bad entries and links are skipped.
    Salvage,
}

/// Paths are relative to the destination.
#[derive(Default)]
pub struct UnpackNotes {
    pub skipped: Vec<SkippedEntry>,
    pub warnings: Vec<EntryWarning>,
}

/// An entry that was not unpacked.
pub struct SkippedEntry {
    pub path: PathBuf,
    pub reason: String,
    pub cause: SkipCause,
}

#[derive(Clone, Copy)]
pub enum SkipCause {
    /// It is refused for what it is.
    Refused,
    /// Its bytes could not be read.
    Damaged,
    NoRoom(Shortage),
}

pub struct EntryWarning {
    /// It is empty if the entry has no place in the destination.
    pub path: PathBuf,
    pub message: String,
}

/// What became of an entry that caused no error.
enum EntryOutcome {
    Written,
    /// The value is the reason.
    Refused(&'static str),
}

pub struct Destination {
    root: PathBuf,
    mode: UnpackMode,
    notes: UnpackNotes,
    /// Each link's path and target. Links are made last, so that nothing is written through one.
    symlinks: Vec<(PathBuf, PathBuf)>,
}

impl Destination {
    pub fn new(into: &Path, mode: UnpackMode) -> Result<Self> {
        fs::create_dir_all(into).map_err(UnpackError::Host)?;
        Ok(Self {
            root: into.canonicalize().map_err(UnpackError::Host)?,
            mode,
            notes: UnpackNotes::default(),
            symlinks: Vec::new(),
        })
    }

    /// How many folders around an entry have yet to be made.
    pub fn missing_parents(&self, name: &str) -> u64 {
        let path = self.root.join(relative_path(name).unwrap_or_default());
        let parents = path.ancestors().skip(1);
        parents.take_while(|path| !path.is_dir()).count() as u64
    }

    /// Writes or skips one entry. The caller has already charged it to the budget.
    pub fn add(&mut self, name: &str, kind: EntryKind, content: &mut dyn Read) -> Result<()> {
        let path = match relative_path(name) {
            Ok(path) if path.as_os_str().is_empty() => return Ok(()),
            Ok(path) => path,
            Err(error) => {
                self.skip_misplaced(name, error.reason());
                return Ok(());
            }
        };
        let folder = match kind {
            EntryKind::Folder => &path,
            _ => path.parent().unwrap_or(&path),
        };
        let outcome = match self.create_folder(folder)? {
            Written => self.write(&path, kind, content),
            refused => Ok(refused),
        };
        match outcome {
            Ok(Written) => {}
            Ok(Refused(reason)) => self.skip(path, reason.into(), SkipCause::Refused),
            Err(Damaged(cause)) if self.mode == UnpackMode::Salvage => {
                let reason = format!("it is damaged or unreadable in the archive ({cause})");
                self.skip(path, reason, SkipCause::Damaged);
            }
            Err(Damaged(cause)) => return Err(Damaged(format!("{}: {cause}", printable(name)))),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn skip(&mut self, path: PathBuf, reason: String, cause: SkipCause) {
        let name = printable(&path.to_string_lossy());
        self.warn(path.clone(), format!("{name} was passed over: {reason}"));
        self.notes.skipped.push(SkippedEntry {
            path,
            reason,
            cause,
        });
    }

    /// Warns of an entry that has no place in the destination.
    pub fn skip_misplaced(&mut self, name: &str, reason: &str) {
        let message = format!("{} was passed over: {reason}", printable(name));
        self.warn(PathBuf::new(), message);
    }

    pub fn warn_of_duplicates(&mut self) {
        let message = "some names are there twice; the later file of each is used";
        self.warn(PathBuf::new(), message.into());
    }

    /// Creates the symbolic links that lead to something inside.
    pub fn finish(mut self) -> Result<UnpackNotes> {
        // All links are made before any is checked, since one may lead through another.
        let mut links = Vec::new();
        for (path, target) in std::mem::take(&mut self.symlinks) {
            let was_made = symlink(target, self.root.join(&path)).is_ok();
            links.push((path, was_made));
        }
        for (path, was_made) in links {
            let link = self.root.join(&path);
            if was_made {
                if fs::canonicalize(&link).is_ok_and(|target| target.starts_with(&self.root)) {
                    continue;
                }
                fs::remove_file(link).map_err(UnpackError::Host)?;
            }
            let reason = "it is a link that leads to nothing inside the archive";
            self.skip_misplaced(&path.to_string_lossy(), reason);
        }
        Ok(self.notes)
    }

    fn write(&mut self, path: &Path, kind: EntryKind, data: &mut dyn Read) -> Result<EntryOutcome> {
        match kind {
            EntryKind::Folder => {}
            EntryKind::File(header) => return self.add_file(path, header, data),
            EntryKind::Symlink(_) | EntryKind::HardLink(_) if self.mode == UnpackMode::Salvage => {
                return Ok(Refused("it is a link"));
            }
            EntryKind::Symlink(target) => self.symlinks.push((path.into(), target)),
            EntryKind::HardLink(original) => {
                let link = |original| fs::hard_link(self.root.join(original), self.root.join(path));
                if !matches!(relative_path(&original).map(link), Ok(Ok(()))) {
                    return Ok(Refused("it is a link to no file in the archive"));
                }
            }
            EntryKind::Special => return Ok(Refused("it is not a regular file")),
            EntryKind::Unreadable(error) => return Err(error),
        }
        Ok(Written)
    }

    /// Of two files with one name the later stays, as with `tar` and `unzip -o`.
    fn add_file(
        &mut self,
        path: &Path,
        header: FileHeader,
        data: impl Read,
    ) -> Result<EntryOutcome> {
        let absolute = self.root.join(path);
        let file = match create_file(&absolute, &header) {
            Err(_) if absolute.is_dir() => return Ok(Refused("a folder has its name")),
            Err(error) if error.kind() == AlreadyExists => {
                let name = printable(&path.to_string_lossy());
                let message = format!("{name} is there twice; the later one is used");
                self.warn(path.into(), message);
                fs::remove_file(&absolute).and_then(|()| create_file(&absolute, &header))
            }
            created => created,
        };
        let file = file.map_err(UnpackError::Host)?;
        if let Err(error) = fill_file(file, &header, data) {
            fs::remove_file(absolute).map_err(UnpackError::Host)?;
            return Err(error);
        }
        Ok(Written)
    }

    fn create_folder(&self, folder: &Path) -> Result<EntryOutcome> {
        let folder = self.root.join(folder);
        if folder.is_dir() {
            return Ok(Written);
        }
        match fs::create_dir_all(folder) {
            Ok(()) => Ok(Written),
            Err(error) if matches!(error.kind(), AlreadyExists | NotADirectory) => {
                Ok(Refused("a file has the name of its folder"))
            }
            Err(error) => Err(UnpackError::Host(error)),
        }
    }

    fn warn(&mut self, path: PathBuf, message: String) {
        self.notes.warnings.push(EntryWarning { path, message });
    }
}

/// An entry's name, made safe and short enough for a message.
fn printable(name: &str) -> String {
    shorten(&one_line(name), 200)
}
