//! Writes entries into the destination folder, whatever the archive's format.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Budget, PassedOver, UnpackError, is_archive, names};
use crate::model::MIB;
use crate::text::{one_line, shorten};

/// Of one file among submissions. An archive inside has only the budget's limit.
const MAX_SALVAGED_FILE: u64 = 64 * MIB;
const MAX_WARNINGS: usize = 100;

pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    Folder,
    File {
        size: u64,
        executable: bool,
        modified: Option<SystemTime>,
    },
    Link(PathBuf),
    /// The name of an earlier entry.
    HardLink(String),
    Special,
    Unreadable(UnpackError),
}

pub struct Destination<'a> {
    root: PathBuf,
    pub budget: &'a mut Budget,
    warnings: &'a mut Vec<String>,
    warned: usize,
    /// Set when salvaging submissions.
    is_litter: Option<fn(&str) -> bool>,
    passed_over: Vec<PassedOver>,
    /// Made last, so that nothing is ever written through one.
    links: Vec<(PathBuf, PathBuf)>,
    buffer: Vec<u8>,
}

impl<'a> Destination<'a> {
    pub fn new(
        into: &Path,
        budget: &'a mut Budget,
        warnings: &'a mut Vec<String>,
        is_litter: Option<fn(&str) -> bool>,
    ) -> Result<Self, UnpackError> {
        let root = fs::create_dir_all(into)
            .and_then(|()| into.canonicalize())
            .map_err(UnpackError::Ours)?;
        let buffer = vec![0; 1 << 16];
        Ok(Self {
            root,
            budget,
            warnings,
            warned: 0,
            is_litter,
            passed_over: Vec::new(),
            links: Vec::new(),
            buffer,
        })
    }

    pub fn is_salvaging(&self) -> bool {
        self.is_litter.is_some()
    }

    /// Whether a file would be written, which lets a reader check the budget before any is.
    pub fn takes(&self, name: &str, size: u64) -> bool {
        names::relative_path(name).is_ok_and(|path| {
            self.litter_folder(&path).is_none() && !self.is_too_large(&path, size)
        })
    }

    pub fn warn(&mut self, warning: String) {
        self.warned += 1;
        if self.warned <= MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// The caller has spent the entry and its stated size.
    pub fn add(&mut self, entry: Entry, content: &mut dyn Read) -> Result<(), UnpackError> {
        let path = match names::relative_path(&entry.name) {
            Ok(path) if path.as_os_str().is_empty() => return Ok(()),
            Ok(path) => path,
            Err(reason) => return self.pass_over(&entry.name, None, reason),
        };
        let (path, kind) = match self.litter_folder(&path) {
            Some(folder) => (folder, Kind::Folder),
            None => (path, entry.kind),
        };
        let folder = if matches!(kind, Kind::Folder) {
            &path
        } else {
            path.parent().unwrap_or(&path)
        };
        let outcome = match self.make_folder(folder) {
            Ok(true) => self.place(&path, kind, content),
            Ok(false) => Ok(Some("a file has the name of its folder".into())),
            Err(error) => return Err(error),
        };
        match outcome {
            Ok(None) => Ok(()),
            Ok(Some(reason)) => self.pass_over(&entry.name, Some(path), &reason),
            Err(UnpackError::Damaged(cause)) if !self.is_salvaging() => Err(UnpackError::Damaged(
                format!("{}: {cause}", shown(&entry.name)),
            )),
            Err(UnpackError::Damaged(cause)) => {
                let reason = format!("it is damaged or unreadable in the archive ({cause})");
                self.record(
                    &entry.name,
                    PassedOver {
                        path: Some(path),
                        reason,
                        is_damaged: true,
                    },
                )
            }
            Err(UnpackError::TooLarge(limit)) if self.is_salvaging() => self.pass_over(
                &entry.name,
                Some(path),
                &format!("it is too large: past the limit of {limit}"),
            ),
            Err(error) => Err(error),
        }
    }

    pub fn finish(mut self) -> Result<Vec<PassedOver>, UnpackError> {
        let links = std::mem::take(&mut self.links);
        let made: Vec<bool> = links
            .iter()
            .map(|(path, target)| symlink(target, self.root.join(path)).is_ok())
            .collect();
        for ((path, _), made) in links.into_iter().zip(made) {
            let link = self.root.join(&path);
            if !(made
                && link
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(&self.root)))
            {
                if made {
                    fs::remove_file(link).map_err(UnpackError::Ours)?;
                }
                self.pass_over(
                    &path.to_string_lossy(),
                    None,
                    "it is a link that leads to nothing inside the archive",
                )?;
            }
        }
        if self.warned > MAX_WARNINGS {
            self.warnings.push(format!(
                "{} more entries were passed over or repeated",
                self.warned - MAX_WARNINGS
            ));
        }
        Ok(self.passed_over)
    }

    /// Gives the reason if the entry is to be passed over.
    fn place(
        &mut self,
        path: &Path,
        kind: Kind,
        content: &mut dyn Read,
    ) -> Result<Option<String>, UnpackError> {
        match kind {
            Kind::Folder => {}
            Kind::File { size, .. } if self.is_too_large(path, size) => {
                return Err(UnpackError::TooLarge(format!(
                    "{} MiB for one file",
                    MAX_SALVAGED_FILE / MIB
                )));
            }
            Kind::File {
                size,
                executable,
                modified,
            } => {
                let Some(file) = self.create(path, executable)? else {
                    return Ok(Some("a folder has its name".into()));
                };
                if let Err(error) = self.copy(content, &file, size) {
                    fs::remove_file(self.root.join(path)).map_err(UnpackError::Ours)?;
                    return Err(error);
                }
                // A time that the file system cannot hold is no reason to refuse the file.
                let _ = modified.map(|time| file.set_modified(time));
            }
            Kind::Link(_) | Kind::HardLink(_) if self.is_salvaging() => {
                return Ok(Some("it is a link".into()));
            }
            Kind::Link(target) => self.links.push((path.into(), target)),
            Kind::HardLink(name) => {
                let link =
                    |earlier| fs::hard_link(self.root.join(earlier), self.root.join(path)).is_ok();
                if !names::relative_path(&name).is_ok_and(link) {
                    return Ok(Some("it is a link to no file in the archive".into()));
                }
            }
            Kind::Special => return Ok(Some("it is not a regular file".into())),
            Kind::Unreadable(error) => return Err(error),
        }
        Ok(None)
    }

    /// False if a file is in the way. Folders that a name only implies count as entries too.
    fn make_folder(&mut self, folder: &Path) -> Result<bool, UnpackError> {
        let folder = self.root.join(folder);
        let missing = folder
            .ancestors()
            .take_while(|above| !above.is_dir())
            .count();
        if missing == 0 {
            return Ok(true);
        }
        self.budget.spend(0, missing as u64)?;
        match fs::create_dir_all(folder) {
            Ok(()) => Ok(true),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::AlreadyExists | ErrorKind::NotADirectory
                ) =>
            {
                Ok(false)
            }
            Err(error) => Err(UnpackError::Ours(error)),
        }
    }

    /// None if a folder is in the way. Of two files with one name the later stays, as with `tar` and `unzip -o`.
    fn create(&mut self, path: &Path, executable: bool) -> Result<Option<File>, UnpackError> {
        let full = self.root.join(path);
        let open = || {
            File::options()
                .write(true)
                .create_new(true)
                .mode(if executable { 0o755 } else { 0o644 })
                .open(&full)
        };
        match open() {
            Err(_) if full.is_dir() => Ok(None),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.warn(format!(
                    "{} is there twice; the later one is used",
                    shown(&path.to_string_lossy())
                ));
                fs::remove_file(&full)
                    .and_then(|()| open())
                    .map(Some)
                    .map_err(UnpackError::Ours)
            }
            opened => opened.map(Some).map_err(UnpackError::Ours),
        }
    }

    /// Never writes more than the stated size, so the budget holds for an archive that lies.
    fn copy(
        &mut self,
        content: &mut dyn Read,
        mut file: &File,
        size: u64,
    ) -> Result<(), UnpackError> {
        let mut left = size;
        loop {
            let count = content
                .read(&mut self.buffer)
                .map_err(UnpackError::from_reading)?;
            match left.checked_sub(count as u64) {
                Some(0) if count == 0 => return Ok(()),
                Some(rest) if count > 0 => left = rest,
                _ => return Err(UnpackError::Damaged("its size is not as stated".into())),
            }
            file.write_all(&self.buffer[..count])
                .map_err(UnpackError::Ours)?;
        }
    }

    fn litter_folder(&self, path: &Path) -> Option<PathBuf> {
        let is_litter = self.is_litter?;
        let at = path
            .parent()?
            .iter()
            .position(|part| is_litter(&part.to_string_lossy()))?;
        Some(path.iter().take(at + 1).collect())
    }

    fn is_too_large(&self, path: &Path, size: u64) -> bool {
        self.is_salvaging() && size > MAX_SALVAGED_FILE && !is_archive(&self.root.join(path))
    }

    fn pass_over(
        &mut self,
        name: &str,
        path: Option<PathBuf>,
        reason: &str,
    ) -> Result<(), UnpackError> {
        self.record(
            name,
            PassedOver {
                path,
                reason: reason.into(),
                is_damaged: false,
            },
        )
    }

    fn record(&mut self, name: &str, entry: PassedOver) -> Result<(), UnpackError> {
        self.warn(format!("{} was passed over: {}", shown(name), entry.reason));
        self.passed_over.push(entry);
        Ok(())
    }
}

fn shown(name: &str) -> String {
    shorten(&one_line(name), 200)
}
