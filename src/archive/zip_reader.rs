//! Reads a zip archive.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::time::{Duration, SystemTime};

use jiff::civil::{Date, Time};
use zip::ZipArchive;
use zip::extra_fields::ExtraField;
use zip::read::ZipFile;
use zip::result::ZipError;

use super::entry::{EntryKind, EntryVisitor, ListedEntry, OpenEntry};
use super::error::{Result, UnpackError};
use super::file_writer::FileHeader;
use crate::text::NameEncoding;

/// Maximum bytes that are read of a symbolic link's target.
const MAX_LINK_BYTES: u64 = 4096;
/// The bits of a Unix mode that give the file's type, and their value for a folder.
const MODE_TYPE_MASK: u32 = 0o170_000;
const MODE_TYPE_FOLDER: u32 = 0o040_000;

pub struct ZipReader {
    zip: ZipArchive<BufReader<File>>,
    names: Vec<String>,
}

impl ZipReader {
    pub fn new(file: BufReader<File>) -> Result<Self> {
        let zip = ZipArchive::new(file).map_err(convert_error)?;
        let encoding = NameEncoding::guess(zip.file_names_raw());
        let names = zip.file_names_raw().map(|name| encoding.decode(name));
        let names = names.collect();
        Ok(Self { zip, names })
    }

    pub fn has_duplicate_names(&self) -> bool {
        self.zip.has_duplicate_names()
    }

    pub fn list(&self) -> Result<Vec<ListedEntry>> {
        let mut entries = Vec::with_capacity(self.names.len());
        for (index, name) in self.names.iter().enumerate() {
            let entry = self.zip.by_index_data(index).map_err(convert_error)?;
            entries.push(ListedEntry {
                name: name.clone(),
                size: entry.size(),
                compressed_size: entry.compressed_size(),
                is_folder: is_folder(name),
            });
        }
        Ok(entries)
    }

    pub fn visit(
        &mut self,
        is_wanted: &dyn Fn(usize) -> bool,
        visitor: &mut EntryVisitor<'_>,
    ) -> Result<()> {
        for (index, name) in self.names.iter().enumerate() {
            if !is_wanted(index) {
                continue;
            }
            let (kind, stored_bytes, mut content): (_, _, Box<dyn Read>) =
                match self.zip.by_index(index).map_err(convert_error) {
                    Ok(mut file) => (entry_kind(name, &mut file), file.size(), Box::new(file)),
                    Err(_) if is_folder(name) => (EntryKind::Folder, 0, Box::new(io::empty())),
                    Err(error) => (EntryKind::Unreadable(error), 0, Box::new(io::empty())),
                };
            let entry = OpenEntry {
                index,
                name,
                kind,
                stored_bytes,
                content: &mut content,
            };
            if visitor(entry)?.is_break() {
                break;
            }
        }
        Ok(())
    }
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
