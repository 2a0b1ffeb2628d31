//! Compares the regenerated tests with the files on disk, and writes those that differ.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read, Write};

use anyhow::{Context, Result, ensure};

use super::manifest::Manifest;
use super::regenerated::RegeneratedTest;
use super::target::Target;
use super::test_file::{FileKind, TestFile, files_of};
use crate::course::{RegenMarker, UNFINISHED_REGEN};
use crate::files::{link_atomically, write_atomically, write_over_link};
use crate::model::{Data, MIB};
use crate::problem::Problem;
use crate::results::{FileChange, Finding, Regeneration};

/// `--check` shows the diffs of this many files, and only lists the others.
const MAX_DIFFS: usize = 10;
/// A difference that lies further into a file is listed, but not shown.
const MAX_DIFFED_BYTES: u64 = 16 * MIB;

/// `checksums` is the package's list of them, if it has one.
pub fn store(
    target: &Target,
    tests: &[RegeneratedTest<'_>],
    checksums: Option<TestFile>,
    report: &mut Regeneration,
) -> Result<()> {
    let problem = &target.problem;
    let mut files = Vec::from_iter(tests.iter().flat_map(|test| files_of(problem, test)));
    if !report.written && checksums.as_ref().is_some_and(|own| own.old.is_some()) {
        // Such a package keeps only its checksums under version control.
        files.retain(|file| file.old.is_some());
    }
    let others = problem
        .authoring
        .generation
        .iter()
        .flat_map(|plan| &plan.files);
    files.extend(others.map(|(path, data)| TestFile::at(path, data.clone())));
    files.extend(checksums);
    let changed = changed_files(problem, files, report)?;
    ensure_none_hand_written(target, &changed)?;
    let marker = RegenMarker::of(problem);
    let has_input = changed.iter().any(|file| file.kind == FileKind::Input);
    if report.written && changed.len() > 1 && has_input {
        marker.set()?;
    }
    let manifest = new_manifest(target, tests)?;
    let interim = target.manifest.extended_by(&manifest);
    if report.written && interim != target.manifest {
        // If the writing is stopped, the next run must not take the new inputs for hand-written.
        interim.write(problem)?;
    }
    for file in changed {
        let change = store_file(problem, &file, report)?;
        report.changes.push(change);
    }
    for path in &target.stale_files {
        if report.written {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        report.changes.push(FileChange {
            path: path.display().to_string(),
            new: false,
            removed: true,
            versions: None,
        });
    }
    if report.written {
        if manifest != interim {
            manifest.write(problem)?;
        }
        marker.clear()?;
    } else if marker.is_set() {
        report.findings.push(Finding {
            judge_error: false,
            ..Finding::broken(&problem.name, None, UNFINISHED_REGEN)
        });
    }
    Ok(())
}

/// Without a manifest, nothing tells a hand-written input from an outdated one.
fn ensure_none_hand_written(target: &Target, changed: &[TestFile]) -> Result<()> {
    let problem = &target.problem;
    if problem.authoring.generation.is_some() || !Manifest::exists(problem) {
        return Ok(());
    }
    for file in changed {
        let is_replaced_input = file.kind == FileKind::Input && file.old.is_some();
        ensure!(
            !is_replaced_input || target.manifest.lists(problem, &file.path),
            "a [[generate]] entry would replace {}, which regen did not generate; rename that test \
             or the entry, or remove the file",
            file.path.display()
        );
    }
    Ok(())
}

/// Counts the others as unchanged.
fn changed_files(
    problem: &Problem,
    files: Vec<TestFile>,
    report: &mut Regeneration,
) -> Result<Vec<TestFile>> {
    let mut changed = Vec::new();
    let mut digest_by_target = HashMap::new();
    for file in files {
        let path = file.path.display();
        ensure!(
            file.path.is_file() || !file.path.exists(),
            "{path} is not a regular file; remove it"
        );
        let target = file.path.canonicalize().unwrap_or(file.path.clone());
        let is_current = if problem.authoring.generation.is_some() {
            // The package's description says which files are links, and to which.
            let original = file
                .original
                .as_ref()
                .and_then(|own| own.canonicalize().ok());
            let is_wrong_link = file.path.is_symlink() && original.is_some_and(|own| own != target);
            !is_wrong_link && file.is_unchanged(problem)?
        } else {
            let new = file.digest(problem, &file.new)?;
            if let Some(other) = digest_by_target.insert(target, new) {
                ensure!(
                    other == new,
                    "{path} is linked to another test's file, but must differ; remove the link"
                );
                continue;
            }
            file.old
                .as_ref()
                .map(|old| file.digest(problem, old))
                .transpose()?
                == Some(new)
        };
        match is_current {
            true => report.unchanged += 1,
            false => changed.push(file),
        }
    }
    Ok(changed)
}

/// Writes the file or, under `--check`, keeps what a diff needs.
fn store_file(problem: &Problem, file: &TestFile, report: &Regeneration) -> Result<FileChange> {
    let head = |data: &Data| {
        let mut bytes = Vec::new();
        let mut reader = file.open(problem, data)?.take(MAX_DIFFED_BYTES);
        reader.read_to_end(&mut bytes).map(|_| bytes)
    };
    let mut diffs = report
        .changes
        .iter()
        .filter(|change| change.versions.is_some());
    let mut versions = None;
    match (&file.original, &file.old) {
        (Some(original), _) if report.written => link_atomically(&file.path, original)?,
        _ if report.written => {
            let write = |out: &mut dyn Write| io::copy(&mut file.new.open()?, out).map(drop);
            // The package's description says which files are links.
            match problem.authoring.generation {
                Some(_) => write_over_link(&file.path, write)?,
                None => write_atomically(&file.path, write)?,
            }
        }
        (_, Some(old)) if diffs.nth(MAX_DIFFS - 1).is_none() => {
            versions = Some([head(old)?, head(&file.new)?])
        }
        _ => {}
    }
    Ok(FileChange {
        path: file.path.display().to_string(),
        new: file.old.is_none(),
        removed: false,
        versions,
    })
}

fn new_manifest(target: &Target, tests: &[RegeneratedTest<'_>]) -> Result<Manifest> {
    let problem = &target.problem;
    let mut manifest = Manifest::default();
    for new in tests
        .iter()
        .filter(|new| problem.authoring.generated_tests.contains(&*new.test.name))
    {
        for file in files_of(problem, new)
            .iter()
            .filter(|file| file.kind != FileKind::Other)
        {
            manifest.record(problem, &file.path, &file.new)?;
        }
        for path in new
            .test
            .input
            .iter()
            .chain(&new.test.answer)
            .filter_map(Data::path)
        {
            manifest.keep(problem, path, &target.manifest);
        }
    }
    Ok(manifest)
}
