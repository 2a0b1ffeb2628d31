//! Compares the regenerated tests with the files on disk, and writes those that differ.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::regenerated::RegeneratedTest;
use crate::cache::Key;
use crate::course::{RegenMarker, UNFINISHED_REGEN};
use crate::files::write_atomically;
use crate::judge::{open_answer, open_expected_file, open_input};
use crate::model::{Data, MIB};
use crate::problem::Problem;
use crate::results::{FileChange, Finding, Regeneration};

/// `--check` shows the diffs of this many files, and only lists the others.
const MAX_DIFFS: usize = 10;
/// A difference that lies further into a file is listed, but not shown.
const MAX_DIFFED_BYTES: u64 = 16 * MIB;

/// An input file, or a file that holds what a test expects.
struct TestFile<'a> {
    path: PathBuf,
    is_input: bool,
    old: Option<&'a Data>,
    new: &'a Data,
    /// Reads either version as a run would see it, so that a BOM or CRLF is no difference.
    open: fn(&Problem, &Data) -> io::Result<Box<dyn Read>>,
}

pub fn store(
    problem: &Problem,
    tests: &[RegeneratedTest<'_>],
    report: &mut Regeneration,
) -> Result<()> {
    let mut changed = Vec::new();
    let mut digest_by_target = HashMap::new();
    for file in tests.iter().flat_map(|test| files_of(problem, test)) {
        let digest = |data| Key::of_stream((file.open)(problem, data)?);
        let (new, path) = (digest(file.new)?, file.path.display());
        ensure!(
            file.path.is_file() || !file.path.exists(),
            "{path} is not a regular file; remove it"
        );
        let target = file.path.canonicalize().unwrap_or(file.path.clone());
        if let Some(other) = digest_by_target.insert(target, new) {
            ensure!(
                other == new,
                "{path} is linked to another test's file, but must differ; remove the link"
            );
        } else if file.old.map(digest).transpose()? == Some(new) {
            report.unchanged += 1;
        } else {
            changed.push(file);
        }
    }
    let marker = RegenMarker::of(problem);
    if report.written && changed.len() > 1 && changed.iter().any(|file| file.is_input) {
        marker.set()?;
    }
    let changes = report.changes.iter();
    let mut diffs = changes.filter(|change| change.versions.is_some()).count();
    for file in changed {
        let head = |data| {
            let mut bytes = Vec::new();
            let mut reader = (file.open)(problem, data)?.take(MAX_DIFFED_BYTES);
            reader.read_to_end(&mut bytes).map(|_| bytes)
        };
        let mut versions = None;
        if report.written {
            write_atomically(&file.path, |out| {
                io::copy(&mut file.new.open()?, out).map(drop)
            })?;
        } else if let Some(old) = file.old
            && diffs < MAX_DIFFS
        {
            versions = Some([head(old)?, head(file.new)?]);
            diffs += 1;
        }
        report.changes.push(FileChange {
            path: file.path.display().to_string(),
            new: file.old.is_none(),
            versions,
        });
    }
    if report.written {
        marker.clear()?;
    } else if marker.is_set() {
        let finding = Finding {
            judge_error: false,
            ..Finding::broken(&problem.name, None, UNFINISHED_REGEN)
        };
        report.findings.push(finding);
    }
    Ok(())
}

/// The files that `regen` is responsible for: a generated input, and what the reference gives.
fn files_of<'a>(problem: &Problem, regenerated: &'a RegeneratedTest<'_>) -> Vec<TestFile<'a>> {
    let test = regenerated.test;
    let file = |old: &'a Option<Data>, new, extension, open| {
        // A file that exists keeps its name.
        let path = match old.as_ref().and_then(Data::path) {
            Some(path) => path.into(),
            None => problem
                .package
                .folder
                .join(format!("tests/{}.{extension}", test.name)),
        };
        TestFile {
            path,
            is_input: extension == "in",
            old: old.as_ref(),
            new,
            open,
        }
    };
    let mut files = Vec::new();
    if test.generator.is_some() {
        files.push(file(&test.input, &regenerated.input, "in", open_input));
    }
    if let Some(answer) = &regenerated.answer {
        files.push(file(&test.answer, answer, "out", open_answer));
    }
    let observed = regenerated.observed.iter();
    let new_effects = observed.flat_map(|observed| observed.effects.contents());
    for (old, new) in test.effects.contents().zip(new_effects) {
        files.extend(old.path().map(|path| TestFile {
            path: path.into(),
            is_input: false,
            old: Some(old),
            new,
            open: open_expected_file,
        }));
    }
    files
}
