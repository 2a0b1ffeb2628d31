//! Reads a tar, plain or gzipped. It has no index, so listing it means reading all through it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;
use std::time::{Duration, UNIX_EPOCH};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::budget::Budget;
use super::entry::{EntryKind, EntryVisitor, ListedEntry, OpenEntry};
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

pub enum Compression {
    None,
    Gzip,
}

pub struct TarReader {
    file: BufReader<File>,
    compression: Compression,
}

impl TarReader {
    pub fn new(file: BufReader<File>, compression: Compression) -> Self {
        Self { file, compression }
    }

    pub fn list(&mut self, budget: &Budget) -> Result<(Vec<ListedEntry>, Option<UnpackError>)> {
        let (mut entries, mut unread, mut total_bytes) = (Vec::new(), None, 0_u64);
        let position = Cell::new(0);
        self.read(&position, &mut |entry: OpenEntry| {
            total_bytes = total_bytes.saturating_add(entry.stored_bytes);
            unread = budget.check_listed(total_bytes, entry.index as u64).err();
            // A tar states no compressed sizes, so a file's shows only as it is read.
            let start = position.get();
            if unread.is_none() {
                io::copy(entry.content, &mut io::sink()).map_err(UnpackError::from_read_error)?;
            }
            entries.push(ListedEntry {
                name: entry.name.into(),
                size: match &entry.kind {
                    EntryKind::File(header) => header.size,
                    _ => 0,
                },
                compressed_size: position.get() - start,
                is_folder: matches!(entry.kind, EntryKind::Folder),
            });
            Ok(match unread {
                None => ControlFlow::Continue(()),
                Some(_) => ControlFlow::Break(()),
            })
        })?;
        Ok((entries, unread))
    }

    pub fn visit(
        &mut self,
        is_wanted: &dyn Fn(usize) -> bool,
        visitor: &mut EntryVisitor<'_>,
    ) -> Result<()> {
        self.read(
            &Cell::new(0),
            &mut |entry: OpenEntry| match is_wanted(entry.index) {
                true => visitor(entry),
                false => Ok(ControlFlow::Continue(())),
            },
        )
    }

    /// `position` counts the bytes of the archive's own file that have been consumed.
    fn read(&mut self, position: &Cell<u64>, visitor: &mut EntryVisitor<'_>) -> Result<()> {
        let file = &mut self.file;
        file.rewind().map_err(UnpackError::Host)?;
        let file = CountingReader { file, position };
        match self.compression {
            Compression::None => read_stream(file, visitor),
            Compression::Gzip => read_stream(MultiGzDecoder::new(file), visitor),
        }
    }
}

fn read_stream(mut stream: impl Read, visitor: &mut EntryVisitor<'_>) -> Result<()> {
    // The bytes that the tar crate may still read of the current headers or data.
    let readable = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(CheckedReader(&mut stream, |count| {
        let too_long = || io::Error::other("a header is past the limit of 1 MiB");
        readable.set(readable.get().checked_sub(count).ok_or_else(too_long)?);
        Ok(())
    }));
    let entries = archive.entries().map_err(UnpackError::from_read_error)?;
    for (index, entry) in entries.enumerate() {
        let mut entry = entry.map_err(UnpackError::from_read_error)?;
        // A global header is no file. Under the root's empty name it is counted, but not written.
        let name = match entry.header().entry_type() {
            EntryType::XGlobalHeader => String::new(),
            _ => decode(&entry.path_bytes()),
        };
        let header_bytes = MAX_HEADER_BYTES - readable.replace(entry.size());
        let opened = OpenEntry {
            index,
            name: &name,
            kind: entry_kind(&entry),
            stored_bytes: entry.size().saturating_add(header_bytes),
            content: &mut entry,
        };
        if visitor(opened)?.is_break() {
            return Ok(());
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
