//! Makes the workspace that students get. Only what is known to be public is put in; no folder is
//! copied whole.

mod problem_files;
mod settings;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::course::{Course, Inputs};
use crate::files::write_atomically;
use crate::judge::{Judge, TestData};
use crate::model::Data;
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
    if let Some(broken) = course.catalog.broken.first() {
        bail!(
            "{} cannot be judged: {}; mend it, or choose the others with -p",
            broken.name,
            broken.reason
        );
    }
    let text = |text: &str| Data::from(text.as_bytes().to_vec());
    let mut files = BTreeMap::from([
        (PathBuf::from("README.md"), text(include_str!("README.md"))),
        (
            "grader.toml".into(),
            text(&settings::of_workspace(&course.workspace.root)?),
        ),
        ("submissions/me/.gitkeep".into(), text("")),
    ]);
    if let Some(action) = action {
        let workflow =
            include_str!("workflow.yml").replace("@ACTION@", &serde_json::to_string(action)?);
        files.insert(".github/workflows/test.yml".into(), text(&workflow));
    }
    let mut notes = Vec::new();
    for problem in &course.catalog.problems {
        let own = ProblemFiles::of(&TestData::new(judge, problem), &course.workspace.root);
        let own = own.with_context(|| format!("cannot hand out {}", problem.name))?;
        notes.push(format!("{}: {}", problem.name, own.describe()));
        // A problem without tests would be a broken one.
        let folder = Path::new(if own.test_count > 0 {
            "problems"
        } else {
            "statements"
        })
        .join(&problem.name);
        files.extend(
            own.files
                .into_iter()
                .map(|(name, data)| (folder.join(name), data)),
        );
    }
    judge.scheduler.ensure_not_interrupted()?;
    ensure_usable(&files, &course.scratch.fresh_folder("handout")?)?;
    // The zip writer needs a file in which it can seek, and the output may be a pipe.
    let temporary = course.scratch.fresh_path("zip");
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&temporary)?));
    for (name, data) in &files {
        let options = SimpleFileOptions::default().large_file(data.size()? > i32::MAX as u64);
        zip.start_file(name.to_string_lossy(), options)?;
        io::copy(&mut data.open()?, &mut zip)?;
    }
    zip.finish()?.flush()?;
    write_atomically(output, |out| {
        io::copy(&mut File::open(&temporary)?, out).map(drop)
    })?;
    Ok(notes)
}

/// Opens the files as a student would, in the empty `folder`.
fn ensure_usable(files: &BTreeMap<PathBuf, Data>, folder: &Path) -> Result<()> {
    for (name, data) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        io::copy(&mut data.open()?, &mut File::create(path)?)?;
    }
    if folder.join("problems").exists() {
        let copy = Course::open(Some(folder), None, &[]).context("the handout would not work")?;
        ensure!(
            copy.catalog.broken.is_empty(),
            "the handout would not work: {}",
            copy.warnings().join("; ")
        );
    }
    Ok(())
}
