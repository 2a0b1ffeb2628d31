//! The folder that holds a built program, and its form in the cache.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::sandbox::{Scratch, clear_folder};

/// It is removed when it is dropped.
pub struct ProgramFolder {
    pub path: PathBuf,
}

impl ProgramFolder {
    pub fn new(scratch: &Scratch) -> io::Result<Self> {
        scratch.fresh_folder("program").map(|path| Self { path })
    }

    /// An empty folder next to this one. A working folder has one run at a time, so its name makes
    /// the new one unique.
    pub fn for_run_in(&self, working_folder: &Path) -> io::Result<Self> {
        let mut path = self.path.clone().into_os_string();
        path.push("-");
        path.push(working_folder.file_name().unwrap_or_default());
        fs::create_dir(&path).map(|()| Self { path: path.into() })
    }

    /// Adds the file `original` as `name`, unless another file is in the way.
    pub fn link(&self, original: &Path, name: &Path) -> io::Result<()> {
        let link = |path: PathBuf| match fs::hard_link(original, &path) {
            // Some file systems have no hard links.
            Err(_) if !path.exists() => fs::copy(original, path).map(drop),
            linked => linked,
        };
        let is_taken = |error: &io::Error| {
            matches!(
                error.kind(),
                ErrorKind::AlreadyExists | ErrorKind::NotADirectory
            )
        };
        match self.path_for(name).and_then(link) {
            Err(error) if is_taken(&error) => Ok(()),
            linked => linked,
        }
    }

    /// Creates the parent folders of the file `name`, and returns its path.
    pub fn path_for(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path)).map(|()| path)
    }

    /// Writes the folder as a tar archive, the form in which the cache stores it.
    pub fn pack(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = tar::Builder::new(out);
        archive.append_dir_all(".", &self.path)?;
        archive.finish()
    }

    pub fn unpack(&self, archive: impl Read) -> io::Result<()> {
        tar::Archive::new(io::BufReader::with_capacity(1 << 16, archive)).unpack(&self.path)
    }
}

impl Drop for ProgramFolder {
    fn drop(&mut self) {
        let _ = clear_folder(&self.path).and_then(|()| fs::remove_dir(&self.path));
    }
}
