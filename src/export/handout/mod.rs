//! Makes the workspace that students get. Only what is known to be public is put in; no folder is
//! copied whole.

mod problem_files;
mod settings;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::bundle::Bundle;
use crate::course::{Course, Inputs};
use crate::judge::{Judge, TestData};
use crate::text::one_line;
use problem_files::ProblemFiles;

/// `action` is the GitHub action for a workflow, if one is wanted. Returns what the teacher is told
/// about each problem.
pub fn write_handout(
    course: &Course,
    judge: &Judge,
    output: &Path,
    action: Option<&str>,
) -> Result<Vec<String>> {
    Inputs::of_course(course).ensure_spared(output)?;
    course.ensure_none_broken()?;
    let mut bundle = Bundle::default();
    bundle.add_text("README.md", readme(course))?;
    bundle.add_text(
        "grader.toml",
        settings::of_workspace(&course.workspace.root)?,
    )?;
    bundle.add_text("submissions/me/.gitkeep", "")?;
    if let Some(action) = action {
        let workflow =
            include_str!("workflow.yml").replace("@ACTION@", &serde_json::to_string(action)?);
        bundle.add_text(".github/workflows/test.yml", workflow)?;
    }
    let mut notes = Vec::new();
    for problem in &course.catalog.problems {
        let own = ProblemFiles::of(&TestData::new(judge, problem), &course.workspace.root);
        let own = own.with_context(|| format!("cannot hand out {}", problem.name))?;
        notes.push(format!("{}: {}", problem.name, own.describe()));
        notes.extend_from_slice(&own.warnings);
        // A problem without tests would be a broken one.
        let folder = if own.test_count > 0 {
            "problems"
        } else {
            "statements"
        };
        for (name, data) in own.files {
            bundle.add(Path::new(folder).join(&problem.name).join(name), data)?;
        }
    }
    judge.scheduler.ensure_not_interrupted()?;
    ensure_usable(&bundle, &course.scratch.fresh_path("handout"))?;
    bundle.write_zip(output, "", &course.scratch)?;
    Ok(notes)
}

/// The instructions, and the names of the files that each problem's unit tests import.
fn readme(course: &Course) -> String {
    let mut text = String::from(include_str!("README.md"));
    for problem in &course.catalog.problems {
        let files = problem
            .unit_tests
            .iter()
            .flat_map(|own| &own.library.layout);
        let files = Vec::from_iter(
            files.map(|name| format!("submissions/me/{}/{}", problem.name, name.display())),
        );
        if !files.is_empty() {
            text += "\nUnit tests look for your code in:\n\n";
            text.extend(files.iter().map(|path| format!("    {}\n", one_line(path))));
        }
    }
    text
}

/// Opens the files as a student would, in the new `folder`.
fn ensure_usable(bundle: &Bundle, folder: &Path) -> Result<()> {
    bundle.write_folder(folder)?;
    if folder.join("problems").exists() {
        let copy = Course::open_workspace(Some(folder)).context("the handout would not work")?;
        ensure!(
            copy.catalog.broken.is_empty(),
            "the handout would not work: {}",
            copy.warnings().join("; ")
        );
    }
    Ok(())
}
