//! `--marks`, and the reading of the file that it names, for each command that reports scores.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::console;
use crate::class::Class;
use crate::config::Workspace;
use crate::course::{Course, locate};
use crate::marks::{Entries, Scope, Sheet, default_path};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Students")]
pub struct MarksFlag {
    /// The marks and comments that are given by hand [default: marks.csv]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
}

impl MarksFlag {
    pub fn is_named(&self) -> bool {
        self.marks.is_some()
    }

    pub fn path(&self, workspace: &Workspace) -> PathBuf {
        match &self.marks {
            Some(path) => locate(workspace, path),
            None => default_path(&workspace.root),
        }
    }

    /// Returns the entries, and the file if there is one.
    pub fn read(
        &self,
        workspace: &Workspace,
        scope: impl FnOnce() -> Scope,
    ) -> Result<(Entries, Option<PathBuf>)> {
        let path = self.path(workspace);
        let (is_named, shown) = (self.is_named(), path.display());
        ensure!(
            !is_named || path.exists(),
            "there is no {shown}; check the file given with --marks"
        );
        let sheet = Sheet::read(&path, workspace.classroom.encoding)?;
        ensure!(
            !is_named || sheet.is_some(),
            "{shown} has no column `item`; its columns must be student, problem, item, points, comment"
        );
        let Some(sheet) = sheet.filter(|_| path.exists()) else {
            return Ok((Entries::default(), None));
        };
        let entries = Entries::read(&sheet, &scope())?;
        entries
            .warning
            .iter()
            .for_each(|warning| console::warn(warning));
        Ok((entries, Some(path)))
    }
}

pub fn scope_of_run(course: &Course, class: &Class, paths: &[PathBuf]) -> Scope {
    Scope {
        is_partial: is_part_of_class(course, class, paths),
        ..Scope::of_class(course, class)
    }
}

/// Whether the `paths` are single sources, or each is one student's work inside `submissions/`.
pub fn is_part_of_class(course: &Course, class: &Class, paths: &[PathBuf]) -> bool {
    let whole = course.workspace.root.join("submissions");
    let is_inside = |path: &Path| {
        path.starts_with(&whole) && path != whole && class.students.len() <= paths.len()
    };
    paths.iter().all(|path| {
        course.languages.of_file(path).is_some()
            || path.canonicalize().is_ok_and(|real| is_inside(&real))
    })
}
