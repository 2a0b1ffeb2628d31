//! One thing in a folder or an archive of submissions.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use super::file_name::split_extension;
use super::refusal::Refusal;
use crate::archive;

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// The path as the teacher knows it, which may lead through archives.
    pub label: String,
    /// Where the item is on disk, which may be in an unpacked copy of an archive.
    pub path: PathBuf,
    pub kind: ItemKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemKind {
    File { size: u64 },
    Folder,
    Archive,
    Link,
    Refused(Refusal),
}

impl Item {
    pub fn is_file(&self) -> bool {
        matches!(self.kind, ItemKind::File { .. })
    }

    pub fn is_folder(&self) -> bool {
        self.kind == ItemKind::Folder
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, ItemKind::Folder | ItemKind::Archive)
    }

    /// The name without a file's or an archive's extension.
    pub fn stem(&self) -> &str {
        match self.kind {
            ItemKind::Folder => &self.name,
            _ => split_extension(&self.name).0,
        }
    }
}

impl ItemKind {
    pub fn of(path: &Path, metadata: io::Result<Metadata>) -> Self {
        match metadata {
            Ok(metadata) if metadata.is_dir() => Self::Folder,
            Ok(metadata) if metadata.is_symlink() => Self::Link,
            Ok(metadata) if !metadata.is_file() => {
                Self::Refused(Refusal::invalid("it is not a regular file"))
            }
            Ok(_) if archive::is_archive(path) => Self::Archive,
            Ok(metadata) => Self::File {
                size: metadata.len(),
            },
            Err(error) => Self::Refused(unreadable(error)),
        }
    }
}

pub fn unreadable(error: io::Error) -> Refusal {
    Refusal::internal(format!("it cannot be read: {error}"))
}
