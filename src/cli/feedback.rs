//! Writes the folder that `--feedback` names.

use std::path::Path;

use anyhow::Result;

use super::console;
use crate::files::write_atomically;
use crate::problem::visible_secrets_warning;
use crate::report;
use crate::results::Document;

/// The name of the zip for Moodle, inside the folder given with `--feedback`.
pub const MOODLE_ZIP: &str = "moodle-feedback.zip";

pub fn write_feedback(document: &Document, folder: &Path) -> Result<()> {
    for problem in &document.problems {
        let visible = problem.tests.iter().filter(|test| !test.hidden);
        if let Some(warning) =
            visible_secrets_warning(&problem.name, visible.map(|test| &*test.name))
        {
            console::warn(&warning);
        }
    }
    for (name, text) in report::feedback_files(document) {
        write_atomically(&folder.join(name), |out| out.write_all(text.as_bytes()))?;
    }
    report::for_each_feedback_page(document, |name, write| {
        write_atomically(&folder.join(name), write)
    })?;
    if let Some(zip) = report::moodle_feedback_zip(document)? {
        let path = folder.join(MOODLE_ZIP);
        write_atomically(&path, |out| out.write_all(&zip))?;
        let name = path.display();
        console::note(&format!("Upload {name} to Moodle as feedback files."));
    }
    Ok(())
}
