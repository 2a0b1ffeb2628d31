//! Opens an archive in whichever format it has.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::budget::Budget;
use super::entry::{EntryVisitor, ListedEntry};
use super::error::{Result, UnpackError};
use super::tar_reader::{self, Compression, TarReader};
use super::zip_reader::ZipReader;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

pub enum Reader {
    Zip(ZipReader),
    Tar(TarReader),
}

impl Reader {
    /// The first bytes decide the format, since people rename archives.
    pub fn open(archive: &Path) -> Result<Self> {
        if !fs::metadata(archive).map_err(UnpackError::Host)?.is_file() {
            return Err(UnpackError::Damaged("not a regular file".into()));
        }
        let mut file = BufReader::new(File::open(archive).map_err(UnpackError::Host)?);
        let head = file.fill_buf().map_err(UnpackError::Host)?;
        if head.is_empty() {
            Err(UnpackError::Damaged("the file is empty".into()))
        } else if head.starts_with(GZIP_MAGIC) {
            Ok(Self::Tar(TarReader::new(file, Compression::Gzip)))
        } else if tar_reader::is_tar(head) {
            Ok(Self::Tar(TarReader::new(file, Compression::None)))
        } else {
            ZipReader::new(file).map(Self::Zip)
        }
    }

    /// Whether the entries can be listed without reading through them.
    pub fn has_index(&self) -> bool {
        matches!(self, Self::Zip(_))
    }

    /// Whether entries are hidden by later ones of the same name, and so are never visited.
    pub fn has_duplicate_names(&self) -> bool {
        matches!(self, Self::Zip(zip) if zip.has_duplicate_names())
    }

    /// Lists the entries. If a tar is too long to read through, the list ends with the entry that
    /// is past the limit, and the error names that limit.
    pub fn list(&mut self, budget: &Budget) -> Result<(Vec<ListedEntry>, Option<UnpackError>)> {
        match self {
            Self::Zip(zip) => Ok((zip.list()?, None)),
            Self::Tar(tar) => tar.list(budget),
        }
    }

    /// Gives `visitor` each entry whose position `is_wanted`.
    pub fn visit(
        &mut self,
        is_wanted: &dyn Fn(usize) -> bool,
        visitor: &mut EntryVisitor<'_>,
    ) -> Result<()> {
        match self {
            Self::Zip(zip) => zip.visit(is_wanted, visitor),
            Self::Tar(tar) => tar.visit(is_wanted, visitor),
        }
    }
}
