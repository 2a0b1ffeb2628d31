//! Reads a tar stream. Each header is checked against the budget before its data is read.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::time::{Duration, SystemTime};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::UnpackError;
use super::destination::{Destination, Entry, Kind};
use super::names::Legacy;
use super::swelling::Swelling;
use crate::model::MIB;

/// The tar crate holds long names and extended headers in memory, whatever their size.
const MAX_HEADERS: u64 = MIB;

/// By the first header's checksum, which the oldest format has too.
pub fn starts_a_tar(head: &[u8]) -> bool {
    head.len() >= 1024
        && tar::Archive::new(head)
            .entries()
            .is_ok_and(|all| !matches!(all.raw(true).next(), Some(Err(_))))
}

pub fn read_plain(file: impl BufRead, destination: &mut Destination) -> Result<(), UnpackError> {
    let position = &Cell::new(0);
    read(Counted { file, position }, position, destination)
}

pub fn read_gzipped(file: impl BufRead, destination: &mut Destination) -> Result<(), UnpackError> {
    let position = &Cell::new(0);
    read(
        MultiGzDecoder::new(Counted { file, position }),
        position,
        destination,
    )
}

/// `position` is how much of the archive's own file the stream has used.
fn read(
    stream: impl Read,
    position: &Cell<u64>,
    destination: &mut Destination,
) -> Result<(), UnpackError> {
    let mut swelling = Swelling::new(destination.is_salvaging());
    let allowance = Cell::new(MAX_HEADERS);
    let mut archive = tar::Archive::new(Metered {
        stream,
        allowance: &allowance,
    });
    for (entry, listed) in archive
        .entries()
        .map_err(UnpackError::from_reading)?
        .zip(1..)
    {
        let mut entry = entry.map_err(UnpackError::from_reading)?;
        let headers = MAX_HEADERS.saturating_sub(allowance.get());
        // Data that is passed over must still be inflated, so it counts.
        let size = entry.size();
        let name = decode(&entry.path_bytes());
        destination.budget.check_listed(listed)?;
        let is_written = destination.takes(&name, size);
        destination
            .budget
            .spend(size.saturating_add(headers), is_written.into())?;
        allowance.set(size);
        let header = entry.header();
        let target = decode(&entry.link_name_bytes().unwrap_or_default());
        let kind = match header.entry_type() {
            EntryType::XGlobalHeader => None,
            EntryType::Directory => Some(Kind::Folder),
            EntryType::Regular if entry.path_bytes().ends_with(b"/") => Some(Kind::Folder),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => Some(Kind::File {
                size,
                executable: header.mode().is_ok_and(|mode| mode & 0o100 != 0),
                modified: header
                    .mtime()
                    .ok()
                    .and_then(|at| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(at))),
            }),
            EntryType::Symlink => Some(Kind::Link(target.into())),
            EntryType::Link => Some(Kind::HardLink(target)),
            _ => Some(Kind::Special),
        };
        if let Some(kind) = kind {
            let start = position.get();
            let packed = || position.get() - start;
            let mut content = Watched {
                content: &mut entry,
                count: 0,
                allows: |count| swelling.allows(count, packed()),
            };
            destination.add(Entry { name, kind }, &mut content)?;
            let count = content.count;
            swelling.spend(count, packed());
        }
        io::copy(&mut entry, &mut io::sink()).map_err(UnpackError::from_reading)?;
        allowance.set(MAX_HEADERS);
    }
    // The checksum of a gzip stream comes after the end of the tar.
    match io::copy(
        &mut archive.into_inner().stream.take(MAX_HEADERS),
        &mut io::sink(),
    ) {
        Err(error) if !error.to_string().contains("header") => {
            Err(UnpackError::from_reading(error))
        }
        _ => Ok(()),
    }
}

fn decode(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(
        |_| Legacy::guess([name].into_iter()).decode(name),
        Into::into,
    )
}

struct Counted<'a, R> {
    file: R,
    position: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file
            .read(buffer)
            .inspect(|&count| self.position.update(|at| at + count as u64))
    }
}

impl<R: BufRead> BufRead for Counted<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.file.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.position.update(|at| at + count as u64);
        self.file.consume(count);
    }
}

/// A tar states no packed sizes, so a file shows that it swells only as it is read.
struct Watched<R, F> {
    content: R,
    count: u64,
    allows: F,
}

impl<R: Read, F: Fn(u64) -> bool> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        self.count += count as u64;
        if (self.allows)(self.count) {
            Ok(count)
        } else {
            Err(io::Error::other(Swelling::refusal()))
        }
    }
}

struct Metered<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance
            .set(left.ok_or_else(|| io::Error::other("a header is past the limit of 1 MiB"))?);
        Ok(count)
    }
}
