//! Reads a zip archive. Its directory is checked against the budget before anything is written.

use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};

use zip::ZipArchive;
use zip::extra_fields::ExtraField;
use zip::read::ZipFile;
use zip::result::ZipError;

use super::UnpackError;
use super::destination::{Destination, Entry, Kind};
use super::names::Legacy;
use super::swelling::Swelling;

const MAX_LINK: u64 = 4096;

pub fn read(file: impl Read + Seek, destination: &mut Destination) -> Result<(), UnpackError> {
    let mut zip = ZipArchive::new(file).map_err(translate)?;
    destination.budget.check_listed(zip.len() as u64)?;
    let legacy = Legacy::guess(zip.file_names_raw());
    let (mut total, mut count, mut swelling) =
        (0_u64, 0, Swelling::new(destination.is_salvaging()));
    let mut listing = Vec::with_capacity(zip.len());
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(translate)?;
        let (name, size) = (legacy.decode(entry.name_raw()), entry.size());
        let mut is_refused = false;
        if destination.takes(&name, size) {
            count += 1;
            is_refused = !swelling.spend(size, entry.compressed_size());
            total = total.saturating_add(if is_refused { 0 } else { size });
        }
        listing.push((name, is_refused));
    }
    destination.budget.spend(total, count)?;
    if zip.has_duplicate_names() {
        destination.warn("some names are there twice; the later file of each is used".into());
    }
    for (index, (name, is_refused)) in listing.into_iter().enumerate() {
        let opened = if is_refused {
            Err(Swelling::refusal())
        } else {
            zip.by_index(index).map_err(translate)
        };
        match opened {
            Ok(mut file) => destination.add(
                Entry {
                    kind: kind(&name, &mut file),
                    name,
                },
                &mut file,
            )?,
            Err(_) if is_folder(&name) => destination.add(
                Entry {
                    name,
                    kind: Kind::Folder,
                },
                &mut io::empty(),
            )?,
            Err(error) => destination.add(
                Entry {
                    name,
                    kind: Kind::Unreadable(error),
                },
                &mut io::empty(),
            )?,
        }
    }
    Ok(())
}

fn is_folder(name: &str) -> bool {
    name.ends_with(['/', '\\'])
}

fn kind(name: &str, file: &mut ZipFile<impl Read>) -> Kind {
    let mode = file.unix_mode().unwrap_or(0);
    if is_folder(name) || mode & 0o170_000 == 0o040_000 && file.size() == 0 {
        return Kind::Folder;
    }
    if !file.is_symlink() {
        return Kind::File {
            size: file.size(),
            executable: mode & 0o100 != 0,
            modified: modified(file),
        };
    }
    match io::read_to_string(file.take(MAX_LINK)) {
        Ok(target) => Kind::Link(target.into()),
        Err(_) => Kind::Special,
    }
}

/// The DOS time has no zone. It is read as UTC, which keeps the order of an archive's files.
fn modified(file: &ZipFile<impl Read>) -> Option<SystemTime> {
    let exact = file.extra_data_fields().find_map(|field| match field {
        ExtraField::ExtendedTimestamp(times) => times.mod_time(),
        _ => None,
    });
    if let Some(seconds) = exact {
        return Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into()));
    }
    let dos = file.last_modified()?;
    let [month, day, hour, minute, second] = [
        dos.month(),
        dos.day(),
        dos.hour(),
        dos.minute(),
        dos.second(),
    ]
    .map(u8::cast_signed);
    let time = jiff::civil::DateTime::new(
        dos.year().cast_signed(),
        month,
        day,
        hour,
        minute,
        second,
        0,
    )
    .ok()?;
    jiff::tz::Offset::UTC
        .to_timestamp(time)
        .ok()?
        .try_into()
        .ok()
}

fn translate(error: ZipError) -> UnpackError {
    UnpackError::Damaged(match error {
        ZipError::Io(error) => return UnpackError::from_reading(error),
        ZipError::InvalidArchive(cause) if cause.contains("EOCD") => {
            "it is cut short, or is no zip or tar".into()
        }
        ZipError::UnsupportedArchive(cause) if cause.contains("crypt") => {
            "it is encrypted with a password".into()
        }
        ZipError::CompressionMethodNotSupported(_) => {
            "its compression method is not Deflate".into()
        }
        other => other.to_string(),
    })
}
