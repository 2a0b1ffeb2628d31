//! Refuses to grade a class in which no student was found, and shows the likely causes.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::console;
use crate::class::Class;

/// `paths` are those in which the students were looked for.
pub fn ensure_not_empty(class: &Class, paths: &[PathBuf]) -> Result<()> {
    if !class.students.is_empty() {
        return Ok(());
    }
    console::warn_all(&class.warning_messages());
    for file in &class.unmatched {
        console::warn(&format!("{}: {}", file.path, file.reason));
    }
    let paths = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())).join(", ");
    bail!(
        "there are no submissions in {paths}; put each student's work there as STUDENT/PROBLEM.EXT, such as ada/sum.py"
    )
}
