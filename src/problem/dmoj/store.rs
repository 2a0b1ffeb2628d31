//! The files that `init.yml` can name: those in the problem's folder, and then those in its archive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::archive::{Budget, unpack};
use crate::problem::listing::walk;

pub struct Store {
    loose: BTreeMap<String, PathBuf>,
    packed: Option<BTreeMap<String, PathBuf>>,
}

impl Store {
    pub fn open(
        folder: &Path,
        archive: Option<String>,
        scratch: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut store = Self {
            loose: files_in(folder)?,
            packed: None,
        };
        if let Some(name) = archive {
            let into = tempfile::tempdir_in(scratch)
                .context("cannot make a folder to unpack into")?
                .keep();
            unpack(store.path(&name)?, &into, &mut Budget::package(), warnings).context(name)?;
            store.packed = Some(files_in(&into)?);
        }
        Ok(store)
    }

    pub fn path(&self, name: &str) -> Result<&Path> {
        let key = name.trim_start_matches("./");
        let found = self
            .loose
            .get(key)
            .or_else(|| self.packed.as_ref()?.get(key));
        let place = if self.packed.is_some() {
            " or its archive"
        } else {
            ""
        };
        found
            .map(PathBuf::as_path)
            .with_context(|| format!("there is no file {name} in the problem's folder{place}"))
    }

    /// The names among which patterns look for tests.
    pub fn data_names(&self) -> impl Iterator<Item = &str> {
        self.packed
            .as_ref()
            .unwrap_or(&self.loose)
            .keys()
            .map(String::as_str)
    }
}

fn files_in(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    Ok(walk(folder, &|_| true)?
        .into_iter()
        .map(|entry| (entry.name, entry.path))
        .collect())
}
