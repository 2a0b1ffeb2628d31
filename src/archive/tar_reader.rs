//! Reads a tar stream, plain or gzipped. Each entry is charged to the budget before its data is
//! read.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::time::{Duration, UNIX_EPOCH};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::destination::{Destination, EntryKind};
use super::error::{Result, UnpackError};
use super::file_writer::FileHeader;
use crate::model::MIB;
use crate::text::NameEncoding;

/// Maximum bytes of headers before one entry. The tar crate holds long names and extended headers
/// in memory, whatever their size.
const MAX_HEADER_BYTES: u64 = MIB;

/// Decides by the first header's checksum, since the oldest format has no magic number.
pub fn is_tar(head: &[u8]) -> bool {
    let mut archive = tar::Archive::new(head);
    let first = archive.entries().map(|entries| entries.raw(true).next());
    head.len() >= 1024 && matches!(first, Ok(None | Some(Ok(_))))
}

pub fn read_plain(file: impl BufRead, destination: &mut Destination) -> Result<()> {
    let position = &Cell::new(0);
    read(CountingReader { file, position }, position, destination)
}

pub fn read_gzipped(file: impl BufRead, destination: &mut Destination) -> Result<()> {
    let position = &Cell::new(0);
    let stream = MultiGzDecoder::new(CountingReader { file, position });
    read(stream, position, destination)
}

/// `position` counts the bytes of the archive's own file that `stream` has consumed.
fn read(mut stream: impl Read, position: &Cell<u64>, destination: &mut Destination) -> Result<()> {
    let mut ratio_allowance = destination.ratio_allowance();
    // The bytes that the tar crate may still read of the current headers or data.
    let readable = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(CheckedReader(&mut stream, |count| {
        let too_long = || io::Error::other("a header is past the limit of 1 MiB");
        readable.set(readable.get().checked_sub(count).ok_or_else(too_long)?);
        Ok(())
    }));
    let entries = archive.entries().map_err(UnpackError::from_read_error)?;
    for (entry, listed) in entries.zip(1..) {
        let mut entry = entry.map_err(UnpackError::from_read_error)?;
        let name = decode(&entry.path_bytes());
        // Data that is skipped must still be inflated, so it is charged too.
        let header_bytes = MAX_HEADER_BYTES - readable.get();
        let bytes = entry.size().saturating_add(header_bytes);
        let written_entries = destination.accepts(&name, entry.size()).into();
        destination.budget.check_listed(listed)?;
        destination.budget.spend(bytes, written_entries)?;

        readable.set(entry.size());
        if entry.header().entry_type() != EntryType::XGlobalHeader {
            // A tar states no compressed sizes, so a file's ratio shows only as it is read.
            let kind = entry_kind(&entry);
            let start = position.get();
            let mut size = 0;
            let mut content = CheckedReader(&mut entry, |count| {
                size += count;
                let left = ratio_allowance.after(size, position.get() - start);
                left.map(drop).map_err(io::Error::other)
            });
            destination.add(&name, kind, &mut content)?;
            let _ = ratio_allowance.spend(size, position.get() - start);
        }
        io::copy(&mut entry, &mut io::sink()).map_err(UnpackError::from_read_error)?;
        readable.set(MAX_HEADER_BYTES);
    }
    verify_gzip_checksum(stream)
}

/// The checksum of a gzip stream comes after the end of the tar. Padding after the stream is
/// harmless, and the decoder reports it as a bad header.
fn verify_gzip_checksum(stream: impl Read) -> Result<()> {
    match io::copy(&mut stream.take(MAX_HEADER_BYTES), &mut io::sink()) {
        Err(error) if error.to_string().contains("header") => Ok(()),
        result => result.map(drop).map_err(UnpackError::from_read_error),
    }
}

fn entry_kind(entry: &tar::Entry<impl Read>) -> EntryKind {
    let header = entry.header();
    let target = || decode(&entry.link_name_bytes().unwrap_or_default());
    let to_time = |seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds));
    match header.entry_type() {
        EntryType::Directory => EntryKind::Folder,
        EntryType::Regular if entry.path_bytes().ends_with(b"/") => EntryKind::Folder,
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            EntryKind::File(FileHeader {
                size: entry.size(),
                mode: header.mode().unwrap_or(0),
                modified: header.mtime().ok().and_then(to_time),
            })
        }
        EntryType::Symlink => EntryKind::Symlink(target().into()),
        EntryType::Link => EntryKind::HardLink(target()),
        _ => EntryKind::Special,
    }
}

/// A tar has no list of all its names, so the encoding is guessed for each name by itself.
fn decode(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(text) => text.into(),
        Err(_) => NameEncoding::guess([name]).decode(name),
    }
}

/// Adds the bytes that are consumed to `position`.
struct CountingReader<'a, R> {
    file: R,
    position: &'a Cell<u64>,
}

impl<R: Read> Read for CountingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.position.update(|position| position + count as u64);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for CountingReader<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.file.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.position.update(|position| position + count as u64);
        self.file.consume(count);
    }
}

/// Passes the length of each read to a function, which can make that read fail.
struct CheckedReader<R, F: FnMut(u64) -> io::Result<()>>(R, F);

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for CheckedReader<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(reader, check) = self;
        let count = reader.read(buffer)?;
        check(count as u64)?;
        Ok(count)
    }
}
