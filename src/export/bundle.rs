//! The files of an export, which are written as a zip or as a folder.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files::write_atomically;
use crate::model::Data;
use crate::sandbox::Scratch;

pub type Zip = ZipWriter<BufWriter<File>>;

/// The contents and the mode of each file, by its path.
#[derive(Default)]
pub struct Bundle(BTreeMap<PathBuf, (Data, u32)>);

impl Bundle {
    pub fn add(&mut self, path: impl Into<PathBuf>, data: Data) -> Result<()> {
        self.insert(path.into(), data, 0o644)
    }

    pub fn add_text(&mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Result<()> {
        self.add(path, text.into().into_bytes().into())
    }

    pub fn add_executable(&mut self, path: impl Into<PathBuf>, data: Data) -> Result<()> {
        self.insert(path.into(), data, 0o755)
    }

    /// Refuses a path that could lead out of the folder to which the bundle is written or unpacked.
    fn insert(&mut self, path: PathBuf, data: Data, mode: u32) -> Result<()> {
        ensure!(
            path.components()
                .all(|part| matches!(part, Component::Normal(_))),
            "{} would lie outside the export; move the file into the problem's folder",
            path.display()
        );
        self.0.insert(path, (data, mode));
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &Data)> {
        self.0.iter().map(|(path, (data, _))| (&**path, data))
    }

    /// Whether a file has this path, or lies in a folder that has.
    pub fn has(&self, path: &Path) -> bool {
        let mut from_path = self.0.range(path.to_path_buf()..);
        from_path
            .next()
            .is_some_and(|(own, _)| own.starts_with(path))
    }

    /// As [`Self::has`], or the file's path is this one with an extension.
    pub fn has_stem(&self, path: &Path) -> bool {
        self.has(path) || self.0.keys().any(|own| own.with_extension("") == path)
    }

    pub fn write_zip(&self, output: &Path, comment: &str, scratch: &Scratch) -> Result<()> {
        write_zip(output, scratch, |zip| {
            zip.set_comment(comment)?;
            for (name, (data, mode)) in &self.0 {
                let options = SimpleFileOptions::default().unix_permissions(*mode);
                let options = options.large_file(data.size()? > i32::MAX as u64);
                zip.start_file(name.to_string_lossy(), options)?;
                io::copy(&mut data.open()?, zip)?;
            }
            Ok(())
        })
    }

    /// `folder` must be empty or absent. It gets all the files, or none.
    pub fn write_folder(&self, folder: &Path) -> Result<()> {
        let write = || {
            let folder = std::path::absolute(folder)?;
            let parent = folder.parent().unwrap_or(&folder);
            fs::create_dir_all(parent)?;
            let temporary = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o777))
                .tempdir_in(parent)?;
            for (name, (data, mode)) in &self.0 {
                let path = temporary.path().join(name);
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                let mut file = File::create(path)?;
                io::copy(&mut data.open()?, &mut file)?;
                file.set_permissions(Permissions::from_mode(*mode))?;
            }
            fs::rename(temporary.path(), &folder)
        };
        write().with_context(|| format!("cannot write {}", folder.display()))
    }
}

/// The zip writer needs a file in which it can seek, and the output may be a pipe.
pub fn write_zip(
    output: &Path,
    scratch: &Scratch,
    fill: impl FnOnce(&mut Zip) -> Result<()>,
) -> Result<()> {
    let temporary = scratch.fresh_path("zip");
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&temporary)?));
    fill(&mut zip)?;
    zip.finish()?.flush()?;
    write_atomically(output, |out| {
        io::copy(&mut File::open(&temporary)?, out).map(drop)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_leads_outside_is_refused() {
        let mut bundle = Bundle::default();
        for path in ["/a.png", "../a.png", "statement/../../a.png"] {
            assert!(bundle.add_text(path, "").is_err(), "{path}");
        }
        bundle.add_text("statement/a.png", "").unwrap();
        assert_eq!(bundle.files().count(), 1);
    }
}
