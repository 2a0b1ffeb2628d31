//! A runner's working folder. It tracks whether it needs emptying, since most runs write no file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::Dir;

use super::backend::Isolation;
use super::scratch::Scratch;
use super::untrusted;

pub struct WorkFolder {
    pub path: PathBuf,
    /// The folder may have something in it, or may have other permissions than at first.
    pub is_dirty: bool,
    /// Programs cannot change the folder's own permissions, so an empty folder is as good as new.
    is_mode_protected: bool,
    /// The directory stays open, so that checking it for entries needs no path lookup.
    directory: Dir,
}

impl WorkFolder {
    pub fn new(scratch: &Scratch, isolation: Option<impl Isolation>) -> Result<Self> {
        let created = scratch.fresh_folder("work");
        let path = created.context("cannot make a working folder")?;
        let file = File::open(&path).context("cannot open a working folder")?;
        Ok(Self {
            path,
            is_dirty: false,
            is_mode_protected: isolation.is_some_and(Isolation::protects_folder_mode),
            directory: Dir::new(file)?,
        })
    }

    pub fn clean(&mut self) -> Result<()> {
        if self.is_dirty {
            untrusted::clear_folder(&self.path).context("cannot empty the working folder")?;
            self.is_dirty = false;
        }
        Ok(())
    }

    /// The path for a new file with this relative name. The folders above it are created.
    pub fn stage_path(&mut self, name: &Path) -> io::Result<PathBuf> {
        self.is_dirty = true;
        let path = self.path.join(name);
        if name.components().count() > 1 {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        }
        Ok(path)
    }

    /// Moves all that is in it to the folder `place`.
    pub fn move_out(&self, place: &Path) -> io::Result<()> {
        move_entries(&self.path, place)
    }

    /// Replaces all that is in it by what is in the folder `place`.
    pub fn move_back(&mut self, place: &Path) -> Result<()> {
        self.clean()?;
        self.is_dirty = true;
        Ok(move_entries(place, &self.path)?)
    }

    /// The bytes that the folder's contents take up, or `None` if it is empty.
    pub fn disk_use(&mut self) -> Option<u64> {
        self.directory.rewind();
        // An empty directory lists `.` and `..`.
        let is_empty = self.directory.by_ref().take(3).flatten().count() == 2;
        (!is_empty).then(|| untrusted::disk_use(&self.path))
    }

    /// Measures the folder once no program can change it, and records whether it needs emptying.
    pub fn disk_use_after_run(&mut self) -> Option<u64> {
        let bytes = self.disk_use();
        self.is_dirty = bytes.is_some() || !self.is_mode_protected;
        bytes
    }
}

fn move_entries(source: &Path, target: &Path) -> io::Result<()> {
    // The listing is finished before anything in it is moved.
    for entry in Vec::from_iter(fs::read_dir(source)?) {
        let entry = entry?;
        fs::rename(entry.path(), target.join(entry.file_name()))?;
    }
    Ok(())
}
