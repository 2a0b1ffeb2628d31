//! One entry of an archive, whatever the archive's format.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::error::{Result, UnpackError};
use super::file_writer::FileHeader;

/// What is known of an entry before it is written.
pub struct ListedEntry {
    pub name: String,
    pub size: u64,
    pub compressed_size: u64,
    pub is_folder: bool,
}

pub enum EntryKind {
    Folder,
    File(FileHeader),
    /// The value is the link's target.
    Symlink(PathBuf),
    /// The value is the name of an earlier entry.
    HardLink(String),
    /// A device, a FIFO or the like.
    Special,
    Unreadable(UnpackError),
}

/// An entry whose contents can be read now.
pub struct OpenEntry<'a> {
    /// Its position in the archive.
    pub index: usize,
    pub name: &'a str,
    pub kind: EntryKind,
    /// The bytes that must be inflated to get past it.
    pub stored_bytes: u64,
    pub content: &'a mut dyn Read,
}

/// Takes an archive's entries in order, and says whether it wants more.
pub type EntryVisitor<'a> = dyn FnMut(OpenEntry<'_>) -> Result<ControlFlow<()>> + 'a;
