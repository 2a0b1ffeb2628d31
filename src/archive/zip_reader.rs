//! Reads a zip archive. All that its central directory lists is charged to the budget before
//! anything is written.

use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};

use jiff::civil::{Date, Time};
use zip::ZipArchive;
use zip::extra_fields::ExtraField;
use zip::read::ZipFile;
use zip::result::ZipError;

use super::destination::{Destination, EntryKind};
use super::error::{Result, UnpackError};
use super::file_writer::FileHeader;
use crate::text::NameEncoding;

/// Maximum bytes that are read of a symbolic link's target.
const MAX_LINK_BYTES: u64 = 4096;
/// The bits of a Unix mode that give the file's type, and their value for a folder.
const MODE_TYPE_MASK: u32 = 0o170_000;
const MODE_TYPE_FOLDER: u32 = 0o040_000;

pub fn read(file: impl Read + Seek, destination: &mut Destination) -> Result<()> {
    let mut zip = ZipArchive::new(file).map_err(convert_error)?;
    let listing = list_and_charge(&mut zip, destination)?;
    if zip.has_duplicate_names() {
        destination.warn("some names are there twice; the later file of each is used".into());
    }
    for (index, (name, ratio_check)) in listing.into_iter().enumerate() {
        let empty = &mut io::empty();
        match ratio_check.and_then(|()| zip.by_index(index).map_err(convert_error)) {
            Ok(mut file) => destination.add(&name, entry_kind(&name, &mut file), &mut file)?,
            Err(_) if is_folder(&name) => destination.add(&name, EntryKind::Folder, empty)?,
            Err(error) => destination.add(&name, EntryKind::Unreadable(error), empty)?,
        }
    }
    Ok(())
}

/// Charges the entries to the budget. Returns the name of each, with an error if it is refused for
/// its compression ratio.
fn list_and_charge(
    zip: &mut ZipArchive<impl Read + Seek>,
    destination: &mut Destination,
) -> Result<Vec<(String, Result<()>)>> {
    destination.budget.check_listed(zip.len() as u64)?;
    let encoding = NameEncoding::guess(zip.file_names_raw());
    let mut ratio_allowance = destination.ratio_allowance();
    let mut listing = Vec::with_capacity(zip.len());
    let mut total_bytes = 0_u64;
    let mut total_entries = 0;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(convert_error)?;
        let name = encoding.decode(entry.name_raw());
        let mut ratio_check = Ok(());
        if destination.accepts(&name, entry.size()) {
            total_entries += 1;
            ratio_check = ratio_allowance.spend(entry.size(), entry.compressed_size());
            if ratio_check.is_ok() {
                total_bytes = total_bytes.saturating_add(entry.size());
            }
        }
        listing.push((name, ratio_check));
    }
    destination.budget.spend(total_bytes, total_entries)?;
    Ok(listing)
}

fn is_folder(name: &str) -> bool {
    name.ends_with(['/', '\\'])
}

fn entry_kind(name: &str, file: &mut ZipFile<impl Read>) -> EntryKind {
    let mode = file.unix_mode().unwrap_or(0);
    if is_folder(name) || (mode & MODE_TYPE_MASK == MODE_TYPE_FOLDER && file.size() == 0) {
        return EntryKind::Folder;
    }
    if file.is_symlink() {
        let target = io::read_to_string(file.take(MAX_LINK_BYTES));
        return target.map_or(EntryKind::Special, |path| EntryKind::Symlink(path.into()));
    }
    EntryKind::File(FileHeader {
        size: file.size(),
        mode,
        modified: modified_time(file),
    })
}

fn modified_time(file: &ZipFile<impl Read>) -> Option<SystemTime> {
    for field in file.extra_data_fields() {
        if let ExtraField::ExtendedTimestamp(times) = field
            && let Some(seconds) = times.mod_time()
        {
            return Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into()));
        }
    }
    // The DOS time has no zone. It is read as UTC, which keeps the order of an archive's files.
    let dos = file.last_modified()?;
    let date = Date::new(dos.year() as i16, dos.month() as i8, dos.day() as i8).ok()?;
    let time = Time::new(dos.hour() as i8, dos.minute() as i8, dos.second() as i8, 0).ok()?;
    let timestamp = jiff::tz::Offset::UTC.to_timestamp(date.to_datetime(time));
    timestamp.ok()?.try_into().ok()
}

/// Puts the zip crate's most common errors in words that a user can act on.
fn convert_error(error: ZipError) -> UnpackError {
    let cause = match error {
        ZipError::Io(error) => return UnpackError::from_read_error(error),
        ZipError::InvalidArchive(cause) if cause.contains("EOCD") => {
            "it is cut short, or is no zip or tar"
        }
        ZipError::UnsupportedArchive(cause) if cause.contains("crypt") => {
            "it is encrypted with a password"
        }
        ZipError::CompressionMethodNotSupported(_) => "its compression method is not Deflate",
        other => &other.to_string(),
    };
    UnpackError::Damaged(cause.into())
}
