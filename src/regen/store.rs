//! Holds the drafts against the files on disk, and writes those that differ.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::draft::Draft;
use crate::cache::Key;
use crate::files::write_atomically;
use crate::judge::Prepared;
use crate::model::{Data, MIB};
use crate::results::{Change, Regeneration};

const MAX_DIFFS: usize = 10;
/// A difference further into a file is listed, but not shown.
const DIFFED_BYTES: u64 = 16 * MIB;

struct File<'a> {
    path: PathBuf,
    stored: Option<&'a Data>,
    made: &'a Data,
    is_input: bool,
}

pub fn is_same(one: impl Read, other: impl Read) -> io::Result<bool> {
    Ok(Key::of_stream(one)? == Key::of_stream(other)?)
}

pub fn store(
    prepared: &Prepared<'_>,
    drafts: &[Draft<'_>],
    report: &mut Regeneration,
) -> Result<()> {
    let (mut stale, mut by_target) = (Vec::new(), HashMap::new());
    for file in drafts
        .iter()
        .flat_map(|draft| files(&prepared.problem.package.folder, draft))
    {
        let (made, path) = (
            Key::of_stream(file.read(prepared, file.made)?)?,
            file.path.display(),
        );
        ensure!(
            file.path.is_file() || !file.path.exists(),
            "{path} is not a regular file; remove it"
        );
        if let Some(earlier) = by_target.insert(
            file.path
                .canonicalize()
                .unwrap_or_else(|_| file.path.clone()),
            made,
        ) {
            ensure!(
                earlier == made,
                "{path} is linked to another test's file, but must differ; remove the link"
            );
        } else if file
            .stored
            .map(|stored| Key::of_stream(file.read(prepared, stored)?))
            .transpose()?
            == Some(made)
        {
            report.unchanged += 1;
        } else {
            stale.push(file);
        }
    }
    for file in stale {
        let mut change = Change {
            path: file.path.display().to_string(),
            new: file.stored.is_none(),
            versions: None,
        };
        if report.written {
            write_atomically(&file.path, |out| {
                io::copy(&mut file.made.open()?, out).map(drop)
            })?;
        } else if let Some(stored) = file.stored
            && report
                .changes
                .iter()
                .filter(|change| change.versions.is_some())
                .nth(MAX_DIFFS - 1)
                .is_none()
        {
            change.versions = Some([
                file.head(prepared, stored)?,
                file.head(prepared, file.made)?,
            ]);
        }
        report.changes.push(change);
    }
    Ok(())
}

/// A file that exists keeps its name.
fn files<'a>(folder: &Path, draft: &'a Draft<'_>) -> impl Iterator<Item = File<'a>> {
    let test = draft.test;
    let file = |stored: &'a Option<Data>, made, is_input| {
        let fresh = || {
            folder.join("tests").join(format!(
                "{}.{}",
                test.name,
                if is_input { "in" } else { "out" }
            ))
        };
        let path = stored
            .as_ref()
            .and_then(Data::path)
            .map_or_else(fresh, Into::into);
        File {
            path,
            stored: stored.as_ref(),
            made,
            is_input,
        }
    };
    let input = test
        .generator
        .as_ref()
        .map(|_| file(&test.input, &draft.input, true));
    input.into_iter().chain(
        draft
            .answer
            .as_ref()
            .map(|answer| file(&test.answer, answer, false)),
    )
}

impl File<'_> {
    /// As a run would see it, so that a BOM or CRLF is no difference.
    fn read(&self, prepared: &Prepared<'_>, data: &Data) -> io::Result<Box<dyn Read>> {
        if self.is_input {
            prepared.read_input(data)
        } else {
            prepared.read_answer(data)
        }
    }

    fn head(&self, prepared: &Prepared<'_>, data: &Data) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read(prepared, data)?
            .take(DIFFED_BYTES)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    }
}
