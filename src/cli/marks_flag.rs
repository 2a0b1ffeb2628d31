//! `--marks`, and the reading of the file that it names, for each command that reports scores.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::class::Class;
use crate::config::Workspace;
use crate::course::Course;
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
            Some(path) if !path.exists() && workspace.root.join(path).exists() => {
                workspace.root.join(path)
            }
            Some(path) => path.clone(),
            None => default_path(&workspace.root),
        }
    }

    /// Returns the entries, and the file if it holds marks.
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
        match sheet.filter(|own| !own.rows.is_empty()) {
            Some(sheet) => Ok((Entries::read(&sheet, &scope())?, Some(path))),
            None => Ok((Entries::default(), None)),
        }
    }
}

/// The rows of other students are passed over if some `students` are chosen, or if the `paths` are
/// only a part of the class: single sources, or what lies inside `submissions/`.
pub fn scope_of_run(
    course: &Course,
    class: &Class,
    paths: &[PathBuf],
    students: &[String],
) -> Scope {
    let whole = course.workspace.root.join("submissions");
    let is_part = |path: &PathBuf| {
        let is_inside = |own: &Path| own.starts_with(&whole) && own != whole;
        course.languages.of_file(path).is_some()
            || path.canonicalize().is_ok_and(|own| is_inside(&own))
    };
    Scope {
        is_partial: !students.is_empty() || paths.iter().all(is_part),
        ..Scope::of_class(course, class)
    }
}
