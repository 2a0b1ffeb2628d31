//! The files that DMOJ's `init.yml` can name: those in the problem's folder, and then those in its
//! archive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::archive::{Budget, unpack};
use crate::model::Data;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::walk;

/// Files by their paths inside a folder or an archive.
type FileIndex = BTreeMap<String, PathBuf>;

pub struct PackageFiles {
    loose: FileIndex,
    archived: Option<FileIndex>,
}

impl PackageFiles {
    /// Lists the problem's folder, and unpacks the archive with this name.
    pub fn open(
        context: &ReadContext,
        archive: Option<String>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut files = Self {
            loose: index_files(context.folder())?,
            archived: None,
        };
        if let Some(name) = archive {
            let into = tempfile::tempdir_in(context.scratch);
            let into = into.context("cannot make a folder to unpack into")?.keep();
            unpack(files.path(&name)?, &into, &mut Budget::package(), warnings).context(name)?;
            files.archived = Some(index_files(&into)?);
        }
        Ok(files)
    }

    pub fn path(&self, name: &str) -> Result<&Path> {
        let key = name.trim_start_matches("./");
        match (self.loose.get(key), &self.archived) {
            (Some(path), _) => Ok(path),
            (None, Some(archived)) if archived.contains_key(key) => Ok(&archived[key]),
            (None, Some(_)) => {
                bail!("there is no file {name} in the problem's folder or its archive")
            }
            (None, None) => bail!("there is no file {name} in the problem's folder"),
        }
    }

    pub fn data(&self, name: &str) -> Result<Data> {
        Ok(Data::file(self.path(name)?))
    }

    /// The names among which patterns look for tests.
    pub fn test_candidates(&self) -> impl Iterator<Item = &String> {
        self.archived.as_ref().unwrap_or(&self.loose).keys()
    }
}

fn index_files(folder: &Path) -> Result<FileIndex> {
    let files = walk(folder, &|_| true)?.into_iter();
    Ok(files.map(|file| (file.name, file.path)).collect())
}
