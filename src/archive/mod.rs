//! Unpacks strangers' zip, tar and tar.gz archives within limits, writing nothing outside the given folder.

mod budget;
mod destination;
mod names;
mod swelling;
mod tar_reader;
#[cfg(test)]
pub mod tests;
mod zip_reader;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

pub use budget::Budget;
use destination::Destination;

/// Its text does not name the archive, since only the caller knows what the user calls it.
#[derive(Debug)]
pub enum UnpackError {
    /// Cut short, encrypted or no archive at all.
    Damaged(String),
    /// Past one of the budget's limits.
    TooLarge(String),
    /// The machine failed, as with a full disk. The archive may be sound.
    Ours(io::Error),
}

/// An entry that was not unpacked.
#[derive(Debug)]
pub struct PassedOver {
    /// Where it would have been, below the destination. None if its path leads outside.
    pub path: Option<PathBuf>,
    pub reason: String,
    /// Its bytes cannot be read, as against its being refused for what it is.
    pub is_damaged: bool,
}

/// Goes by the name, which a download may have made `work.tar (1).gz`. A folder is never an archive.
pub fn is_archive(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let named = [".zip", ".tar", ".tgz"]
        .iter()
        .any(|ending| name.ends_with(ending));
    (named || name.ends_with(".gz") && name.contains(".tar")) && !path.is_dir()
}

/// Makes `into` and fills it. An entry that cannot be read fails the whole; after a failure `into` may be part full.
/// Warnings, like errors, do not name the archive.
pub fn unpack(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
) -> Result<(), UnpackError> {
    read(archive, Destination::new(into, budget, warnings, None)?).map(drop)
}

/// As [`unpack`], for archives of submissions: an entry that is damaged or too large is passed over, so that it
/// harms no classmate, and no link is kept. Folders for whose names `is_litter` holds are left empty.
pub fn salvage(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
    is_litter: fn(&str) -> bool,
) -> Result<Vec<PassedOver>, UnpackError> {
    read(
        archive,
        Destination::new(into, budget, warnings, Some(is_litter))?,
    )
}

/// The first bytes decide the format, since people rename archives.
fn read(archive: &Path, mut destination: Destination) -> Result<Vec<PassedOver>, UnpackError> {
    if !fs::metadata(archive).map_err(UnpackError::Ours)?.is_file() {
        return Err(UnpackError::Damaged("not a regular file".into()));
    }
    let mut file = BufReader::new(File::open(archive).map_err(UnpackError::Ours)?);
    let head = file.fill_buf().map_err(UnpackError::Ours)?;
    if head.is_empty() {
        return Err(UnpackError::Damaged("the file is empty".into()));
    } else if head.starts_with(b"\x1f\x8b") {
        tar_reader::read_gzipped(file, &mut destination)?;
    } else if tar_reader::starts_a_tar(head) {
        tar_reader::read_plain(file, &mut destination)?;
    } else {
        zip_reader::read(file, &mut destination)?;
    }
    destination.finish()
}

impl UnpackError {
    /// Only the system reports faults of the machine. A seek to a false offset gives `EINVAL`.
    fn from_reading(error: io::Error) -> Self {
        let error = match error.downcast() {
            Ok(own) => return own,
            Err(error) => error,
        };
        match error.raw_os_error() {
            Some(code) if code != libc::EINVAL => Self::Ours(error),
            _ => Self::Damaged(crate::text::shorten(
                &crate::text::one_line(&error.to_string()),
                120,
            )),
        }
    }
}

impl fmt::Display for UnpackError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged(cause) => write!(
                out,
                "the archive is damaged or unreadable ({cause}); get a fresh copy"
            ),
            Self::TooLarge(limit) => write!(
                out,
                "the archive is too large: it is past the limit of {limit}"
            ),
            Self::Ours(error) => write!(
                out,
                "the archive could not be unpacked on this machine: {error}"
            ),
        }
    }
}

impl std::error::Error for UnpackError {}
