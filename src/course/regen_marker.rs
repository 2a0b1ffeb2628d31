//! The file that marks a problem while `regen` replaces its tests.
//!
//! An input and its answer cannot be replaced in one step. If `regen` is killed in between, the
//! marker stays, and the problem is not judged until a later `regen` has finished.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::problem::{BrokenProblem, Catalog, Problem};

const FILE_NAME: &str = ".regen-unfinished";

pub const UNFINISHED_REGEN: &str = "`grader regen` was stopped while it wrote the tests, so an \
    input may lie beside an old answer; run it again";

pub struct RegenMarker(PathBuf);

impl RegenMarker {
    pub fn of(problem: &Problem) -> Self {
        Self(problem.package.folder.join(FILE_NAME))
    }

    pub fn is_set(&self) -> bool {
        self.0.symlink_metadata().is_ok()
    }

    /// The marker is on the disk when this returns, so that it also outlasts a power cut.
    pub fn set(&self) -> Result<()> {
        let create = || -> io::Result<()> {
            if !self.is_set() {
                File::create_new(&self.0)?;
            }
            // Some file systems cannot sync a folder.
            let _ = File::open(self.0.with_file_name("."))?.sync_all();
            Ok(())
        };
        create().with_context(|| format!("cannot write {}", self.0.display()))
    }

    pub fn clear(&self) -> Result<()> {
        match fs::remove_file(&self.0) {
            Err(error) if error.kind() != ErrorKind::NotFound && self.is_set() => {
                Err(error).with_context(|| format!("cannot remove {}", self.0.display()))
            }
            _ => Ok(()),
        }
    }
}

/// Lists each problem that has the marker as broken.
pub fn set_aside_marked(catalog: &mut Catalog) {
    let is_marked = |problem: &mut Problem| RegenMarker::of(problem).is_set();
    for problem in catalog.problems.extract_if(.., is_marked) {
        catalog.broken.push(BrokenProblem {
            name: problem.name,
            folder: problem.package.folder,
            reason: UNFINISHED_REGEN.into(),
            without_tests: None,
        });
    }
}
