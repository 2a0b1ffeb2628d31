//! Unpacks untrusted zip, tar and tar.gz archives within limits, and writes nothing outside the
//! given folder.

mod budget;
mod compression_ratio;
mod destination;
mod error;
mod file_writer;
mod paths;
mod tar_reader;
#[cfg(test)]
pub mod tests;
mod zip_reader;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

pub use budget::Budget;
use destination::{Destination, SkippedEntry, UnpackMode};
use error::Result;
pub use error::UnpackError;
pub use paths::is_archive;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Creates the folder `into` and unpacks the archive there. One unreadable entry fails the whole
/// archive, and `into` may then be partly filled. Warnings, like errors, do not name the archive.
pub fn unpack(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let destination = Destination::new(into, budget, warnings, UnpackMode::Strict)?;
    read(archive, destination).map(drop)
}

/// As [`unpack`], for archives of submissions. An entry that is damaged or too large is skipped, so
/// that it harms no classmate, and no link is kept. A folder whose name `is_ignored` is left empty.
pub fn salvage(
    archive: &Path,
    into: &Path,
    budget: &mut Budget,
    warnings: &mut Vec<String>,
    is_ignored: fn(&str) -> bool,
) -> Result<Vec<SkippedEntry>> {
    let mode = UnpackMode::Salvage { is_ignored };
    read(archive, Destination::new(into, budget, warnings, mode)?)
}

/// The first bytes decide the format, since people rename archives.
fn read(archive: &Path, mut destination: Destination) -> Result<Vec<SkippedEntry>> {
    if !fs::metadata(archive).map_err(UnpackError::Host)?.is_file() {
        return Err(UnpackError::Damaged("not a regular file".into()));
    }
    let mut file = BufReader::new(File::open(archive).map_err(UnpackError::Host)?);
    let head = file.fill_buf().map_err(UnpackError::Host)?;
    if head.is_empty() {
        return Err(UnpackError::Damaged("the file is empty".into()));
    } else if head.starts_with(GZIP_MAGIC) {
        tar_reader::read_gzipped(file, &mut destination)?;
    } else if tar_reader::is_tar(head) {
        tar_reader::read_plain(file, &mut destination)?;
    } else {
        zip_reader::read(file, &mut destination)?;
    }
    destination.finish()
}
