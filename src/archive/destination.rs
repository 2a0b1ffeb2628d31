//! Decides, whatever the archive's format, whether each entry is written or skipped, and puts it in
//! the destination folder.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotADirectory};
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use self::EntryOutcome::{Refused, Written};
use super::budget::Budget;
use super::compression_ratio::RatioAllowance;
use super::error::Result;
use super::error::UnpackError::{self, Damaged, TooLarge};
use super::file_writer::{FileHeader, create_file, fill_file};
use super::paths::{is_archive, relative_path};
use crate::model::MIB;
use crate::text::{one_line, shorten};

/// Maximum bytes in one file among submissions. A nested archive has only the budget's limit.
const MAX_SALVAGED_FILE_BYTES: u64 = 64 * MIB;
/// Maximum warnings for one archive. Any more are only counted.
const MAX_WARNINGS: usize = 100;

pub enum UnpackMode {
    /// One unreadable entry fails the whole archive.
    Strict,
    /// Bad entries and links are skipped, and so is all inside a folder whose name `is_ignored`.
    Salvage { is_ignored: fn(&str) -> bool },
}

pub enum EntryKind {
    Folder,
    File(FileHeader),
    /// The value is the link's target.
    Symlink(PathBuf),
    /// The value is the name of an earlier entry.
    HardLink(String),
    /// A device, a FIFO or the like.
    Special,
    Unreadable(UnpackError),
}

/// An entry that was not unpacked.
#[derive(Debug)]
pub struct SkippedEntry {
    /// Where it would have been, relative to the destination. `None` if its path leads outside.
    pub path: Option<PathBuf>,
    pub reason: String,
    /// Its bytes could not be read. Otherwise it was refused for what it is.
    pub is_damaged: bool,
}

/// What became of an entry that caused no error.
enum EntryOutcome {
    Written,
    /// The value is the reason.
    Refused(&'static str),
}

pub struct Destination<'a> {
    root: PathBuf,
    mode: UnpackMode,
    pub budget: &'a mut Budget,
    warnings: &'a mut Vec<String>,
    warning_count: usize,
    skipped: Vec<SkippedEntry>,
    /// Each link's path and target. Links are made last, so that nothing is written through one.
    symlinks: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Destination<'a> {
    pub fn new(
        into: &Path,
        budget: &'a mut Budget,
        warnings: &'a mut Vec<String>,
        mode: UnpackMode,
    ) -> Result<Self> {
        fs::create_dir_all(into).map_err(UnpackError::Host)?;
        Ok(Self {
            root: into.canonicalize().map_err(UnpackError::Host)?,
            mode,
            budget,
            warnings,
            warning_count: 0,
            skipped: Vec::new(),
            symlinks: Vec::new(),
        })
    }

    /// Only submissions are limited by their compression ratio.
    pub fn ratio_allowance(&self) -> RatioAllowance {
        match self.mode {
            UnpackMode::Strict => RatioAllowance::Unlimited,
            UnpackMode::Salvage { .. } => RatioAllowance::LIMITED,
        }
    }

    /// Whether an entry would be written, which lets a reader check the budget beforehand.
    pub fn accepts(&self, name: &str, size: u64) -> bool {
        relative_path(name).is_ok_and(|path| {
            self.ignored_folder(&path).is_none() && !self.is_too_large(&path, size)
        })
    }

    pub fn warn(&mut self, warning: String) {
        self.warning_count += 1;
        if self.warning_count <= MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Writes or skips one entry. The caller has already charged it to the budget.
    pub fn add(&mut self, name: &str, kind: EntryKind, content: &mut dyn Read) -> Result<()> {
        let path = match relative_path(name) {
            Ok(path) if path.as_os_str().is_empty() => return Ok(()),
            Ok(path) => path,
            Err(reason) => {
                self.skip(name, None, reason.into());
                return Ok(());
            }
        };
        let (path, kind) = match self.ignored_folder(&path) {
            Some(folder) => (folder, EntryKind::Folder),
            None => (path, kind),
        };
        let folder = match kind {
            EntryKind::Folder => &path,
            _ => path.parent().unwrap_or(&path),
        };
        let outcome = match self.create_folder(folder)? {
            Written => self.write(&path, kind, content),
            refused => Ok(refused),
        };
        let is_damaged = matches!(outcome, Err(Damaged(_)));
        let reason = match outcome {
            Ok(Written) => return Ok(()),
            Ok(Refused(reason)) => reason.into(),
            Err(TooLarge(limit)) if self.is_salvaging() => {
                format!("it is too large: past the limit of {limit}")
            }
            Err(Damaged(cause)) if self.is_salvaging() => {
                format!("it is damaged or unreadable in the archive ({cause})")
            }
            Err(Damaged(cause)) => return Err(Damaged(format!("{}: {cause}", printable(name)))),
            Err(error) => return Err(error),
        };
        self.skip(name, Some(path), reason).is_damaged = is_damaged;
        Ok(())
    }

    /// Creates the symbolic links that lead to something inside, and returns all skipped entries.
    pub fn finish(mut self) -> Result<Vec<SkippedEntry>> {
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
            self.skip(&path.to_string_lossy(), None, reason.into());
        }
        if let more @ 1.. = self.warning_count.saturating_sub(MAX_WARNINGS) {
            let summary = format!("{more} more entries were passed over or repeated");
            self.warnings.push(summary);
        }
        Ok(self.skipped)
    }

    fn write(&mut self, path: &Path, kind: EntryKind, data: &mut dyn Read) -> Result<EntryOutcome> {
        match kind {
            EntryKind::Folder => {}
            EntryKind::File(header) => return self.add_file(path, header, data),
            EntryKind::Symlink(_) | EntryKind::HardLink(_) if self.is_salvaging() => {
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
        if self.is_too_large(path, header.size) {
            let mib = MAX_SALVAGED_FILE_BYTES / MIB;
            return Err(TooLarge(format!("{mib} MiB for one file")));
        }
        let absolute = self.root.join(path);
        let file = match create_file(&absolute, &header) {
            Err(_) if absolute.is_dir() => return Ok(Refused("a folder has its name")),
            Err(error) if error.kind() == AlreadyExists => {
                let name = printable(&path.to_string_lossy());
                self.warn(format!("{name} is there twice; the later one is used"));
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

    /// Folders that a name only implies are charged to the budget as entries too.
    fn create_folder(&mut self, folder: &Path) -> Result<EntryOutcome> {
        let folder = self.root.join(folder);
        let missing = folder.ancestors().take_while(|path| !path.is_dir()).count();
        if missing == 0 {
            return Ok(Written);
        }
        self.budget.spend(0, missing as u64)?;
        match fs::create_dir_all(folder) {
            Ok(()) => Ok(Written),
            Err(error) if matches!(error.kind(), AlreadyExists | NotADirectory) => {
                Ok(Refused("a file has the name of its folder"))
            }
            Err(error) => Err(UnpackError::Host(error)),
        }
    }

    /// The outermost ignored folder that `path` lies in.
    fn ignored_folder(&self, path: &Path) -> Option<PathBuf> {
        let UnpackMode::Salvage { is_ignored } = self.mode else {
            return None;
        };
        let mut folders = path.parent()?.iter();
        let index = folders.position(|name| is_ignored(&name.to_string_lossy()))?;
        Some(path.iter().take(index + 1).collect())
    }

    fn is_salvaging(&self) -> bool {
        matches!(self.mode, UnpackMode::Salvage { .. })
    }

    fn is_too_large(&self, path: &Path, size: u64) -> bool {
        self.is_salvaging() && size > MAX_SALVAGED_FILE_BYTES && !is_archive(&self.root.join(path))
    }

    /// Warns of an entry and records it, at first as not damaged.
    fn skip(&mut self, name: &str, path: Option<PathBuf>, reason: String) -> &mut SkippedEntry {
        self.warn(format!("{} was passed over: {reason}", printable(name)));
        self.skipped.push_mut(SkippedEntry {
            path,
            reason,
            is_damaged: false,
        })
    }
}

/// An entry's name, made safe and short enough for a message.
fn printable(name: &str) -> String {
    shorten(&one_line(name), 200)
}
